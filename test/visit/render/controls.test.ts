import { expect, test } from 'vitest';
import { crawlSite } from '../../support/exports.js';
import { article, serveSite, type Route } from '../../support/site.js';
import { fileBrowser, numbered, scripted } from './support.js';

const { render } = fileBrowser();

const PAGES = 4;
const itemsOf = (page: number) => [1, 2, 3].map((at) => `/item/${page * 3 - 3 + at}`);
const ITEMS = [1, 2, 3, 4].flatMap(itemsOf);
const listOf = (page: number) =>
  `<ul>${itemsOf(page)
    .map((path) => `<li><a href="${path}">Werkzeug Nummer ${path.slice(6)}</a>`)
    .join('')}</ul>`;
const button = (to: number, label: string | number, disabled = false) =>
  `<button data-to="${to}" ${disabled || to < 1 || to > PAGES ? 'disabled' : ''}>${label}</button>`;
const numbers = (page: number) => [1, 2, 3, 4].map((to) => button(to, to, to === page)).join('');
const narrow = (page: number) => `${button(page - 1, '‹')}<b>${page}</b>${button(page + 1, page + 1)}`;
const arrows = (back: string, on: string) => (page: number) =>
  `${button(page - 1, back)} ${page} / ${PAGES} ${button(page + 1, on)}`;

const SWAP = `view.innerHTML = await (await fetch('/view?page=' + to)).text();`;
const PUSH = `${SWAP} history.pushState(null, '', '?page=' + to);`;
const GO = `location.search = 'page=' + to;`;

/** A shop whose server makes each page of the list, and whose pager's buttons run `onPress`. */
function shop(onPress: string, pager = numbers, list = listOf): Record<string, Route> {
  const view = (url = '') => {
    const page = Number(/page=(\d+)/.exec(url)?.[1] ?? 1);
    return `${list(page)}<div>${pager(page)}</div>`;
  };
  return {
    '/': ({ url }) =>
      scripted(
        `<main><h1>Werkzeug</h1><p>Alles, was eine Schmiede braucht, liefern wir binnen einer Woche.</p>
        <p><button data-other>Preis</button><button data-other>Nur Lagerware</button></p><div id="view">${view(url)}</div></main>`,
        `main.onclick = async ({ target: { dataset: { to, other } } }) => {
          if (other !== undefined) fetch('/other'); else if (to) { ${onPress} } }`,
      ),
    '/view': ({ url }) => view(url),
    '*': ({ url }) => (url!.startsWith('/item/') ? article(`Werkzeug ${url!.slice(6)}`) : { status: 404 }),
  };
}

async function linksOf(routes: string | Record<string, Route>, path = '/') {
  const page = await render(routes, { path });
  const links = page
    .$('a[href]')
    .toArray()
    .map(({ attribs }) => attribs.href.replace(page.site.origin, ''));
  return { ...page, links };
}

test.each([
  ['pushes an address', PUSH, ['/?page=2', '/?page=3', '/?page=4']],
  ['navigates', GO, ['/?page=2', '/?page=3', '/?page=4']],
  ['only swaps the items', SWAP, []],
])('exports every item behind a pager that %s', async (_, onPress, listings) => {
  const site = await serveSite(shop(onPress));
  const first = await crawlSite(site.url());
  expect(first.exported.toSorted()).toEqual(['/', ...listings, ...ITEMS].sort());
  expect(first.text('/').match(/Nummer \d+/g)).toEqual(numbered('Nummer', 3));
  expect([first.summary.partial, site.hits('/other')]).toEqual([0, 0]);
  expect((await crawlSite(site.url(), { out: first.out })).summary).toMatchObject({ added: 0, removed: 0, changed: 0 });
});

test('sends every page with a pager to the browser, and not the rest of its template', async () => {
  const paths = numbered('/p', 30).map((path) => path.replace(' ', ''));
  const pager = `${listOf(1)}<div><b>1</b><button onclick="more(this)">2</button></div>`;
  const site = await serveSite({
    '/': article('Home', paths),
    '/app.js': {
      headers: { 'content-type': 'text/javascript' },
      body: `fetch('/ran'); const more = () => (location = '/more' + location.pathname);`,
    },
    '/ran': '',
    '*': ({ url }) =>
      /^\/p\d/.test(url!)
        ? `${article(url!, [], `<p>${'Ein Satz über das Werkzeug. '.repeat(9)}</p>${/7$/.test(url!) ? pager : ''}`)}<script src="/app.js"></script>`
        : article(url!),
  });
  const { exported } = await crawlSite(site.url());
  expect(exported.filter((path) => path.startsWith('/more'))).toEqual(['/more/p17', '/more/p27', '/more/p7']);
  expect(site.hits('/ran')).toBeLessThan(10);
});

test('finds a new item on a later page, though the first is unchanged', async () => {
  let extra = '';
  const routes = shop(SWAP, numbers, (page) => listOf(page) + (page === PAGES ? extra : ''));
  const home = routes['/'] as (request: unknown) => string;
  const site = await serveSite({
    ...routes,
    '/': (request) =>
      request.headers['if-none-match'] ? { status: 304 } : { headers: { etag: '"1"' }, body: home(request) },
  });
  const { out } = await crawlSite(site.url());
  extra = '<a href="/item/13">Werkzeug Nummer 13</a>';
  expect((await crawlSite(site.url(), { out })).exported).toContain('/item/13');
});

