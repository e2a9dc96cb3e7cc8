import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { crawl } from '../../src/index.js';
import { sitemill, start } from '../support/cli.js';
import { serveEditableSite } from '../support/editable-site.js';
import { crawlSite, readExport } from '../support/exports.js';
import { documentOf, prose, prosePage } from '../support/prose.js';
import { redirect, serveSite, type Route } from '../support/site.js';

const NAMES = 'anvil bellows chisel dowel file gouge hammer jig knife lathe mallet'.split(' ');
const CHILDREN = NAMES.map((name) => `/${name}`);
const PATHS = ['/', ...CHILDREN];
const titleOf = (path: string) => `All about the ${path.slice(1) || 'workshop'}`;
const goodPage = (path: string, seed?: string) => prosePage(titleOf(path), path === '/' ? CHILDREN : [], seed);
const goodPages = () => Object.fromEntries(PATHS.map((path): [string, Route] => [path, goodPage(path)]));
const filesOf = (out: string) => readExport(out).files.map((name) => readFileSync(join(out, 'pages', name), 'utf8'));

/** Exports twelve good pages. */
async function exported(pages = goodPages(), options = {}) {
  const site = await serveEditableSite({ ...pages });
  const { out } = await crawlSite(site.url(), options);
  const files = filesOf(out);
  const serve = (pageFor: (path: string) => Route, paths = PATHS) =>
    paths.forEach((path) => (site.pages[path] = pageFor(path)));
  const again = async (more = {}) => {
    const result = await crawlSite(site.url(), { out, ...more });
    const held = PATHS.filter((path) => result.row(path)?.reason === 'change-held');
    const changed = result.changes.filter(({ run }) => run === result.summary.run);
    return { ...result, held, changed: changed.map(({ change, page }) => `${change} ${page}`) };
  };
  const command = ['crawl', site.url(), '--out', out, '--rate', '0', '--retries', '0'];
  return { site, out, files, serve, again, command };
}

const GERMAN = '<p>Wir führen gerade Wartungsarbeiten durch. Bitte versuchen Sie es später noch einmal.</p>';
const JAPANESE = '<p>ただいまメンテナンス中です。しばらくしてから再度アクセスしてください。</p>';
const NOTICES: Record<string, (path: string) => string> = {
  'maintenance in German': () => documentOf('Wartung', GERMAN),
  'maintenance in Japanese': () => documentOf('メンテナンス', JAPANESE),
  'a consent page longer than the pages': () => prosePage('Zanim przejdziesz dalej', [], 'consent', 600),
  'a database error': () => '<title>Database Error</title><h1>Error establishing a database connection</h1>',
  "a server's welcome page": () => documentOf('Welcome to nginx!', '<p>The web server is installed and working.</p>'),
  'a request id in each': () => documentOf('Fehler', `${GERMAN}<p>${randomUUID()} ${new Date().toISOString()}</p>`),
  'two words and an id': () => `<p>Błąd serwera ${randomUUID()}</p>`,
  "the page's own title in each": (path) => documentOf(titleOf(path), JAPANESE),
  'a long notice with a title, an address and an id': (path) =>
    documentOf(titleOf(path), `<p>${prose('notice', 200)}</p><p>${path} ${randomUUID()}</p>`),
};

