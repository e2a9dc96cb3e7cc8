import { randomInt, randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { crawl, reconvert } from '../../src/index.js';
import { serveEditableSite } from '../support/editable-site.js';
import { crawlSite } from '../support/exports.js';
import { scratchFolder } from '../support/folders.js';
import { prose } from '../support/prose.js';
import { redirect, type Route } from '../support/site.js';

type PageFor = (path: string) => Route;

const PATHS = ['/', '/oak', '/elm', '/fir', '/yew'];
const titleOf = (path: string) => `The ${path.slice(1) || 'nursery'}`;
const priceOf = (path: string) => 11 + PATHS.indexOf(path) * 7;
/** A page inside the site's own menu and footer. */
const dressed = (title: string, body: string, paths = PATHS) =>
  `<!doctype html><html><head><title>${title} | Trees</title></head><body><header><nav>${paths.map((path) => `<a href="${path}">${titleOf(path)}</a>`).join(' ')}</nav></header>
  <div id="content"><h1>${title}</h1>${body}</div><footer><p>Trees Ltd, 4 Mill Lane. All rights reserved.</p></footer></body></html>`;
const ownText =
  (words: number, seed = '') =>
  (path: string) =>
    dressed(titleOf(path), `<p>${prose(path + seed, words)}</p>`);
const stockCard = (path: string) =>
  dressed(titleOf(path), `<p>Sold in pots for ${priceOf(path)} euros each, and sent within the week.</p>`);

async function exported(pageFor: PageFor, paths = PATHS) {
  const site = await serveEditableSite({});
  const serve = (next: PageFor, some = paths) => some.forEach((path) => (site.pages[path] = next(path)));
  serve(pageFor);
  const out = scratchFolder();
  const night = async (more = {}) => {
    const { summary, changes, rows, row } = await crawlSite(site.url(), { out, render: 'never', ...more });
    const changed = changes.filter(({ run }) => run === summary.run).map(({ page }) => page);
    const held = paths.filter((path) => row(path)?.status === 'failed');
    return { summary, rows, row, changed: changed.sort(), held };
  };
  expect((await night()).summary.pages).toBe(paths.length);
  return { site, out, serve, night };
}

const SORRY = '<p>Estamos realizando tareas de mantenimiento. Vuelva a intentarlo más tarde, por favor.</p>';
const hex = () => randomUUID().slice(-12);
const NOTICES: Record<string, PageFor> = {
  "inside the site's menu and footer": () => dressed('Mantenimiento', SORRY),
  'with a countdown': () => () =>
    dressed(
      'Pronto',
      `${SORRY}<p>Faltan ${randomInt(99)} horas, ${randomInt(60)} minutos y ${randomInt(60)} segundos. Puesto ${randomInt(9999)} de ${randomInt(9999)}.</p>`,
    ),
  'with ids in several places': () => () =>
    dressed(
      `Error ${hex()}`,
      `<p>Ray ${hex()}</p>${SORRY}<ul><li>Petición ${randomUUID()}<li>Nodo fra${randomInt(999)}<li>Traza ${hex()}<li>Hora ${new Date().toISOString()}</ul>`,
    ),
  'as plain text': () => () => ({ headers: { 'content-type': 'text/plain' }, body: `upstream connect error ${hex()}` }),
};

describe.each([
  ['short pages', ownText(25)],
  ['pages that differ in a figure', stockCard],
])('a notice on some %s', (_, pageFor) => {
  test('replaces none, whatever varies in it', async () => {
    const { serve, night } = await exported(pageFor);
    for (const [name, notice] of Object.entries(NOTICES)) {
      serve(notice, PATHS.slice(2));
      expect(await night(), name).toMatchObject({ held: PATHS.slice(2), changed: [] });
    }
  });
});

test('a notice on every page is not called the home page, and is held under a cap and a retry', async () => {
  const { serve, night } = await exported(ownText(25));
  serve(NOTICES["inside the site's menu and footer"]);
  expect((await night()).row('/oak')?.detail).toContain('says the same as');
  for (const options of [{ maxPages: 1 }, { retryFailed: true }]) expect((await night(options)).changed).toEqual([]);
});

test('a notice with new ids stays held on the last page to recover', async () => {
  const { serve, night } = await exported(ownText(25));
  serve(NOTICES['with ids in several places']);
  await night();
  serve(ownText(25), PATHS.slice(0, -1));
  expect(await night()).toMatchObject({ held: ['/yew'], changed: [] });
});

describe('a notice at every address, known or not', () => {
  const withHead = (head: string) => dressed('Mantenimiento', SORRY).replace('</head>', `${head}</head>`);
  test.each<[string, PageFor]>([
    ['plain', () => withHead('')],
    ['with ids', NOTICES['with ids in several places']],
    ['that names the home page as canonical', () => withHead('<link rel="canonical" href="/">')],
    ['that is noindex', () => withHead('<meta name="robots" content="noindex">')],
    ['behind a redirect', (path) => (path === '/down' ? withHead('') : redirect('/down'))],
    [
      'behind a refresh',
      (path) => withHead(path === '/down' ? '' : '<meta http-equiv="refresh" content="0;url=/down">'),
    ],
  ])('%s', async (_, notice) => {
    const { site, night } = await exported(ownText(25));
    site.routes['*'] = ({ url }) => notice(url!);
    for (const options of [{}, { prune: true }])
      expect(await night(options)).toMatchObject({ held: PATHS, changed: [] });
  });

  test('but the home page', async () => {
    const { site, night } = await exported(ownText(25));
    site.routes['*'] = ({ url }) => (url === '/' ? ownText(25)(url) : withHead('<link rel="canonical" href="/">'));
    expect(await night({ prune: true })).toMatchObject({ held: PATHS.slice(1), changed: [] });
  });
});

test('JSON in place of the pages fails them', async () => {
  const { serve, night } = await exported(ownText(25));
  serve(() => ({ headers: { 'content-type': 'application/json' }, body: '{"error":"down"}' }), PATHS.slice(1));
  expect(await night({ prune: true })).toMatchObject({ held: PATHS.slice(1), changed: [] });
});

test.each([
  ['a notice', NOTICES["inside the site's menu and footer"], 'change-held'],
  ['404', (path: string) => (path === '/' ? ownText(60)(path) : { status: 404 }), 'removal-held'],
])('the pages of an unfinished first crawl outlive %s when it starts over', async (_, pageFor, reason) => {
  const site = await serveEditableSite(Object.fromEntries(PATHS.map((path) => [path, ownText(60)(path)])));
  const out = scratchFolder();
  const urls = [];
  for await (const { url } of crawl(site.url(), { out, rate: 0, render: 'never', concurrency: 1 }))
    if (urls.push(url) === 3) break;
  for (const path of PATHS) site.pages[path] = pageFor(path);
  const { text, row, summary } = await crawlSite(site.url(), { out, render: 'never', maxDepth: 5 });
  for (const path of urls.map((url) => new URL(url).pathname)) expect(text(path)).toContain(prose(path, 60));
  expect(row(new URL(urls[1]).pathname)).toMatchObject({ reason });
  expect(JSON.stringify(summary)).not.toMatch(/\b0 pages/);
});

test('a notice that an interrupted run met on one page is not taken after the site has recovered', async () => {
  const { site, out, serve, night } = await exported(ownText(25));
  serve(NOTICES['with a countdown']);
  const stop = new AbortController();
  const options = { out, rate: 0, render: 'never', signal: stop.signal, onProgress: () => stop.abort() } as const;
  expect(await crawl(site.url(), options).summary).toMatchObject({ interrupted: true, failed: 1 });
  serve(ownText(25));
  expect(await night()).toMatchObject({ held: [], changed: [], summary: { run: 2, unchanged: 5 } });
});

test('HTML that stops after a paragraph is held, also where the export does not know how it ended', async () => {
  const pageFor = (path: string) =>
    dressed(titleOf(path), `<p>${prose(path, 60)}</p><p id="last">${prose(`${path} end`, 20)}</p>`);
  const { out, serve, night } = await exported(pageFor);
  rmSync(join(out, '.state'), { recursive: true });
  await expect(reconvert(out)).rejects.toThrow('Crawl into it');
  serve((path) => pageFor(path).split('<p id="last">')[0]);
  expect(await night()).toMatchObject({ held: PATHS, changed: [] });
});

describe('honest changes arrive at once', () => {
  const withoutOptionalTags = (html: string) => html.replace('</body></html>', '');
  const colourCard = (text: string, colours: string) => (path: string) =>
    dressed(titleOf(path), `<p>${prose(text, 8)} ${text} ${colours.split(' ')[PATHS.indexOf(path)]}.</p>`);
  const readings = (seed: number) => (path: string) =>
    dressed(
      titleOf(path),
      `<p>${['Height', 'Girth', 'Rain', 'Sun', 'Wind', 'Frost'].map((name, at) => `${name} ${priceOf(path) * seed + at}`).join(', ')}</p>`,
    );
  test.each<[string, PageFor, PageFor]>([
    [
      'short pages of one template, translated',
      stockCard,
      (path) =>
        dressed(titleOf(path), `<p>Im Topf für je ${priceOf(path)} Euro erhältlich, Versand binnen einer Woche.</p>`),
    ],
    [
      'short pages that differ in a word, translated',
      colourCard('The bark is', 'red grey white brown black'),
      colourCard('Sa belle écorce est', 'rouge grise blanche brune noire'),
    ],
    ['pages of figures, all new', readings(3), readings(17)],
    [
      'a rewrite, by a generator that leaves out the last tags',
      ownText(60),
      (path) => withoutOptionalTags(ownText(60, 'new')(path)),
    ],
    [
      'a word changed, by such a generator',
      stockCard,
      (path) => withoutOptionalTags(stockCard(path).replace('pots', 'tubs')),
    ],
    [
      'a rewrite with a line after the document',
      ownText(60),
      (path) => `${ownText(60, 'new')(path)}\n<script>track()</script>served in 3 ms`,
    ],
  ])('%s', async (_, before, after) => {
    const { serve, night } = await exported(before);
    serve(after);
    expect(await night()).toMatchObject({ held: [], changed: PATHS.toSorted() });
  });

  test("a blog's list pages, when each takes over the posts of the one before", async () => {
    const paths = ['/', '/page/2', '/page/3', '/page/4'];
    const list = (newest: number) => (path: string) =>
      dressed(
        'Blog',
        [0, 1].map((at) => `<p>${prose(`post ${newest - paths.indexOf(path) * 2 - at}`, 30)}</p>`).join(''),
        paths,
      );
    const { serve, night } = await exported(list(20), paths);
    for (const newest of [22, 23]) {
      serve(list(newest));
      expect(await night()).toMatchObject({ held: [], changed: paths });
    }
  });

  test('versions of a page that come to agree', async () => {
    const versions = ['/dev/install', '/latest/install', '/v2/install'];
    const paths = ['/', ...versions];
    const page = (step: string) =>
      dressed('Installing', `<p>${prose('intro', 80)}</p><p>${prose(step, 20)}</p>`, paths);
    const { serve, night } = await exported(
      (path) => (path === '/' ? dressed('Manual', SORRY, paths) : page(path)),
      paths,
    );
    serve(() => page('new'), versions);
    expect(await night()).toMatchObject({ held: [], changed: versions });
  });
});

test('a page that shrank, and has other news each night, is taken on the third', async () => {
  const { serve, night } = await exported(ownText(200));
  const changes = [];
  for (const day of ['mon', 'tue', 'wed']) {
    serve(ownText(40, day), ['/']);
    changes.push((await night()).changed);
  }
  expect(changes).toEqual([[], [], ['/']]);
});

test('a site that adds a slash to every address keeps all its pages', async () => {
  const { site, serve, night } = await exported(ownText(40));
  for (const path of PATHS.slice(1)) site.pages[`${path}/`] = ownText(40)(path);
  serve((path) => redirect(`${path}/`, 301), PATHS.slice(1));
  const { summary } = await night();
  expect(summary).toMatchObject({ failed: 0, pages: 5, removed: 4 });
});
