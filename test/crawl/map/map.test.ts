import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { map } from '../../../src/index.js';
import { sitemill, start } from '../../support/cli.js';
import { crawlSite } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { prosePage } from '../../support/prose.js';
import { serveSite, type Route } from '../../support/site.js';

const QUICK = { rate: 0, retries: 0 };
const range = (count: number) => Array.from({ length: count }, (_, at) => at);
const text = (body: string) => ({ headers: { 'content-type': 'text/plain' }, body });
const sitemap = (tag: string, urls: string[]) => ({
  headers: { 'content-type': 'application/xml' },
  body: `<${tag === 'url' ? 'urlset' : 'sitemapindex'}>${urls.map((url) => `<${tag}><loc>${url}</loc></${tag}>`).join('')}</${tag === 'url' ? 'urlset' : 'sitemapindex'}>`,
});
const inLanguage = (language: string, page: string) => page.replace('<html>', `<html lang="${language}">`);

test('a small site is counted, with what the crawl would skip', async () => {
  const articles = range(12).map((at) => `/docs/guide/${at}-a`);
  const routes: Record<string, Route> = {
    '/robots.txt': text('User-agent: *\nDisallow: /docs/private'),
    '/docs/': prosePage('Home', [...articles, '/docs/private', '/docs/old/x', '/docs/gone', '/blog/']),
  };
  for (const path of articles) routes[path] = prosePage(path, [`${path}?view=print`]);
  const site = await serveSite(routes);
  const options = { ...QUICK, exclude: '/docs/old/**' };

  const found = await map(site.url('/docs/'), options);
  const { summary, rows } = await crawlSite(site.url('/docs/'), options);

  expect(found.estimate).toMatchObject({ pages: summary.pages, basis: 'count', unseen: 0 });
  expect(found.urls.map(({ url, status, reason }) => [url, status, reason])).toEqual(
    rows.map(({ url, status, reason }) => [url, status, reason]),
  );
  expect(Object.fromEntries(found.skipped.map(({ reason, urls }) => [reason, urls]))).toEqual({
    variant: 12,
    robots: 1,
    excluded: 1,
    'out-of-scope': 1,
    'not-found': 1,
  });
  expect(found.parameters).toEqual([{ name: 'view', urls: 12, pages: 0 }]);
  expect(found.sites[0].folders).toMatchObject([
    { folder: '/docs/', pages: 13 },
    { folder: '/docs/guide/', pages: 12 },
  ]);
  expect(found.browser.needed).toBe(false);
});

