import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { crawl } from '../../src/index.js';
import { sitemill } from '../support/cli.js';
import { contentOf, crawlSite, readExport } from '../support/exports.js';
import { scratchFolder } from '../support/folders.js';
import { article, serveSite } from '../support/site.js';

const PROSE = `<p>${'The kettle holds two litres and boils them in four minutes. '.repeat(6)}</p>`;
const SHELL = `<div id="root"></div><script>root.innerHTML = ${JSON.stringify(article('Filled'))}</script>`;
const script = (body: string) => ({ headers: { 'content-type': 'text/javascript' }, body });
const numbered = (folder: string, count: number) =>
  Array.from({ length: count }, (_, index) => `/${folder}/${index + 1}`);
const withApp = (title: string, extra = '') => `${article(title, [], PROSE + extra)}<script src="/app.js"></script>`;

/** A site whose one script fills any #prices, and reports each page on which it runs. */
async function serveShop(paths: string[], hasPrices: (path: string) => boolean) {
  const site = await serveSite({
    '/': article('Home', paths),
    '/app.js': script(`fetch('/ran?' + location.pathname);
      window.prices?.insertAdjacentHTML('beforeend', '<table><tr><th>Plan<th>Price<tr><td>Basic<td>19</table>')`),
    '/ran': '',
    '*': ({ url }) =>
      paths.includes(url!) ? withApp(url!, hasPrices(url!) ? '<div id="prices"></div>' : '') : { status: 404 },
  });
  return {
    ...site,
    browsed: () => site.requests.filter(({ path }) => path.startsWith('/ran?')).map(({ path }) => path.slice(5)),
  };
}

