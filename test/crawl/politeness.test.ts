import { expect, test } from 'vitest';
import { crawlSite } from '../support/exports.js';
import { article, serveSite, type Site } from '../support/site.js';

const pages = (count: number) => Array.from({ length: count }, (_, index) => `/p${index}`);
const spanOf = ({ requests }: Site) => requests.at(-1)!.at - requests[1].at;

test('robots.txt is obeyed from the start of the path, and its line is named', async () => {
  const site = await serveSite({
    '/robots.txt': 'User-agent: *\nDisallow: /tmp*',
    '*': ({ url }) => article(url!, ['/tmp1', '/docs/tmp1']),
  });
  const result = await crawlSite(site.url());
  expect(result.exported).toEqual(['/', '/docs/tmp1']);
  expect(result.row('/tmp1')).toMatchObject({ reason: 'robots', detail: expect.stringContaining('line 2') });
  expect(site.hits('/tmp1')).toBe(0);
  expect(site.requests[0].headers['user-agent']).toMatch(/^sitemill\/\d/);
  expect((await crawlSite(site.url(), { ignoreRobots: true })).exported).toContain('/tmp1');
});

test('a robots.txt that answers 5xx forbids everything', async () => {
  const site = await serveSite({ '/robots.txt': { status: 503 }, '/': article('Home') });
  await expect(crawlSite(site.url())).rejects.toThrow(/robots\.txt answered 503/);
  expect(site.hits('/')).toBe(0);
});

test('a noindex page is exported, and says so', async () => {
  const site = await serveSite({ '/': `<meta name="robots" content="noindex">${article('Home')}` });
  expect((await crawlSite(site.url())).text('/')).toContain('\nnoindex: true\n');
});

test('the rate holds whatever the concurrency', async () => {
  const site = await serveSite({ '/': article('Home', pages(10)), '*': ({ url }) => article(url!) });
  await crawlSite(site.url(), { rate: 10, noSitemap: true });
  const times = site.requests.slice(2).map(({ at }) => at);
  expect(times.at(-1)! - times[0]).toBeGreaterThan(8 * 100);
});

test('a slower Crawl-delay wins, and waiting for a turn costs none of the deadline', async () => {
  const site = await serveSite({
    '/robots.txt': 'User-agent: sitemill\nCrawl-delay: 0.6',
    '/': article('Home', pages(6)),
    '*': ({ url }) => article(url!),
  });
  const result = await crawlSite(site.url(), { rate: 100, timeout: 2.5, noSitemap: true });
  expect(result.exported).toHaveLength(7);
  expect(spanOf(site)).toBeGreaterThan(5.5 * 600);
});

test('with the rate lifted, Crawl-delay still parts the first page from robots.txt', async () => {
  const site = await serveSite({ '/robots.txt': 'User-agent: *\nCrawl-delay: 2', '/': article('Home') });
  await crawlSite(site.url(), { rate: 0, noSitemap: true });
  expect(site.requests[1].at - site.requests[0].at).toBeGreaterThan(1000);
});

test('Retry-After rests the whole host', async () => {
  let refusedAt = 0;
  const site = await serveSite({
    '/': article('Home', pages(4)),
    '/p0': () => {
      if (refusedAt) return article('Back');
      refusedAt = performance.now();
      return { status: 429, headers: { 'retry-after': '2' } };
    },
    '*': ({ url }) => article(url!),
  });
  const result = await crawlSite(site.url(), { rate: 2, retries: 1, noSitemap: true });
  expect(result.exported).toHaveLength(5);
  expect(site.requests.filter(({ at }) => at > refusedAt && at < refusedAt + 1990)).toEqual([]);
});

test('a rest of hours fails the pages instead of hanging', async () => {
  const site = await serveSite({
    '/': article('Home', pages(3)),
    '*': { status: 429, headers: { 'retry-after': '7200' } },
    '/robots.txt': '',
    '/sitemill-no-such-page': { status: 404 },
  });
  const result = await crawlSite(site.url(), { retries: 3, concurrency: 1, noSitemap: true });
  expect(result.row('/p2')).toMatchObject({ status: 'failed', reason: 'rate-limited' });
  expect(site.hits('/p0') + site.hits('/p2')).toBe(1);
});

test('5xx and dropped connections are retried; 404 and 403 are not', async () => {
  const site = await serveSite({
    '/': article('Home', ['/flaky', '/dropped', '/down', '/missing', '/forbidden']),
    '/flaky': () => (site.hits('/flaky') > 1 ? article('Flaky') : { status: 500 }),
    '/dropped': (request) => (site.hits('/dropped') > 1 ? article('Dropped') : void request.socket.destroy()),
    '/down': { status: 503, body: article('Maintenance') },
    '/forbidden': { status: 403 },
  });
  const result = await crawlSite(site.url(), { retries: 2 });
  expect(result.exported).toEqual(['/', '/dropped', '/flaky']);
  expect(result.row('/down')).toMatchObject({ status: 'failed', reason: 'http-error', http_status: 503 });
  expect(result.row('/missing')).toMatchObject({ status: 'broken', http_status: 404, found_on: site.url() });
  expect(['/down', '/missing', '/forbidden'].map(site.hits)).toEqual([3, 1, 1]);
});

test('X-Robots-Tag marks a page noindex too', async () => {
  const site = await serveSite({ '/': { headers: { 'x-robots-tag': 'nofollow, noindex' }, body: article('Staging') } });
  expect((await crawlSite(site.url())).text('/')).toContain('noindex: true');
});