describe('a notice sent with 200', () => {
  test.each(Object.keys(NOTICES))('replaces no page, night after night: %s', async (name) => {
    const { out, files, serve, again } = await exported();
    serve(NOTICES[name]);
    for (const night of [await again(), await again()]) {
      expect(night.held).toEqual(PATHS);
      expect(night.changed).toEqual([]);
      expect(night.summary).toMatchObject({ changesHeld: 12, failed: 12 });
    }
    expect(filesOf(out)).toEqual(files);
    serve((path) => goodPage(path));
    const recovered = await again();
    expect(recovered.rows.map((row) => row.http_status)).toEqual(PATHS.map(() => 304));
    expect(recovered.summary).toMatchObject({ failed: 0, unchanged: 12 });
  });

  test('gives exit 3, is told, and is taken with --confirm-changes', async () => {
    const { out, serve, command } = await exported();
    serve(NOTICES['maintenance in German']);
    const night = await sitemill(command);
    expect(night.code).toBe(3);
    expect(night.stderr).toContain('12 pages keep their files');
    expect(readFileSync(join(out, 'report.md'), 'utf8')).toContain('change-held (12)');
    expect((await sitemill([...command, '--confirm-changes'])).code).toBe(0);
    expect(filesOf(out).filter((file) => file.includes('Wartungsarbeiten'))).toHaveLength(12);
  });

  test('is held when it is the home page, on all pages or on one', async () => {
    const { out, files, serve, again } = await exported();
    serve(() => goodPage('/'), ['/jig']);
    expect([(await again()).held, (await again()).held]).toEqual([['/jig'], ['/jig']]);
    serve(() => goodPage('/'));
    expect((await again()).held).toEqual(CHILDREN);
    expect(filesOf(out)).toEqual(files);
  });

  test('is held on two pages, and on the last one to recover', async () => {
    const { serve, again } = await exported();
    serve(NOTICES['a consent page longer than the pages'], ['/jig', '/lathe']);
    expect((await again()).held).toEqual(['/jig', '/lathe']);
    serve((path) => goodPage(path), ['/jig']);
    expect((await again()).held).toEqual(['/lathe']);
  });

  test('is held where most of each page is a shared text, and only its own part goes', async () => {
    const product = (own: string) => (path: string) =>
      documentOf(titleOf(path), `<p>${own && prose(path, 20)}</p><p>${prose('terms', 100)}</p>`, CHILDREN);
    const { serve, again } = await exported(Object.fromEntries(PATHS.map((path) => [path, product('own')(path)])));
    serve(product(''));
    expect((await again()).held).toEqual(PATHS);
  });

  test('adds no page at a URL that was broken, or that only the notice links to', async () => {
    const { site, serve, again } = await exported({ ...goodPages(), '/jig': prosePage('Jig', ['/dead']) });
    serve(
      () => documentOf('Wartung', GERMAN, ['/dead', 'deeper/']),
      [...PATHS, '/dead', '/deeper/', '/deeper/deeper/'],
    );
    const night = await again();
    expect(night.changed).toEqual([]);
    expect(night.row('/dead')).toMatchObject({ status: 'failed', reason: 'change-held' });
    expect(site.hits('/deeper/deeper/')).toBe(0);
  });

  test("reaches neither the library's stream nor the files across a kill", async () => {
    const { site, out, files, serve, command } = await exported();
    const killed = start([...command, '--concurrency', '1']);
    let requests = 0;
    serve(() => () => {
      if (++requests === 2) killed.child.kill('SIGKILL');
      return NOTICES['maintenance in German']('');
    });
    await killed.done;
    expect(filesOf(out)).toEqual(files);
    const resumed = crawl(site.url(), { out, rate: 0 });
    for await (const page of resumed) expect.unreachable(page.url);
    expect(await resumed.summary).toMatchObject({ run: 2, changesHeld: 12 });
    expect(filesOf(out)).toEqual(files);
  });

  test("is held when an app's API answers with an error object", async () => {
    const paths = PATHS.slice(0, 4);
    const shell = `<title>App</title><nav>${paths.map((path) => `<a href="${path}">go</a>`).join('')}</nav><main id="app"></main>
      <script>fetch('/api' + location.pathname).then((r) => r.json()).then(({ title, text }) =>
        (app.innerHTML = '<h1>' + title + '</h1><p>' + text + '</p><p>Thank you for reading.</p>'))</script>`;
    const json = (value: object) => ({ headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) });
    const { out, files, serve, again } = await exported(
      Object.fromEntries(
        paths.flatMap((path): [string, Route][] => [
          [path, shell],
          [`/api${path}`, json({ title: titleOf(path), text: prose(path) })],
        ]),
      ),
    );
    serve(
      () => json({ error: { code: 500 } }),
      paths.map((path) => `/api${path}`),
    );
    expect((await again()).held).toEqual(paths);
    expect(filesOf(out)).toEqual(files);
  });
});

describe('a body that stops short', () => {
  const cutBy = (characters: number) => (path: string) => goodPage(path).slice(0, -characters);

  test('keeps its file and its validators, however little is missing', async () => {
    const { site, out, files, serve, again } = await exported();
    serve(cutBy(45), ['/jig']);
    expect((await again()).row('/jig')).toMatchObject({
      reason: 'change-held',
      detail: expect.stringContaining('stops short'),
    });
    expect((await again()).held).toEqual(['/jig']);
    serve(cutBy(200));
    expect((await again()).held).toEqual(PATHS);
    expect(filesOf(out)).toEqual(files);
    const validators = site.requests
      .filter(({ path }) => path === '/jig')
      .map(({ headers }) => headers['if-none-match']);
    expect(new Set(validators.slice(1)).size).toBe(1);
  });

  test('is held when it comes as a 206, which on a first crawl fails', async () => {
    const { site, serve, again } = await exported();
    serve((path) => ({ status: 206, headers: { 'content-range': 'bytes 0-499/900' }, body: cutBy(200)(path) }));
    expect((await again()).held).toEqual(PATHS);
    expect((await crawlSite(site.url())).row('/')).toMatchObject({ status: 'failed', reason: 'incomplete' });
  });
});

