import { readFileSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { applyPatch } from 'diff';
import { describe, expect, test } from 'vitest';
import { serveEditableSite } from '../support/editable-site.js';
import { crawlSite, fileOf } from '../support/exports.js';
import { article, redirect, serveSite, type Route } from '../support/site.js';

const LOGIN = '<title>Sign in</title><form><input name="user"><input type="password"><button>Go</button></form>';

/** Exports a home page with /a to /d, and returns a way to crawl it again. */
async function exported(extra: Record<string, Route> = {}) {
  const children = { '/a': article('A'), '/b': article('B'), '/c': article('C'), '/d': article('D'), ...extra };
  const site = await serveEditableSite({ '/': article('Home', Object.keys(children)), ...children });
  const first = await crawlSite(site.url());
  const again = async (options = {}, path = '/') => {
    site.requests.length = 0;
    const result = await crawlSite(site.url(path), { ...options, out: first.out });
    const changed = result.changes.filter(({ run }) => run === result.summary.run);
    return { ...result, changed: changed.map(({ change, page }) => `${change} ${page}`) };
  };
  const stamp = (path: string) => statSync(join(first.out, fileOf(site.url(path)))).mtimeMs;
  return { site, first, again, stamp };
}

describe('a recrawl', () => {
  test('replays the links of a 304, updates what changed, keeps what failed and removes only what is gone', async () => {
    const { site, first, again } = await exported();
    const [oldA, oldB, oldC] = ['/a', '/b', '/c'].map(first.text);
    Object.assign(site.pages, {
      '/a': article('A', [], '<p>Now it says more.</p>'),
      '/b': { status: 503 },
      '/c': { status: 410 },
    });
    const second = await again();
    expect(second.row('/')).toMatchObject({ http_status: 304, change: 'unchanged' });
    expect(second.changed).toEqual(['changed /a', 'removed /c']);
    expect(applyPatch(oldA, second.changes.at(-2).diff)).toBe(second.text('/a'));
    expect(second.row('/b')).toMatchObject({ status: 'failed', file: first.row('/b')!.file });
    expect(second.text('/b')).toBe(oldB);
    expect(second.row('/c')).toMatchObject({ status: 'removed', reason: 'gone' });
    expect(readFileSync(join(first.out, 'removed', second.removed[0]), 'utf8')).toBe(oldC);
    expect(second.summary).toMatchObject({ run: 2, pages: 4, changed: 1, removed: 1, failed: 1, unchanged: 2 });
    expect((await again()).changed).toEqual([]);
  });

  test('leaves a file untouched when only tokens and menus changed', async () => {
    const { first, again, stamp } = await exported({
      '/t': () => `<input type="hidden" value="${Math.random()}">${article('T', [`/#${Math.random()}`])}`,
    });
    const before = stamp('/t');
    const second = await again();
    expect(stamp('/t')).toBe(before);
    expect(second.row('/t')).toMatchObject({ change: 'unchanged', retrieved_at: first.row('/t')!.retrieved_at });
    expect(second.row('/t')!.checked_at! > first.row('/t')!.checked_at!).toBe(true);
  });

  test('converts again under new rules, remembers them, and does not blame the site', async () => {
    const { again, site } = await exported({
      '/n': article('N', [], '<p>Stays here.</p><p class="note">Goes away.</p>'),
    });
    const second = await again({ remove: '.note' });
    expect(second.text('/n')).not.toContain('Goes away');
    expect(second.changes.at(-1)).toMatchObject({ page: '/n', change: 'changed', cause: 'settings' });
    expect(second.summary).toMatchObject({ changed: 0, reconverted: 1 });
    expect((await again()).changed).toEqual([]);
    expect(site.requests.find(({ path }) => path === '/n')!.headers).toHaveProperty('if-none-match');
    expect((await again({ resetRules: true })).text('/n')).toContain('Goes away');
  });

  test('renders an unchanged shell again', async () => {
    const shell = `<div id="app"></div><script>fetch('/data').then((r) => r.text()).then((t) => (app.innerHTML = t))</script>`;
    let data: Route = article('First');
    const { site, again } = await exported({ '/app': shell });
    site.pages['/data'] = () => data;
    expect((await again()).text('/app')).toContain('First');
    data = article('Second');
    expect((await again()).text('/app')).toContain('Second');
    data = { status: 500 };
    const outage = await again();
    expect(outage.row('/app')).toMatchObject({ status: 'failed', reason: 'empty' });
    expect(outage.text('/app')).toContain('Second');
  });

  test('keeps duplicates right as their original changes and vanishes', async () => {
    const { site, first, again } = await exported({ '/xxx': article('X'), '/xx': article('X'), '/x': article('X') });
    const nameOf = (path: string) => basename(fileOf(site.url(path)));
    expect(['/x', '/xx', '/xxx'].map((path) => first.row(path)!.duplicate_of)).toEqual([
      undefined,
      nameOf('/x'),
      nameOf('/x'),
    ]);
    site.pages['/x'] = article('Other');
    const second = await again();
    expect(second.text('/xx')).not.toContain('duplicate_of');
    expect(second.text('/xxx')).toContain(`duplicate_of: "${nameOf('/xx')}"`);
    expect(second.changed).toEqual(['changed /x']);
    delete site.pages['/xx'];
    expect((await again()).text('/xxx')).not.toContain('duplicate_of');
  });

  test('follows a move, and asks directly for pages that lost their links', async () => {
    const { site, again } = await exported();
    Object.assign(site.pages, { '/': article('Home', ['/a']), '/a': redirect('/new', 301), '/new': article('A') });
    delete site.pages['/c'];
    const second = await again();
    expect(second.changed).toEqual(['removed /a', 'removed /c', 'added /new']);
    expect(second.row('/a')).toMatchObject({ status: 'redirected', reason: 'moved' });
    expect(second.exported).toEqual(['/', '/b', '/d', '/new']);
    expect(second.row('/new')).not.toHaveProperty('duplicate_of');
  });

  test('restores a deleted file, and --retry-failed visits only the failures', async () => {
    const { site, first, again } = await exported({ '/e': { status: 500 } });
    const text = first.text('/a');
    rmSync(join(first.out, 'pages'), { recursive: true });
    Object.assign(site.pages, { '/e': article('E', ['/a', '/f']), '/f': article('F') });
    const second = await again({ retryFailed: true });
    expect(site.requests.map(({ path }) => path)).toEqual(['/robots.txt', '/e', '/f']);
    expect(second.text('/a')).toBe(text);
    expect(second.changed).toEqual(['added /e', 'added /f']);
  });

  test("goes by a sitemap's lastmod only when told to", async () => {
    const { site, again } = await exported();
    const list = (date: string) => `<urlset><url><loc>${site.url('/a')}</loc><lastmod>${date}</lastmod></url></urlset>`;
    site.pages['/sitemap.xml'] = list('2027-01-01');
    await again();
    site.pages['/a'] = article('Edited');
    expect((await again({ trustLastmod: true })).changed).toEqual([]);
    expect(site.hits('/a')).toBe(0);
    site.pages['/sitemap.xml'] = list('2027-01-02');
    expect((await again({ trustLastmod: true })).changed).toEqual(['changed /a']);
  });
});

describe('a good page stays', () => {
  test('through whatever stands in its place', async () => {
    const elsewhere = await serveSite({});
    const standIns: Record<string, [Route, string]> = {
      '/expired': [redirect('/login?next=x'), 'login-wall'],
      '/moved-to-form': [redirect('/gate', 301), 'login-wall'],
      '/moved-to-sign-in': [redirect('/users/login', 301), 'login-wall'],
      '/moved-to-blank': [redirect('/nothing', 301), 'redirect-failed'],
      '/waf': [{ status: 202, headers: { 'x-amzn-waf-action': 'challenge' }, body: '<p>Hold on' }, 'bot-challenge'],
      '/form': [LOGIN, 'login-wall'],
      '/challenge': ['<title>Just a moment...</title><p>Checking your browser</p>', 'bot-challenge'],
      '/blocked': [{ status: 403, body: '<title>Just a moment...</title>' }, 'bot-challenge'],
      '/away': [redirect(elsewhere.url()), 'redirect-failed'],
      '/to-outage': [redirect('/outage', 301), 'redirect-failed'],
      '/blank': ['<html></html>', 'empty'],
      '/maintenance': ['<h1>We will be back soon</h1>', 'change-held'],
      '/soft-404': ['<h1>404 - Not found</h1>', 'not-found-view'],
      '/hangs': [() => {}, 'timeout'],
    };
    const paths = Object.keys(standIns);
    const { site, first, again } = await exported(
      Object.fromEntries(paths.map((path) => [path, article(`Text of ${path.length}`)])),
    );
    const texts = paths.map(first.text);
    Object.assign(site.pages, { '/login?next=x': LOGIN, '/gate': LOGIN, '/outage': { status: 503 } });
    Object.assign(site.pages, { '/nothing': '<html></html>', '/robots.txt': 'User-agent: *\nDisallow: /users/' });
    for (const path of paths) site.pages[path] = standIns[path][0];
    const second = await again({ timeout: 4 });
    expect(paths.map((path) => [second.row(path)!.status, second.row(path)!.reason])).toEqual(
      paths.map((path) => ['failed', standIns[path][1]]),
    );
    expect(paths.map(second.text)).toEqual(texts);
    expect(second.changed).toEqual([]);
  });

  test('when a frame of it fails', async () => {
    const { site, first, again } = await exported({
      '/a': article('A', [], '<p>Terms:</p><iframe src="/b"></iframe>'),
    });
    const text = first.text('/a');
    expect(text).toContain('all about B');
    site.pages['/b'] = { status: 503 };
    const second = await again();
    expect(second.row('/a')).toMatchObject({ status: 'failed', reason: 'incomplete' });
    expect(second.text('/a')).toBe(text);
  });

  test('when the scripts that filled it add nothing', async () => {
    const fill = `view.innerHTML = '<p>The kettle holds two litres and boils them in four minutes.</p>'`;
    const { site, first, again } = await exported({
      '/a': '<h1>Shop</h1><div id="view"></div><script src="/app.js"></script>',
      '/app.js': { headers: { 'content-type': 'text/javascript' }, body: fill },
    });
    site.pages['/app.js'] = { headers: { 'content-type': 'text/javascript' }, body: '' };
    expect((await again()).row('/a')).toMatchObject({ status: 'failed', reason: 'empty' });
    expect(first.text('/a')).toContain('kettle');
  });

  test('when its data fails, though not for a request that always did', async () => {
    const prose = '<p>The kettle holds two litres and boils them in four minutes.</p>'.repeat(6);
    const { site, first, again } = await exported({
      '/a': `${article('Shop', [], `${prose}<p id="price"></p>`)}<script>fetch('/me');
        fetch('/price').then(async (answer) => (price.textContent = answer.ok ? await answer.text() : ''))</script>`,
      '/price': 'Now 49 euros',
    });
    site.pages['/price'] = { status: 503 };
    expect((await again()).row('/a')).toMatchObject({ status: 'failed', reason: 'incomplete' });
    expect(first.text('/a')).toContain('49 euros');
    site.pages['/price'] = 'Now 9 euros';
    expect((await again()).text('/a')).toContain('Now 9 euros');
  });

  test('under a narrower scope, a new robots.txt or a cap', async () => {
    const { site, first, again } = await exported({ '/docs/': article('Docs') });
    expect((await again({}, '/docs/')).files).toEqual(first.files);
    expect((await again({ exclude: '/a', maxDepth: 0 })).files).toEqual(first.files);
    site.pages['/robots.txt'] = 'User-agent: *\nDisallow: /b';
    expect((await again()).row('/b')).toMatchObject({ reason: 'robots', file: first.row('/b')!.file });
    delete site.pages['/a'];
    expect((await again({ maxPages: 2 })).files).toEqual(first.files);
    expect((await again()).changed).toEqual(['removed /a']);
  });

  test('when the start URL fails or leads out of the scope, and nothing at all changes', async () => {
    const { site, first, again } = await exported();
    const elsewhere = await serveSite({ '*': article('Parked') });
    const manifest = readFileSync(join(first.out, 'manifest.jsonl'), 'utf8');
    for (const start of [{ status: 404 }, { status: 500 }, LOGIN, redirect(elsewhere.url(), 301)]) {
      site.pages['/'] = start;
      await expect(again()).rejects.toMatchObject({ kind: 'fatal' });
    }
    expect(readFileSync(join(first.out, 'manifest.jsonl'), 'utf8')).toBe(manifest);
    expect(elsewhere.requests).toEqual([]);
  });

  test('when more than half would go, until that is confirmed', async () => {
    const { site, first, again } = await exported();
    for (const path of ['/a', '/b', '/c']) delete site.pages[path];
    const held = await again();
    expect(held.files).toEqual(first.files);
    expect(held.summary).toMatchObject({
      removalsHeld: 3,
      failed: 3,
      warnings: [expect.stringContaining('--confirm-removals')],
    });
    expect((await again({ confirmRemovals: true })).removed).toHaveLength(3);
  });
});
