import { expect, test } from 'vitest';
import { serveSite } from '../../support/site.js';
import { fileBrowser, pageOf, requestFor, scripted, startRenderer } from './support.js';

const { render } = fileBrowser();

const hashes = (links: string[]) => links.map((link) => new URL(link).hash);
const APP = scripted(
  `<nav><a href="#/one">One</a><a href="#/two">Two</a><a href="#top">Top</a></nav><main></main>`,
  `const show = () => { const [, view = 'home', part] = location.hash.split('/');
    if (main.title !== view) main.innerHTML = '<h1>View ' + view + '</h1><p><a href="#/' + view + '/a">Part A</a><a href="#/' + view + '/b">Part B</a></p>';
    main.title = view; if (part === 'b') add('<p>Opened</p>'); };
  onhashchange = show; show();`,
);

test('tells routes from links that scroll to a part of the view', async () => {
  const page = await render(APP, { path: '/#/one' });
  expect(page.texts('h1')).toEqual(['View one']);
  expect(hashes(page.sameViewLinks)).toEqual(['#/one/a']);
});

test('includes what deep links open, when they take nothing away', async () => {
  const page = await render(
    scripted(
      '<main><h2><a href="#/pets/list">List</a></h2><h2><a href="#/pets/add">Add</a></h2></main>',
      `onhashchange = () => main.querySelector('[href="' + location.hash + '"]').parentNode.after('About ' + location.hash.slice(7))`,
    ),
  );
  expect(hashes(page.sameViewLinks)).toEqual(['#/pets/list', '#/pets/add']);
  expect(page.text).toBe('List About list Add About add');
});

test('takes links that swap a detail pane for routes', async () => {
  const page = await render(
    scripted(
      '<nav><a href="#/1">First</a><a href="#/2">Second</a></nav><main>\u200b</main>',
      `onhashchange = () => (main.textContent = 'Detail ' + location.hash)`,
    ),
  );
  expect(page.sameViewLinks).toEqual([]);
  expect(page.text).not.toContain('Detail');
});

test('with no router, takes a link for an anchor only when an element is named after it', async () => {
  const page = await render(
    scripted(
      '<main><div id="operations-pets-list"><a href="#/pets/list">List</a></div><a href="#/about">About</a></main>',
      '',
    ),
  );
  expect(hashes(page.sameViewLinks)).toEqual(['#/pets/list']);
});

test('starts each route afresh in a reused tab', async () => {
  const site = await serveSite({
    '/': scripted(
      '<main></main>',
      `const stored = (await indexedDB.databases()).length;
      main.textContent = [location.hash, window.seen, localStorage.a, sessionStorage.a, document.cookie, name, stored].join('|');
      window.seen = localStorage.a = sessionStorage.a = window.name = 'leak'; document.cookie = 'a=leak'; indexedDB.open('leak');
      onpagehide = () => (localStorage.a = 'late');`,
    ),
  });
  const renderer = startRenderer({ concurrency: 1 });
  for (const route of ['#/one', '#/two', '#/two']) {
    expect(pageOf(await renderer.render(await requestFor(site.url(`/${route}`)))).text).toBe(`${route}||||||0`);
  }
});

test('takes the deep links of opened sections for anchors, the one now in the address too', async () => {
  const page = await render(
    scripted(
      `<main>${['a', 'b'].map((name) => `<div><button aria-expanded="false"><a href="#/pets/${name}">Pet ${name}</a></button></div>`).join('')}</main>`,
      `onpopstate = () => {};
      main.onclick = ({ target }) => { target.ariaExpanded = true; target.after('Open'); history.pushState(0, '', target.firstChild.href); }`,
    ),
  );
  expect(hashes(page.sameViewLinks)).toEqual(['#/pets/a', '#/pets/b']);
});
