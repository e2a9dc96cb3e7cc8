import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crawl, reconvert, type CrawlInput } from '../../src/index.js';
import { sitemill } from '../support/cli.js';
import { readExport } from '../support/exports.js';
import { everyByteOf, scratchFolder } from '../support/folders.js';
import { article, redirect, serveSite } from '../support/site.js';

async function run(input: CrawlInput, urls: string[] = []) {
  const summary = await crawl(urls, { rate: 0, retries: 0, ...input, out: input.out ?? scratchFolder() }).summary;
  return { summary, ...readExport(summary.out) };
}

const page = (title: string, links: string[] = []) =>
  article(title, links, `<p>This page is all about ${title}.</p><p class="ad">Buy the ${title} mug today.</p>`);

function serveTree(host?: string) {
  const links = ['/docs/a', '/docs/old/b', '/blog/c'];
  const routes = Object.fromEntries(links.map((path) => [path, page(path.slice(1), links)]));
  return serveSite({ '/docs/': page('Docs', links), '/blog/': page('Blog', links), ...routes }, host);
}

test('each site has its own scope and rules, and the export remembers them', async () => {
  const [one, two] = [await serveTree(), await serveTree()];
  const sites = [
    { url: one.url('/docs/'), include: ['/docs/**', '/blog/c'], exclude: '/docs/old/', remove: '.ad' },
    two.url('/docs/'),
  ];
  const first = await run({ sites });
  const expected = [
    ...['/blog/c', '/docs/', '/docs/a'].map(one.url),
    ...['/docs/', '/docs/a', '/docs/old/b'].map(two.url),
  ];
  expect(first.exported).toEqual(expected.sort());
  expect(first.text(one.url('/docs/a'))).not.toContain('mug');
  expect(first.text(two.url('/docs/a'))).toContain('mug');

  const { out } = first;
  expect((await run({ out })).summary).toMatchObject({ unchanged: 6, ok: 6, warnings: [] });
  // Refreshing one site, or one page, does not make the export forget the rest.
  expect((await run({ out }, [one.url('/docs/')])).summary).toMatchObject({ unchanged: 3, ok: 3 });
  expect((await run({ out, urls: [one.url('/docs/a')] })).summary).toMatchObject({ unchanged: 1, ok: 1 });
  expect((await run({ out, exclude: '/blog/', prune: true })).summary).toMatchObject({ removed: 1, ok: 5 });
  expect((await run({ out, exclude: '/docs/a', prune: true })).summary).toMatchObject({ removed: 2, ok: 3 });

  expect(await reconvert(out, { sites: [{ url: two.url('/docs/'), remove: '.ad' }] })).toMatchObject({
    reconverted: 2,
  });
  expect((await run({ out })).summary).toMatchObject({ unchanged: 3, ok: 3 });
  expect((await run({ out, sites: [two.url('/docs/')], prune: true })).exported.join()).not.toContain(one.origin);
});

test('two sites on one host, a depth for one, and a glob that names its host', async () => {
  const [site, other] = [await serveTree(), await serveTree()];
  const sites = [
    { url: site.url('/docs/'), maxDepth: 0 },
    { url: site.url('/blog/'), remove: '.ad' },
  ];
  const both = await run({ sites });
  expect(both.exported).toEqual(['/blog/', '/blog/c', '/docs/'].map(site.url));
  expect(both.text(site.url('/docs/'))).toContain('mug');
  expect(both.text(site.url('/blog/c'))).not.toContain('mug');

  const named = await run({ include: site.url('/docs/old/**') }, [site.url('/docs/'), other.url('/blog/')]);
  expect(named.exported).toEqual(
    [...['/docs/', '/docs/old/b'].map(site.url), ...['/blog/', '/blog/c'].map(other.url)].sort(),
  );
});