describe('--render auto', () => {
  test('renders shells, and never a page without scripts', async () => {
    const site = await serveSite({
      '/': `<link rel="stylesheet" href="/s.css">${article('Home', ['/app'])}`,
      '/app': SHELL,
    });
    const result = await crawlSite(site.url());
    expect(result.text('/app')).toContain('all about Filled');
    expect(result.row('/app')).toMatchObject({ rendered: true, render_reason: expect.stringContaining('empty shell') });
    expect(result.row('/')?.rendered).toBe(false);
    // The browser would have asked for the sheet a second time.
    expect([site.hits('/s.css'), site.hits('/app')]).toEqual([1, 1]);
  });

  test('renders every page of a template that gains by it, samples the others, and remembers', async () => {
    const [shop, blog] = [numbered('shop', 12), numbered('blog', 30)];
    const site = await serveShop([...shop, ...blog], (path) => path.startsWith('/shop'));
    const result = await crawlSite(site.url());
    for (const path of shop) expect(result.text(path)).toMatch(/Basic +\| 19/);
    expect(blog.filter((path) => result.row(path)!.rendered)).toEqual([]);
    expect(site.browsed().filter((path) => path.startsWith('/blog'))).toHaveLength(3);
    expect(result.changes.map(({ change }) => change)).toEqual(Array(43).fill('added'));

    site.requests.length = 0;
    expect((await crawlSite(site.url(), { out: result.out })).summary).toMatchObject({ unchanged: 43 });
    expect(site.browsed().sort()).toEqual([...shop].sort());
  });

  test('redoes earlier pages when only a later sample gains', async () => {
    const paths = numbered('shop', 14);
    const site = await serveShop(paths, (path) => ['/shop/5', '/shop/14'].includes(path));
    const result = await crawlSite(site.url(), { concurrency: 1 });
    expect(paths.filter((path) => result.row(path)!.rendered)).toEqual(['/shop/5', '/shop/14']);
  });

  test('finds the 3 of 40 pages that gain, by the same samples whatever the order of responses', async () => {
    const paths = numbered('shop', 40);
    const priced = ['/shop/17', '/shop/23', '/shop/38'];
    const site = await serveShop(paths, (path) => priced.includes(path));
    const page = site.routes['*'];
    const exports = [];
    for (const step of [7, 13]) {
      site.routes['*'] = (request) => sleep((request.url.split('/')[2] * step) % 40 || 0).then(() => page);
      const result = await crawlSite(site.url());
      expect(paths.filter((path) => /Basic +\| 19/.test(result.text(path)))).toEqual(priced);
      exports.push(contentOf(result.out));
    }
    expect(exports[1]).toEqual(exports[0]);
  });

  test('samples the same pages whatever the order, and a new page changes no other file', async () => {
    const paths = numbered('blog', 30);
    const site = await serveShop(paths, () => false);
    const page = site.routes['*'];
    const crawlWith = async (step: number) => {
      site.requests.length = 0;
      site.routes['*'] = (request) => sleep((request.url.split('/')[2] * step) % 30 || 0).then(() => page);
      return { files: contentOf((await crawlSite(site.url())).out).slice(2), samples: site.browsed().sort() };
    };
    const first = await crawlWith(7);
    expect(await crawlWith(11)).toEqual(first);
    paths.push('/blog/0');
    site.routes['/'] = article('Home', paths);
    expect((await crawlWith(13)).files).toEqual(expect.arrayContaining(first.files));
  });

  test('tries every page of a mount point that data fills on only some', async () => {
    const paths = numbered('item', 12);
    const site = await serveSite({
      '/': article('Home', paths),
      '/app.js': script(`fetch('/notes?' + location.pathname).then((r) => r.json()).then((it) => note.append(it))`),
      '/notes': ({ url }) => ({
        headers: { 'content-type': 'application/json' },
        body: url.endsWith('/11') ? '"This kettle has been recalled by its maker."' : '""',
      }),
      ...Object.fromEntries(paths.map((path) => [path, withApp(path, '<div id="note"></div>')])),
    });
    expect((await crawlSite(site.url())).text('/item/11')).toContain('recalled');
  });

  test('does not take pages for copies of each other before scripts have filled them', async () => {
    const paths = Array.from({ length: 12 }, (_, id) => `/item?id=${id}`);
    const site = await serveSite({
      '/': article('Home', paths),
      '/app.js': script(`const id = location.search.slice(4);
        view.innerHTML = '<p>' + Array.from({ length: 80 }, (_, at) => 'w' + id + 'x' + at).join(' ')`),
      '/item': withApp('Item', '<div id="view"></div>'),
    });
    expect((await crawlSite(site.url())).summary).toMatchObject({ pages: 13, rendered: 12 });
  });

  test('spends five samples on a small site of many templates, but follows up one that gains', async () => {
    const paths = ['a', 'b', 'c'].flatMap((folder) => numbered(folder, 3));
    const withVariants = async (hasPrices: (path: string) => boolean) => {
      const site = await serveShop(paths, hasPrices);
      const page = site.routes['*'];
      site.routes['*'] = async (request, response) => {
        const html = await page(request, response);
        return typeof html === 'string' ? `${html}<script src="/ran/${'xyz'[request.url.at(-1) - 1]}"></script>` : html;
      };
      return { site, result: await crawlSite(site.url()) };
    };
    expect((await withVariants(() => false)).site.browsed()).toHaveLength(5);
    expect((await withVariants(() => true)).result.summary.rendered).toBe(9);
  });

  test('finds pages that only scripts link to', async () => {
    const paths = numbered('list', 8);
    const site = await serveSite({
      '/': article('Home', paths),
      '/app.js': script(
        `document.body.insertAdjacentHTML('beforeend', '<nav><a href="/extra' + location.pathname + '">more</a></nav>')`,
      ),
      '*': ({ url }) =>
        url!.startsWith('/list') ? withApp(url!) : url!.startsWith('/extra') ? article(url!) : { status: 404 },
    });
    expect((await crawlSite(site.url())).exported.filter((path) => path.startsWith('/extra'))).toHaveLength(8);
  });

  test("gives each route a file, records an app's not-found view, and follows a script's redirect", async () => {
    const views = {
      '': article('Start', ['#/one', '#/one?id=setup', '#/two', '#/lost', '#top', '/old']),
      '/one': article('One'),
      '/two': article('Two'),
    };
    const site = await serveSite({
      '/': `<div id="app"></div><script>(onhashchange = () => {
        app.innerHTML = ${JSON.stringify(views)}[location.hash.slice(1).split('?')[0]] ?? '<h1>404 - Not found</h1>' })()</script>`,
      '/old': `<p>Redirecting…</p><script>location.replace('/new')</script>`,
      '/new': article('New'),
    });
    const result = await crawlSite(site.url());
    expect(result.exported).toEqual(['/', '/#/one', '/#/two', '/new']);
    expect(result.text('/#/two')).toContain('all about Two');
    expect(result.row('/#/lost')).toMatchObject({ status: 'broken', reason: 'not-found-view' });
    expect(result.row('/old')).toMatchObject({ status: 'redirected', redirect_to: site.url('/new') });
  });

  test("follows every script's redirect, sampled or not", async () => {
    const paths = numbered('old', 9);
    const site = await serveSite({
      '/': article('Home', paths),
      '/new': article('New'),
      ...Object.fromEntries(paths.map((path) => [path, `<p>Redirecting…</p><script>location.href = '/new'</script>`])),
    });
    expect((await crawlSite(site.url())).summary).toMatchObject({ pages: 2, redirected: 9 });
  });

  test('takes back a page that the browser later shows to be a not-found view', async () => {
    const paths = numbered('item', 4);
    const site = await serveSite({
      '/': article('Home', paths),
      '/app.js': script(
        `view.innerHTML = location.pathname === '/item/2' ? '' : ${JSON.stringify(PROSE)};
         if (!view.innerHTML) document.querySelector('h1').textContent = 'Page not found'`,
      ),
      ...Object.fromEntries(
        paths.map((path) => [path, '<h1>Shop</h1><div id="view"></div><script src="/app.js"></script>']),
      ),
    });
    const result = await crawlSite(site.url());
    expect(result.row('/item/2')).toMatchObject({ status: 'broken', reason: 'not-found-view' });
    expect([result.files.length, result.changes.length, result.removed.length]).toEqual([4, 4, 0]);
  });

  test('keeps a page whose second request, for a sample, fails', async () => {
    const paths = numbered('blog', 3);
    const site = await serveSite({
      '/': article('Home', paths),
      '/app.js': script(''),
      '*': ({ url }) =>
        !paths.includes(url!) ? { status: 404 } : site.hits(url!) > 1 ? { status: 503 } : withApp(url!),
    });
    expect((await crawlSite(site.url())).summary).toMatchObject({ ok: 4, failed: 0 });
    expect(paths.map(site.hits)).toContain(2);
  });

  test("keeps the server's table when a script cuts it into pages, and says when more could not be had", async () => {
    const rows = numbered('ship', 30).map((name) => `<tr><td>${name}<td>Oslo`);
    const site = await serveSite({
      '/': article('Home', ['/table', '/list']),
      '/table': `${article('Ships', [], `<table><tr><th>Name<th>Port${rows.join('')}</table><p id="pager"></p>`)}<script>
        [...document.querySelectorAll('tr')].slice(6).forEach((row) => row.remove());
        pager.textContent = 'Showing 1 to 5 of 30 entries'</script>`,
      '/list': `${article('List', [], `${PROSE}<ul><li>One</ul><button id="more">Load more</button>`)}<script>
        more.onclick = () => fetch('/x/items', { method: 'POST', body: '{}' })</script>`,
    });
    const result = await crawlSite(site.url());
    expect(result.text('/table')).toContain('/ship/29');
    expect(result.row('/list')?.quality).toMatchObject({
      partial: true,
      warnings: [expect.stringContaining('/x/items')],
    });
  });

  test('fails a page whose script never ends, or keeps what the server sent and calls it partial', async () => {
    const site = await serveSite({
      '/': article('Home', ['/short', '/long/1']),
      '/short': `${article('Short')}<script>for (;;);</script>`,
      '/long/1': `${article('Long', [], PROSE)}<script>for (;;);</script>`,
    });
    const result = await crawlSite(site.url(), { timeout: 5 });
    expect(result.row('/short')).toMatchObject({ status: 'failed', reason: 'timeout' });
    expect(result.row('/long/1')).toMatchObject({ status: 'ok', quality: { partial: true } });
  });

  test('puts in-scope frames in place without a browser, and names one that failed', async () => {
    const other = await serveSite({ '*': article('Advert') });
    const frames = ['/terms', '/down', other.url()].map((source) => `<iframe src="${source}"></iframe>`).join('');
    const site = await serveSite({
      '/': article('Home', [], PROSE + frames),
      '/terms': PROSE.replaceAll('kettle', 'teapot'),
      '/down': { status: 500 },
    });
    const result = await crawlSite(site.url());
    expect(result.text('/')).toContain('teapot');
    expect(result.row('/')).toMatchObject({
      rendered: false,
      quality: { partial: true, warnings: [expect.stringContaining('/down')] },
    });
    expect(other.requests).toEqual([]);
  });
});