test('a large site is estimated from its sitemap and a sample of each folder', async () => {
  const folders = { '/en/manual/': 1500, '/de/manual/': 400, '/dead/': 600, '/closed/': 500, '/en/faq/': 20 };
  const paths = Object.entries(folders).flatMap(([folder, count]) => range(count).map((at) => `${folder}p${at}`));
  const site = await serveSite({
    '/robots.txt': text('User-agent: *\nDisallow: /closed/'),
    '/': inLanguage('en', prosePage('Home', ['/en/manual/os'])),
    '*': ({ url }) => (/^\/(en|de)\//.test(url!) ? inLanguage(url!.slice(1, 3), prosePage(url!)) : { status: 404 }),
  });
  site.routes['/sitemap.xml'] = sitemap('url', paths.map(site.url));

  const found = await map(site.url(), { ...QUICK, sample: 60 });

  expect(site.requests.length).toBeLessThan(66);
  expect(site.requests.filter(({ path }) => path.startsWith('/closed/'))).toEqual([]);
  expect(found.estimate.basis).toBe('sitemap');
  expect(Math.abs(found.estimate.pages / 1922 - 1)).toBeLessThan(0.05);
  expect(found.sitemaps).toEqual({ read: 1, unread: 0, urls: 3020 });
  expect(found.languages.map(({ language }) => language)).toEqual(['en', 'de']);
  expect(Math.abs(found.languages[1].pages / 400 - 1)).toBeLessThan(0.1);
  expect(found.skipped[0]).toMatchObject({ reason: 'robots', urls: 500 });
  expect(found.urls).toHaveLength(3022);
});

test('sitemaps that were left unread are estimated from the others', async () => {
  const site = await serveSite({ '/sitemill-no-such-page': { status: 404 }, '*': ({ url }) => prosePage(url!) });
  const listAt = (at: number) => () =>
    sitemap(
      'url',
      range(25_000).map((page) => site.url(`/${at}/${page}`)),
    );
  for (const at of range(8)) site.routes[`/${at}.xml`] = listAt(at);
  site.routes['/robots.txt'] = text(
    range(8)
      .map((at) => `Sitemap: ${site.url(`/${at}.xml`)}\n`)
      .join(''),
  );

  const { estimate, sitemaps } = await map(site.url(), { ...QUICK, sample: 4 });

  expect(sitemaps).toEqual({ read: 2, unread: 6, urls: 50_000 });
  expect(estimate).toMatchObject({ pages: 200_001, basis: 'sitemap', unseen: 150_000 });
});

test('without a sitemap, it says that the figure is rough, and allows for pages that it did not see', async () => {
  const childrenOf = (path: string, count: number) =>
    range(count).map((at) => `${path}${'abcdefghij'[at % 10]}${'xyzw'[Math.floor(at / 10)]}/`);
  const site = await serveSite({
    '*': ({ url }) => {
      const depth = url!.split('/').length - 2;
      return url!.endsWith('/') ? prosePage(url!, childrenOf(url!, [40, 10, 0][depth])) : { status: 404 };
    },
  });

  const { estimate } = await map(site.url(), { ...QUICK, sample: 40 });

  expect(estimate.basis).toBe('links');
  expect(estimate.unseen).toBeGreaterThan(0);
  expect(Math.abs(estimate.pages / 441 - 1)).toBeLessThan(0.25);
});

test('the command writes nothing, keeps secrets out of its crawl command, and times a Crawl-delay', async () => {
  const site = await serveSite({
    '/robots.txt': text('User-agent: *\nCrawl-delay: 0.25'),
    '/sitemap-a.xml': () =>
      sitemap(
        'url',
        range(12_000).map((at) => site.url(`/p/${at}`)),
      ),
    '/sitemap.xml': () => sitemap('sitemap', [site.url('/sitemap-a.xml')]),
    '/sitemill-no-such-page': { status: 404 },
    '*': ({ url }) => prosePage(url!),
  });
  const [cwd, temporary] = [scratchFolder(), scratchFolder()];
  const flags = ['--sample', '3', '--exclude', "/it's/**", '--header', 'X-Key: s3cret', '--out', 'kb'];

  const { code, stdout } = await sitemill(['map', site.url(), ...flags], { cwd, env: { TMPDIR: temporary } });

  expect(code).toBe(0);
  expect(stdout).toMatch(/^Pages: +~12,001,/m);
  expect(stdout).toMatch(/^Time: +~5\d min$/m);
  expect(stdout).toContain(`sitemill crawl ${site.url()} `);
  for (const part of [`--exclude '/it'\\''s/**'`, `--header 'NAME: VALUE'`, '--out kb', '--max-pages 0'])
    expect(stdout).toContain(part);
  expect(stdout).not.toMatch(/s3cret|--sample 3/);
  expect([...readdirSync(cwd), ...readdirSync(temporary)]).toEqual([]);
});

test('a site that is down gives exit 1, and an interruption leaves nothing behind', async () => {
  const site = await serveSite({ '/down': { status: 500 }, '/': prosePage('Home', ['/slow']), '/slow': () => {} });
  const temporary = scratchFolder();
  const down = await sitemill(['map', site.url('/down'), '--retries', '0'], { env: { TMPDIR: temporary } });
  expect([down.code, down.stderr]).toEqual([1, expect.stringContaining('HTTP 500')]);

  const running = start(['map', site.url(), '--rate', '0'], { env: { TMPDIR: temporary } });
  await expect.poll(() => site.hits('/slow'), { timeout: 30_000 }).toBe(1);
  running.child.kill('SIGINT');
  expect(await running.done).toMatchObject({ code: 130, stdout: '' });
  expect(readdirSync(temporary)).toEqual([]);
});

test("the estimate keeps to each site's own cap, and then to the general one", async () => {
  const serveListed = async () => {
    const site = await serveSite({ '*': ({ url }) => (/^\/(p\d+)?$/.test(url!) ? prosePage(url!) : { status: 404 }) });
    site.routes['/sitemap.xml'] = sitemap(
      'url',
      range(199).map((at) => site.url(`/p${at}`)),
    );
    return site.url();
  };
  const [few, some, all] = [await serveListed(), await serveListed(), await serveListed()];
  const sites = [{ url: few, maxPages: 3 }, { url: some, maxPages: 50 }, { url: all }];
  const { estimate } = await map([], { ...QUICK, sites, sample: 30 });
  expect(estimate).toMatchObject({ pages: 3 + 50 + 200, unseen: 0 });
  const capped = (await map([], { ...QUICK, sites, sample: 30, maxPages: 100 })).estimate;
  expect(capped.pages).toBe(100);
  expect(capped.bytes).toBeLessThan(estimate.bytes / 2);
});