test('a site that is added later may redirect to another host, where its options hold', async () => {
  const [known, landing] = [await serveTree(), await serveTree()];
  const added = await serveSite({ '/': redirect(landing.url('/docs/'), 301) });
  const { out } = await run({ sites: [known.url('/blog/')] });
  const sites = [known.url('/blog/'), { url: added.url(), exclude: '/docs/old/', remove: '.ad' }];
  const second = await run({ out, sites });
  expect(second.exported.filter((url) => url.startsWith(landing.origin))).toEqual(
    ['/docs/', '/docs/a'].map(landing.url),
  );
  for (const path of ['/docs/', '/docs/a']) expect(second.text(landing.url(path))).not.toContain('mug');
  expect((await run({ out })).summary).toMatchObject({ unchanged: 4, reconverted: 0 });
});

test("a site's credentials go to it alone, even on a shared host, and are never remembered", async () => {
  const [own, other] = [await serveTree(), await serveTree()];
  own.routes['/docs/'] = {
    headers: { 'set-cookie': 'sid=secret-session; Path=/' },
    body: page('Docs', ['/docs/a', '/docs/away']),
  };
  own.routes['/docs/away'] = redirect(other.url('/docs/a'));
  other.routes['/docs/old/b'] = { status: 401 };
  const cookies = join(scratchFolder(), 'cookies.txt');
  writeFileSync(cookies, '127.0.0.1\tFALSE\t/\tFALSE\t0\tsaved\tsecret-cookie\n');
  const url = own.url('/docs/').replace('//', '//me:secret-password@');
  const sites = [
    { url, exclude: '/unmet/', header: { 'X-Key': 'secret-header' }, cookies },
    own.url('/blog/'),
    other.url('/docs/'),
  ];
  const { out, summary } = await run({ sites });

  expect(own.requests.find(({ path }) => path === '/docs/a')!.headers).toMatchObject({
    'x-key': 'secret-header',
    cookie: 'saved=secret-cookie; sid=secret-session',
    authorization: `Basic ${btoa('me:secret-password')}`,
  });
  const elsewhere = [...other.requests, ...own.requests.filter(({ path }) => path.startsWith('/blog/'))];
  expect(JSON.stringify(elsewhere)).not.toMatch(/secret|Basic/);
  // To a site without credentials the crawl is a guest, for whom a sign-in page is no failure.
  expect(summary.failed).toBe(0);
  expect(everyByteOf(out)).not.toMatch(/secret-|cookies\.txt/);

  own.requests.length = 0;
  expect((await run({ out })).summary.warnings[0]).toContain(`had credentials for ${own.url('/docs/')},`);
  expect(JSON.stringify(own.requests)).not.toMatch(/secret-(header|cookie)|Basic/);
});

test('--urls exports exactly its list, follows redirects, and is remembered', async () => {
  const [site, other] = [await serveTree(), await serveTree()];
  site.routes['/moved'] = redirect(other.url('/blog/c'), 301);
  const out = scratchFolder();
  const input = `\ufeff# pages\r\n${site.url('/docs/a#top')}\r\n\r\n${site.url('/moved')}\r\n${site.url('/gone')}\r\n`;
  expect((await sitemill(['crawl', '--urls', '-', '--out', out, '--rate', '0'], { input })).code).toBe(0);
  expect(site.requests.map(({ path }) => path).sort()).toEqual(['/docs/a', '/gone', '/moved', '/robots.txt']);
  const { rows, exported } = readExport(out);
  expect(rows).toHaveLength(4);
  expect(exported).toEqual([site.url('/docs/a'), other.url('/blog/c')].sort());
  expect((await run({ out })).summary).toMatchObject({ unchanged: 2, broken: 1 });
  expect((await run({ out, urls: [site.url('/docs/a')], prune: true })).summary).toMatchObject({
    pages: 1,
    removed: 1,
  });
  await expect(run({ urls: [site.url(), other.url()], header: 'X-Key: 1' })).rejects.toThrow('every site of the list');
});

