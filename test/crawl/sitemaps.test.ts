import { createServer } from 'node:https';
import { expect, test, vi } from 'vitest';
import { runCrawl } from '../../src/crawl/index.js';
import { parseOptions } from '../../src/options/parse.js';
import { crawlOptions } from '../../src/options/schema.js';
import { Pacer } from '../../src/visit/fetch/pacer.js';
import { sitemill, start } from '../support/cli.js';
import { crawlSite, readExport } from '../support/exports.js';
import { scratchFolder } from '../support/folders.js';
import { article, redirect, serveSite } from '../support/site.js';
import { sitemapIndex, urlset } from '../support/sitemaps.js';
import { certificates, listen } from '../support/tls.js';

test.each(['robots.txt', 'a redirect'])('a sitemap on another host is read when %s names it', async (way) => {
  const third = await serveSite({});
  const cdn = await serveSite({});
  const site = await serveSite({ '/': article('Home'), '/orphan': article('Orphan') });
  cdn.routes['/index.xml'] = sitemapIndex(cdn.url('/pages.xml'), third.url('/more.xml'));
  cdn.routes['/pages.xml'] = urlset(site.url('/orphan'), cdn.url('/page'));
  if (way === 'robots.txt') site.routes['/robots.txt'] = `Sitemap: ${cdn.url('/index.xml')}`;
  else site.routes['/sitemap.xml'] = redirect(cdn.url('/index.xml'));
  const { exported, summary } = await crawlSite(site.url(), { header: 'Authorization: Bearer secret' });
  expect(exported).toEqual(['/', '/orphan']);
  expect(cdn.requests.map(({ path }) => path)).toEqual(['/robots.txt', '/index.xml', '/pages.xml']);
  expect(JSON.stringify(cdn.requests)).not.toContain('secret');
  expect(third.requests).toEqual([]);
  expect(summary.warnings).toEqual([expect.stringContaining('on another host')]);
});

test('the address guard covers a sitemap on another host', async () => {
  const inner = await serveSite({});
  const sitemap = inner.url('/map.xml').replace('127.0.0.1', 'localhost');
  const site = await serveSite({
    '/': article('Home'),
    '/robots.txt': `Sitemap: ${sitemap}`,
    '/sitemap.xml': redirect(sitemap),
  });
  const access = { cookies: [], origins: [], userAgent: 'test', headers: {}, privateHosts: ['127.0.0.1'] };
  const options = parseOptions(crawlOptions, { out: scratchFolder() });
  const { warnings } = await runCrawl([new URL(site.url())], options, {}, { access, pacer: new Pacer(0) });
  expect(warnings).toEqual([expect.stringContaining('private address')]);
  expect(inner.requests).toEqual([]);
});

test('a sitemap that answers 429 gives a warning', async () => {
  const site = await serveSite({ '/': article('Home'), '/sitemap.xml': { status: 429 } });
  expect((await crawlSite(site.url())).summary.warnings).toEqual([expect.stringContaining('HTTP 429')]);
});

test('one that is cut short gives a warning and its whole entries', async () => {
  const site = await serveSite({ '/': article('Home'), '/whole': article('Whole') });
  site.routes['/sitemap.xml'] = urlset(site.url('/whole'), site.url('/halved')).replace(/ved<.*/, '');
  const { exported, summary } = await crawlSite(site.url());
  expect(exported).toEqual(['/', '/whole']);
  expect(site.hits('/hal')).toBe(0);
  expect(summary.warnings).toEqual([expect.stringContaining('cut short')]);
});

test("an https site's sitemaps and pages are found though it lists them as http", async () => {
  const { whole, env } = certificates();
  const server = createServer(whole, ({ url, headers }, response) => {
    const plain = `http://${headers.host}`;
    const files: Record<string, string> = {
      '/robots.txt': `Sitemap: ${plain}/index.xml`,
      '/index.xml': sitemapIndex(`${plain}/pages.xml`),
      '/pages.xml': urlset(`${plain}/orphan`),
      '/': article('Home'),
      '/orphan': article('Orphan'),
    };
    response.writeHead(files[url!] ? 200 : 404).end(files[url!]);
  });
  const origin = `https://${(await listen(server)).host}`;
  const out = scratchFolder();
  const { stderr } = await sitemill(['crawl', origin, '--rate', '0', '--out', out], { env });
  expect(readExport(out, origin).exported).toEqual(['/', '/orphan']);
  expect(stderr).toContain('lists pages under http://');
});

async function siteWithSitemaps(count: number, robots = '') {
  const site = await serveSite({
    '/': article('Home'),
    '/robots.txt': robots,
    '/page': ({ url }) => article(`Page ${url}`),
  });
  site.routes['/sitemap.xml'] = sitemapIndex(
    ...Array.from({ length: count }, (_, number) => site.url(`/map?${number}`)),
  );
  site.routes['/map'] = ({ url }) => urlset(...['a', 'b', 'c'].map((id) => site.url(`/page?id=${url!.slice(5)}${id}`)));
  return { ...site, maps: () => site.requests.map(({ path }) => path).filter((path) => path.includes('map')) };
}

test.each([
  [320, '', 6],
  [7, 'User-agent: *\nCrawl-delay: 0.1', 2],
])('of %i sitemaps, --max-pages 3 reads a few', async (count, robots, requests) => {
  const site = await siteWithSitemaps(count, robots);
  expect((await crawlSite(site.url(), { maxPages: 3 })).summary).toMatchObject({ pages: 3, cappedBy: 'option' });
  expect(site.maps()).toHaveLength(requests);
});

test('a run killed among the sitemaps goes on with the next, and a new run reads them all again', async () => {
  const site = await siteWithSitemaps(4);
  site.routes['/map?2'] = () => {};
  const out = scratchFolder();
  const { child, done } = start(['crawl', site.url(), '--rate', '0', '--out', out]);
  await vi.waitUntil(() => site.hits('/map?2'), 60_000);
  child.kill('SIGKILL');
  await done;
  delete site.routes['/map?2'];
  site.requests.length = 0;
  expect((await crawlSite(site.url(), { out })).exported).toHaveLength(13);
  expect(site.maps()).toEqual(['/map?2', '/map?3']);
  await crawlSite(site.url(), { out });
  expect(site.maps()).toHaveLength(7);
});

test.each([
  [3, 0],
  [0, 3],
])('a capped run that is resumed with --max-pages %i reads %i more', async (maxPages, requests) => {
  const site = await siteWithSitemaps(8);
  const page = site.routes['/page'];
  site.routes['/page'] = () => {};
  const out = scratchFolder();
  const { child, done } = start(['crawl', site.url(), '--rate', '0', '--max-pages', '3', '--out', out]);
  await vi.waitUntil(() => site.hits('/page?id=0a'), 60_000);
  child.kill('SIGKILL');
  await done;
  site.routes['/page'] = page;
  site.requests.length = 0;
  expect((await crawlSite(site.url(), { out, maxPages })).exported).toHaveLength(maxPages || 25);
  expect(site.maps()).toHaveLength(requests);
});