test('says that a pager was not followed without the browser', async () => {
  const site = await serveSite(shop(SWAP));
  expect((await crawlSite(site.url(), { render: 'never' })).row('/')?.quality).toMatchObject({
    partial: true,
    warnings: [expect.stringContaining('a pager that needs the browser')],
  });
});

test('keeps the links of later pages out of a rendered listing', async () => {
  const site = await serveSite(shop(SWAP));
  const result = await crawlSite(site.url(), { render: 'always', wholePage: true, maxPages: 1 });
  expect(result.text('/').match(/Nummer \d+/g)).toEqual(numbered('Nummer', 3));
});

test('does not request a link that acts on a later page', async () => {
  const buy = (page: number) =>
    listOf(page) + (page === 2 ? '<a href="/x/7" rel="nofollow" data-method="post">+</a>' : '');
  const site = await serveSite(shop(SWAP, numbers, buy));
  const result = await crawlSite(site.url());
  expect([result.row('/x/7')?.status, site.hits('/x/7')]).toEqual(['skipped', 0]);
});

test.each([
  ['a window of numbers', (page: number) => (page < PAGES ? narrow(page) : `<b>${page}</b>`)],
  ['arrows around a counter', arrows('Назад', 'Вперёд')],
  ['arrows alone', (page: number) => button(page - 1, '‹') + button(page + 1, '›')],
  ['"Next" beside a counter', arrows('Previous', 'Next')],
])('goes through a pager of %s', async (_, pager) => {
  const page = await linksOf(shop(SWAP, pager));
  expect(page.links).toEqual(ITEMS);
  expect(page.warnings).toEqual([expect.objectContaining({ message: expect.stringMatching(/only their links/) })]);
  expect(page.losses).toEqual([]);
});

test('turns only one page from a later page that has an address', async () => {
  expect((await linksOf(shop(PUSH), '/?page=2')).links).toEqual([...itemsOf(2), ...itemsOf(3), '/?page=3']);
});

const rows = (page: number) => `<table><tr><td>Amboss ${page}<tr><td>Zange ${page}</table>`;
test.each([
  ['rows without an address', shop(SWAP, numbers, rows), /pages have no address/],
  ['a write', shop(`await fetch('/turn', { method: 'POST' }); ${SWAP}`), /was not sent: POST \/turn/],
  ['a form', shop(SWAP, (page) => `<form>${numbers(page)}</form>`), /"2", which is not safe to press/],
  ['a dead button', shop(''), /"2", which did nothing/],
  ['an outage', { ...shop(SWAP), '/view': { status: 503 } }, /HTTP 503/],
])('says that more lies behind %s', async (_, routes, message) => {
  const page = await render(routes);
  expect(page.losses[0]).toMatch(message);
  expect(page.site.hits('/turn')).toBe(0);
});

/** An app whose routes are `?path=` queries, with the content in a frame. */
function app(navigation: string, script: string): Record<string, Route> {
  return {
    '/': scripted(
      `<nav>${navigation}</nav><main></main>`,
      `const show = () => { const id = new URLSearchParams(location.search).get('path')?.slice(6) ?? 'start';
        main.innerHTML = '<iframe src="/frame?mode=docs&id=' + id + '"></iframe>';
        if (location.search) add('<a href="/frame?id=' + id + '" target="_blank" title="Open alone"></a>'); };
      show(); ${script}`,
    ),
    '/frame': ({ url }) => article(`Topic ${url!.split('id=')[1]}`),
  };
}

test.each([
  [
    'closed branches',
    app(
      ['a', 'b'].map((id) => `<div><button aria-expanded="false" id="${id}">Group ${id}</button></div>`).join(''),
      `document.querySelector('nav').onclick = ({ target }) => { const { id } = target; target.ariaExpanded = 'true';
        add(id === 'b' ? '<a href="?path=/docs/b">B</a><div><button aria-expanded="false" id="c">Deeper</button></div>'
          : '<a href="?path=/docs/' + id + '">Docs</a>', target.parentNode); }`,
    ),
  ],
  [
    'buttons',
    app(
      ['a', 'b', 'c', 'Abmelden'].map((id) => `<button>${id}</button>`).join(''),
      `document.querySelector('nav').onclick = ({ target }) => {
        history.pushState(null, '', '?path=/docs/' + target.textContent); show(); }`,
    ),
  ],
])('exports each query route behind %s, with the content of its frame', async (_, routes) => {
  const site = await serveSite(routes);
  const result = await crawlSite(site.url());
  expect(result.exported).toEqual(['/', '/?path=/docs/a', '/?path=/docs/b', '/?path=/docs/c']);
  expect(result.text('/')).toContain('all about Topic start');
  for (const id of 'abc') expect(result.text(`/?path=/docs/${id}`)).toContain(`all about Topic ${id}.`);
});

test('presses no filter, pop-up menu or dialog on the way to more links', async () => {
  const closed = '<button aria-expanded="false">Farbe</button><button aria-expanded="false">Größe</button>';
  const page = await render(
    scripted(
      `<header><nav>${closed}</nav></header><aside class="filters">${closed}</aside><nav><form>${closed}</form></nav>
      <nav>${closed.replaceAll('<button', '<button aria-haspopup="menu"')}</nav>
      <main>${listOf(1)}<div role="dialog">${listOf(1)}<nav>${numbers(1)}</nav></div></main>`,
      `onclick = () => fetch('/pressed')`,
    ),
  );
  expect(page.site.hits('/pressed')).toBe(0);
});