test.each([
  ['urls.txt', '--urls urls.txt'],
  ['lists/pages.csv', '--urls lists/pages.csv'],
  ['kb.yaml', '--config kb.yaml'],
  ['--out=nowhere', 'nowhere remembers no crawl'],
])('crawl %s says what to type', async (argument, advice) => {
  const { code, stderr } = await sitemill(['crawl', argument], { cwd: scratchFolder() });
  expect([code, stderr]).toEqual([2, expect.stringContaining(advice)]);
});

test("other commands take the crawl's config, and leave its folder alone", async () => {
  const site = await serveTree();
  const cwd = scratchFolder();
  const config = {
    out: 'kb',
    rate: 0,
    render: 'never',
    assets: true,
    exclude: '/docs/old/',
    sites: [{ url: site.url('/docs/'), remove: '.ad' }],
  };
  writeFileSync(join(cwd, 'kb.json'), JSON.stringify(config));
  const withConfig = (...args: string[]) => sitemill([...args, '--config', 'kb.json'], { cwd });
  expect((await withConfig('debug', site.url('/docs/a'))).code).toBe(0);
  expect(readFileSync(join(cwd, 'storage/debug/page.md'), 'utf8')).not.toContain('mug');
  expect(existsSync(join(cwd, 'kb'))).toBe(false);
  expect((await withConfig('crawl')).code).toBe(0);
  expect((await withConfig('debug', site.url('/docs/a'), '--out', 'kb')).stderr).toContain('kb is an export');
  expect((await withConfig('convert', site.url('/docs/a'))).stdout).toMatch(/all about docs\/a\.\n$/);
  expect((await withConfig('export', 'kb', '--format', 'llms-full')).stdout).toContain('all about docs/a');
  expect((await withConfig('report', 'kb')).code).toBe(0);
  expect((await withConfig('reconvert')).code).toBe(0);
});

test('refreshing a site or a page forgets nothing of the others', async () => {
  const [site, other] = [await serveTree(), await serveTree()];
  site.routes['/blog/c'] = other.routes['/docs/a'] = { status: 403 };
  const sites = [site.url('/docs/'), { url: site.url('/blog/'), header: 'X-Key: 1' }, other.url('/docs/')];
  const { out, rows } = await run({ sites });
  expect((await run({ out }, [site.url('/docs/')])).rows.map(({ url }) => url)).toEqual(rows.map(({ url }) => url));
  expect((await run({ out, urls: [other.url('/docs/')] })).rows).toHaveLength(rows.length);
  expect((await run({ out, failOn: 'new' })).summary).toMatchObject({
    ok: 6,
    failed: 2,
    newProblems: [],
    result: 'done',
    warnings: [expect.stringContaining(`had credentials for ${site.url('/blog/')},`)],
  });
});

test('refreshing some pages of a list keeps the list, and a mended list replaces it', async () => {
  const site = await serveTree();
  const urls = ['/docs/a', '/blog/c'].map(site.url);
  const { out } = await run({ urls: [...urls, site.url('/gone')] });
  await run({ out, urls: [urls[0]] });
  expect((await run({ out })).summary).toMatchObject({ ok: 2, broken: 1 });
  await run({ out, urls });
  expect((await run({ out })).summary).toMatchObject({ ok: 2, broken: 0 });
});

test("a site's own selector that stops matching is a new problem, once", async () => {
  const [site, other] = [await serveTree(), await serveTree()];
  const { out } = await run({ sites: [{ url: site.url('/blog/'), selector: 'main' }, other.url('/blog/')] });
  site.routes['/blog/c'] = page('blog/c').replaceAll('main>', 'article>');
  expect((await run({ out })).summary.newProblems).toMatchObject([{ reason: 'alert' }]);
  await run({ out }, [other.url('/blog/')]);
  expect((await run({ out })).summary).toMatchObject({ alerts: [expect.any(String)], newProblems: [] });
});