test('--render never fails a shell instead of writing an empty file; always renders everything', async () => {
  const site = await serveSite({ '/': article('Home', ['/app']), '/app': SHELL });
  const never = await crawlSite(site.url(), { render: 'never' });
  expect(never.row('/app')).toMatchObject({
    status: 'failed',
    reason: 'empty',
    detail: expect.stringContaining('--render auto'),
  });
  expect(never.files).toHaveLength(1);
  expect((await crawlSite(site.url(), { render: 'always' })).summary).toMatchObject({ pages: 2, rendered: 2 });
});

test.skipIf(process.platform !== 'linux')(
  'with no browser a shell fails with the install command, and sampling is left out with one warning',
  async () => {
    const site = await serveSite({
      '/': article('Home', ['/app', '/a/1', '/b/1']),
      '/app': SHELL,
      '/a/1': withApp('A'),
      '/b/1': withApp('B'),
    });
    const out = scratchFolder();
    const env = { PATH: '', SITEMILL_BROWSER: '', PLAYWRIGHT_BROWSERS_PATH: scratchFolder() };
    const { code, stderr } = await sitemill(['crawl', site.url(), '--rate', '0', '--out', out], { env });
    const result = readExport(out, site.origin);
    expect(code).toBe(3);
    expect(result.exported).toEqual(['/', '/a/1', '/b/1']);
    expect(result.row('/app')).toMatchObject({
      reason: 'no-browser',
      detail: expect.stringContaining('playwright install'),
    });
    expect(stderr.match(/warning: No browser/g)).toHaveLength(1);
  },
);