describe('redirects', () => {
  const five = CHILDREN.slice(0, 5);
  test.each([
    ['a new page', (): Route => redirect('/down', 301)],
    ['an address for each', (path: string): Route => redirect(`/down?from=${path.slice(1)}`, 301)],
    ['a new page, for the time being', (): Route => redirect('/down', 302)],
    ['the home page', (): Route => redirect('/', 301)],
    ['another host', (_: string, elsewhere: string): Route => redirect(elsewhere, 301)],
  ])('from five pages to %s remove and add nothing', async (_, pageFor) => {
    const { out, files, serve, again } = await exported();
    serve(() => documentOf('Wartung', GERMAN), ['/down', ...five.map((path) => `/down?from=${path.slice(1)}`)]);
    const elsewhere = await serveSite({});
    serve((path) => pageFor(path, elsewhere.url()), five);
    for (const night of [await again(), await again()]) expect([night.held, night.changed]).toEqual([five, []]);
    expect(filesOf(out)).toEqual(files);
  });

  test('are taken when the pages moved or were merged, or one was retired', async () => {
    const { site, serve, again } = await exported();
    const three = five.slice(0, 3);
    const merged = three.flatMap((path) => [1, 2, 3].map((part) => `<p>${prose(titleOf(path) + part, 40)}</p>`));
    serve(() => redirect('/tools', 301), three);
    Object.assign(site.pages, {
      '/tools': documentOf('Tools', merged.join(''), ['/more']),
      '/more': prosePage('More'),
    });
    Object.assign(site.pages, {
      '/jig': redirect('/', 301),
      '/knife': redirect('/blade', 301),
      '/blade': goodPage('/knife'),
    });
    const { summary } = await again();
    expect(summary).toMatchObject({ failed: 0, removed: 5, added: 3 });
  });
});

describe('real changes', () => {
  test('a page that shrank is held for one run, and taken if it is still so', async () => {
    const { site, again } = await exported({ ...goodPages(), '/jig': prosePage('Jig', [], 'long', 3999) });
    site.pages['/jig'] = prosePage('Jig', [], 'short', 27);
    expect((await again()).held).toEqual(['/jig']);
    site.pages['/jig'] = prosePage('Jig', [], 'another', 27);
    expect((await again()).held).toEqual(['/jig']);
    expect(await again()).toMatchObject({ held: [], changed: ['changed /jig'] });
  });

  test('pages that all shrank stay held, though each has its own text', async () => {
    const { serve, again } = await exported();
    serve((path) => documentOf(titleOf(path), `<p>${prose(titleOf(path) + 1, 20)}</p>`));
    expect([(await again()).held, (await again()).held]).toEqual([PATHS, PATHS]);
  });

  test('a rewrite of every page arrives in the same run, and in the stream', async () => {
    const { site, out, serve } = await exported();
    serve((path) => goodPage(path, `new ${path}`));
    const rewritten = crawl(site.url(), { out, rate: 0 });
    const streamed = [];
    for await (const { url, change } of rewritten) streamed.push([url, change]);
    expect(streamed.sort()).toEqual(PATHS.map((path) => [site.url(path), 'changed']));
    expect(await rewritten.summary).toMatchObject({ changed: 12, failed: 0, warnings: [] });
  });

  test('pages of one template follow its rewrite, and copies follow their original', async () => {
    const filled = (seed: string) => (path: string) =>
      documentOf(
        titleOf(path),
        `<p>${prose(seed, 60)} ${prose(path + seed, 3)} ${prose(`${seed} end`, 30)}</p>`,
        CHILDREN,
      );
    const { serve, again } = await exported(Object.fromEntries(PATHS.map((path) => [path, filled('old')(path)])));
    serve(filled('new'));
    expect((await again()).summary).toMatchObject({ changed: 12, failed: 0 });
    serve(() => goodPage('/'), ['/', '/jig']);
    await again({ confirmChanges: true });
    serve(() => goodPage('/', 'rewritten'), ['/', '/jig']);
    expect((await again()).changed).toEqual(['changed /', 'changed /jig']);
  });

  test('a narrower selector is no shrinking, on pages whose bytes always differ', async () => {
    const { serve, again } = await exported();
    serve((path) => () => `${goodPage(path)}<!-- ${randomUUID()} -->`);
    expect((await again({ selector: 'main p:first-of-type' })).summary).toMatchObject({ failed: 0, changed: 12 });
  });
});

test('the removals of a small site are held beside a large one, whose own are not', async () => {
  const large = await serveEditableSite(goodPages());
  const small = await serveEditableSite({ '/': prosePage('Small', ['/a', '/b', '/c']) });
  for (const path of ['/a', '/b', '/c']) small.pages[path] = prosePage(path);
  const { out } = await crawlSite([large.url(), small.url()]);
  for (const path of ['/a', '/b', '/c']) delete small.pages[path];
  delete large.pages['/jig'];
  const { summary } = await crawlSite([large.url(), small.url()], { out });
  expect(summary).toMatchObject({ removalsHeld: 3, removed: 1, pages: 15 });
});

test('a remembered selector that stops matching is told until the user has answered', async () => {
  const { out, serve, again, command } = await exported(
    { ...goodPages(), '/jig': '<p>No main here.' },
    { selector: 'main' },
  );
  expect((await again()).summary.result).toBe('done');
  serve((path) => goodPage(path).replaceAll('main>', 'article>'), ['/file', '/gouge']);
  const told = expect.stringContaining('selector no longer matches on 2 pages');
  expect(await sitemill(command)).toMatchObject({ code: 3, stderr: told });
  expect((await again()).summary).toMatchObject({ result: 'partial', warnings: expect.arrayContaining([told]) });
  expect(readFileSync(join(out, 'report.md'), 'utf8')).toContain('selector no longer matches');
  await again({ confirmChanges: true });
  expect((await again()).summary.result).toBe('done');
});