test("a rendered page's cookies reach no other site on its host", async () => {
  const [own, other] = [await serveTree(), await serveTree()];
  const open = { 'access-control-allow-origin': own.origin, 'access-control-allow-credentials': 'true' };
  const data = (body: string) => ({ headers: open, body });
  Object.assign(own.routes, { '/api': data('Rye'), '/blog/data': data('Spelt'), '/docs/hop': redirect('/blog/data') });
  other.routes['/docs/data'] = data('Emmer');
  const script = `for (const url of ['/api', '/docs/hop', '${other.url('/docs/data')}'])
      document.querySelector('main p').append(' ' + await (await fetch(url, { credentials: 'include' })).text());
    fetch('/blog/data', { method: 'POST' });`;
  own.routes['/docs/'] = `${page('Docs')}<iframe src="/blog/c"></iframe><script type="module">${script}</script>`;
  const cookies = join(scratchFolder(), 'cookies.txt');
  writeFileSync(cookies, '127.0.0.1\tFALSE\t/\tFALSE\t0\tsaved\tsecret\n');
  const sites = [
    { url: own.url('/docs/'), cookies, render: 'always' as const },
    own.url('/blog/'),
    other.url('/docs/'),
  ];

  expect((await run({ sites })).text(own.url('/docs/'))).toContain('Rye Spelt Emmer');
  expect(own.requests.find(({ path }) => path === '/api')!.headers.cookie).toBe('saved=secret');
  const elsewhere = [...other.requests, ...own.requests.filter(({ path }) => path.startsWith('/blog/'))];
  expect(JSON.stringify(elsewhere)).not.toContain('secret');
});

test('a cure for one site leaves the others, and their own rules, as they are', async () => {
  const [one, two, typed] = [await serveTree(), await serveTree(), await serveTree()];
  const sites = [one, two].map((site) => ({ url: site.url('/blog/'), selector: 'h1, .ad' }));
  const { out } = await run({ sites }, [typed.url('/blog/')]);
  const debug = ['debug', typed.url('/blog/c'), '--export', out, '--out', scratchFolder(), '--render', 'never'];
  expect((await sitemill(debug)).stdout).toContain(`reconvert ${out} --site ${typed.url('/blog/')} --`);

  expect(await reconvert(out, { site: typed.url('/blog/'), remove: '.ad' })).toMatchObject({ reconverted: 2 });
  expect(await reconvert(out, { site: one.url('/blog/c'), selector: 'main' })).toMatchObject({ reconverted: 2 });
  const { summary, text } = await run({ out });
  expect(summary).toMatchObject({ unchanged: 6, reconverted: 0 });
  expect(text(one.url('/blog/c'))).toMatch(/all about.*mug/s);
  expect(text(two.url('/blog/c'))).not.toContain('all about');
  expect(text(typed.url('/blog/c'))).not.toContain('mug');
  await expect(reconvert(out, { site: 'example.test', remove: '.ad' })).rejects.toThrow('none of the sites');
});

test('a site whose start URL is mistyped or has gone is a problem', async () => {
  const [site, other] = [await serveTree(), await serveTree()];
  const sites = [site.url('/blog/'), other.url('/docs/'), other.url('/bolg/')];
  const { out, summary } = await run({ sites });
  expect(summary).toMatchObject({ result: 'partial', alerts: [expect.stringContaining('/bolg/ gave no page')] });
  other.routes['/docs/'] = { status: 404 };
  expect((await run({ out })).summary.newProblems).toMatchObject([{ detail: expect.stringContaining('/docs/ gave') }]);
  expect((await run({ out })).summary).toMatchObject({ alerts: { length: 2 }, newProblems: [] });
});

test('a run without the credentials removes no page that guests cannot see', async () => {
  const site = await serveTree();
  site.routes['/docs/a'] = ({ headers }) => (headers['x-key'] ? page('Private') : { status: 404 });
  const { out } = await run({ header: 'X-Key: 1' }, [site.url('/docs/')]);
  for (let night = 0; night < 2; night++)
    expect((await run({ out })).summary).toMatchObject({ pages: 3, removalsHeld: 1, result: 'partial' });
  expect((await run({ out, confirmRemovals: true })).summary).toMatchObject({ pages: 2, removed: 1 });
  expect((await run({ out })).summary.warnings).toEqual([]);
});