test.skipIf(process.platform === 'win32').each([
  ['a sample', withApp('A')],
  ['a shell', SHELL],
])('a browser that does not start for %s is told with its cause, and gives exit 3', async (_, page) => {
  const site = await serveSite({ '/': article('Home', ['/a/1']), '/a/1': page });
  const out = scratchFolder();
  const { code, stderr } = await sitemill([
    'crawl',
    site.url(),
    '--rate',
    '0',
    '--out',
    out,
    '--browser',
    brokenBrowser(),
  ]);
  expect(code).toBe(3);
  for (const text of [stderr, readFileSync(join(out, 'report.md'), 'utf8')]) {
    expect(text).toMatch(/The browser never started.*libnss3 is missing/s);
    expect(text).not.toContain('is installed');
  }
});

test.skipIf(process.platform === 'win32')('a resumed crawl still tells of a browser that did not start', async () => {
  const stop = new AbortController();
  const site = await serveSite({ '/': withApp('Home') + '<a href="/b">B</a>', '/b': () => stop.abort() });
  const out = scratchFolder();
  const stopped = crawl(site.url(), { out, rate: 0, browser: brokenBrowser(), signal: stop.signal });
  expect(await stopped.summary).toMatchObject({ interrupted: true });
  site.routes['/b'] = article('B');
  const { summary } = await crawlSite(site.url(), { out });
  expect(site.hits('/b')).toBe(2);
  expect(summary.alerts).toEqual([expect.stringContaining('libnss3 is missing')]);
});

function brokenBrowser() {
  const path = join(scratchFolder(), 'chromium');
  writeFileSync(path, '#!/bin/sh\necho "libnss3 is missing" >&2\nexit 127\n', { mode: 0o755 });
  return path;
}
