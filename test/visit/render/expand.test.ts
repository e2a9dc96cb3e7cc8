import { expect, test } from 'vitest';
import { isPlainRead } from '../../../src/visit/render/reads.js';
import { after, fileBrowser, numbered, scripted } from './support.js';

const { render } = fileBrowser();

const loadMore = (request: string, batches = 3) =>
  scripted(
    '<main><ul></ul><button id="more">Load more</button></main>',
    `let count = 0;
    const batch = () => { for (let i = 0; i < 2; i++) add('<li>Item ' + ++count, main.firstChild); if (count >= ${batches} * 2) more.remove(); };
    more.onclick = async () => { await ${request}; batch(); }; batch();`,
  );
const post = (path: string, body: unknown) =>
  `fetch('${path}', { method: 'POST', body: ${JSON.stringify(JSON.stringify(body))} })`;

test.each([
  ['GET', `fetch('/api')`],
  ['a GraphQL query', post('/api', { query: 'query { items }' })],
])('presses "load more" to the end, by %s', async (_, request) => {
  const page = await render({ '/': loadMore(request), '/api': after(200, 'ok') });
  expect(page.texts('li')).toEqual(numbered('Item', 6));
  expect(page.warnings).toEqual([]);
});

test('blocks a write that a press makes, and says what is missing', async () => {
  const page = await render({ '/': loadMore(post('/api', { query: 'mutation { advance }' })), '/api': 'ok' });
  expect(page.site.hits('/api')).toBe(0);
  expect(page.losses).toEqual(['More content needs a request that might change data, and was not sent: POST /api']);
});

test('stops an endless "load more" at a cap, marked partial', async () => {
  const page = await render(loadMore('0', Infinity));
  expect(page.texts('li')).toEqual(numbered('Item', 102));
  expect(page.losses).toEqual(['A list was cut after 50 presses of "load more"']);
});

test('presses nothing that submits, consents, navigates or acts', async () => {
  const page = await render({
    '/': scripted(
      `<nav><button aria-expanded="false">Menu</button></nav>
      <main><form action="/sent"><button>Show more</button></form><a href="/next">Load more</a>
      <button aria-expanded="false">Delete account</button><button aria-expanded="false" aria-haspopup="menu">Options</button>
      <button>Buy now</button><button aria-expanded="false">Mark all as read</button>
      <button class="show-more">Delete all of my saved items</button><button aria-expanded="false">Details</button></main>
      <div class="cookie-banner"><button>Accept all</button><button aria-expanded="false">Show more</button></div>`,
      `addEventListener('click', (event) => fetch('/pressed/' + event.target.textContent))`,
    ),
  });
  expect(page.site.requests.map(({ path }) => path).filter((path) => path !== '/favicon.ico')).toEqual([
    '/',
    '/pressed/Details',
  ]);
});

const accordion = (onPress: string) =>
  scripted(
    `<main>${[1, 2, 3].map((n) => `<section><h3><button aria-expanded="false">Question ${n}</button></h3></section>`).join('')}</main>`,
    `const set = (button, open) => { button.ariaExpanded = open; button.parentNode.nextSibling?.remove();
      if (open) add('<div>' + button.textContent.replace('Question', 'Answer') + '</div>', button.closest('section')); };
    const buttons = main.querySelectorAll('button'); set(buttons[0], true);
    main.onclick = ({ target }) => { ${onPress} };`,
  );

test.each([
  ['each for itself', `set(target, target.ariaExpanded === 'false')`],
  ['one at a time', 'for (const button of buttons) set(button, button === target)'],
])('opens sections that enter the page %s', async (_, onPress) => {
  const page = await render(accordion(onPress));
  expect(page.text).toBe('Question 1 Answer 1 Question 2 Answer 2 Question 3 Answer 3');
});

test('opens nested sections, and details that a script fills', async () => {
  const page = await render(
    scripted(
      '<main><details><summary>Notes</summary></details><button aria-expanded="false">Level 1</button></main>',
      `main.firstChild.ontoggle = async ({ target }) => { await wait(200); add('<p>Filled</p>', target); };
      let level = 1; main.onclick = ({ target }) => { target.ariaExpanded = true;
        add(++level < 4 ? '<button aria-expanded="false">Level ' + level + '</button>' : '<p>Core</p>'); };`,
    ),
  );
  expect(page.text).toBe('Notes Filled Level 1 Level 2 Level 3 Core');
});

/** Sections that open at once. `inside(name)` gives the names of those within one. */
const tree = (inside: string, onOpen = '') =>
  scripted(
    '<main></main>',
    `const inside = ${inside};
    const section = (name) => '<div><button aria-expanded="false">' + name + '</button></div>';
    main.onclick = ({ target: button }) => {
      const name = button.textContent;
      ${onOpen}
      button.ariaExpanded = true;
      add('<div><p>Inside ' + name + '</p>' + inside(name).map(section).join('') + '</div>', button.parentNode);
    };
    add(section('A'));`,
  );

test('keeps every section of an inner accordion that shows one at a time', async () => {
  const closeOthers = `for (const other of button.parentNode.parentNode.querySelectorAll(':scope > * > [aria-expanded=true]')) {
    other.ariaExpanded = false; other.nextSibling.remove(); }`;
  const page = await render(tree(`(name) => (name === 'A' ? ['B', 'C', 'D'] : [])`, closeOthers));
  expect(page.texts('p')).toEqual(['Inside A', 'Inside B', 'Inside C', 'Inside D']);
  expect(page.warnings).toEqual([]);
});

test('stops in an endless tree at a cap, marked partial', async () => {
  const page = await render(tree(`(name) => [name + 'A']`));
  expect(page.texts('p')).toHaveLength(15);
  expect(page.losses).toEqual(['Sections were left closed after 15 levels or 5000 presses']);
});

test('says what is missing when an inner section needs a write', async () => {
  const page = await render(tree(`() => ['B']`, `if (name === 'B') return ${post('/api', {})};`));
  expect(page.losses).toEqual(['More content needs a request that might change data, and was not sent: POST /api']);
});

test('ends the transition that a section waits for', async () => {
  const page = await render(
    scripted(
      '<main><button aria-expanded="false">Hours</button><p style="transition: margin 600s"></p></main>',
      `const [button, panel] = main.children;
      button.onclick = () => { button.ariaExpanded = true; panel.style.margin = '50px'; };
      panel.ontransitionend = () => (panel.textContent = 'Open daily');`,
    ),
  );
  expect(page.text).toBe('Hours Open daily');
});

test('reads tabs whose panels are made on demand, each under its label', async () => {
  const page = await render(
    scripted(
      `<main><div role="tablist"><button role="tab" aria-selected="true">npm</button><button role="tab" aria-selected="false">pnpm</button></div>
      <div role="tabpanel"><pre>npm add</pre></div></main>`,
      `main.onclick = ({ target }) => { for (const tab of target.parentNode.children) tab.ariaSelected = tab === target;
        main.lastChild.outerHTML = '<div role="tabpanel"><pre>' + target.textContent + ' add</pre></div>'; }`,
    ),
  );
  expect(page.texts('strong, pre')).toEqual(['npm', 'npm add', 'pnpm', 'pnpm add']);
});

const tabBar = `<div role="tablist"><button role="tab" aria-selected="true">A</button><button role="tab" aria-selected="false">B</button></div>`;
const onTab = (show: string) =>
  `main.onclick = ({ target }) => { if (target.role !== 'tab') return;
    for (const tab of target.parentNode.children) tab.ariaSelected = tab === target; ${show} };`;

test.each([
  ['has no role', '<div id="panel">First</div>', `panel.textContent = 'Second'`],
  [
    'holds a notice until it is shown',
    '<div role="tabpanel" id="one">First</div><div role="tabpanel" id="two" hidden>Loading…</div>',
    `one.hidden = true; two.hidden = false; two.textContent = 'Second'`,
  ],
])('reads a tab whose panel %s', async (_, panels, show) => {
  const page = await render(scripted(`<main>${tabBar}${panels}</main>`, onTab(show)));
  expect(page.text).toBe('A First B Second');
});

test('does not repeat what follows tabs that switch something else', async () => {
  const page = await render(scripted(`<main>${tabBar}<p>Story</p></main>`, onTab('')));
  expect(page.text).toBe('A B Story');
});

test('opens a section that holds only a notice', async () => {
  const page = await render(
    scripted(
      '<main><button aria-expanded="false" aria-controls="answer">Fees</button><div id="answer" hidden>Loading…</div></main>',
      `main.onclick = ({ target }) => { target.ariaExpanded = true; answer.hidden = false; answer.textContent = 'Five pounds'; }`,
    ),
  );
  expect(page.text).toBe('Fees Five pounds');
});

test('presses a "more" button that counts what is left', async () => {
  const page = await render(loadMore('0').replace('Load more', 'Show 2 more reviews (4 left)'));
  expect(page.texts('li')).toEqual(numbered('Item', 6));
});

test('presses text that only its cursor shows to be a button', async () => {
  const page = await render(
    scripted(
      '<main><p>The story <span id="more" style="cursor:pointer">Read more</span></p></main>',
      `more.onclick = () => more.replaceWith('and the whole of its ending')`,
    ),
  );
  expect(page.text).toBe('The story and the whole of its ending');
});

const table = '<table><tr><td>Tea</table>';
test.each([
  ['<form method="post"><button>Load more</button></form>', 'Load more'],
  [`${table}<div class="pagination"><button>Next</button></div>`, 'Next'],
  [`${table}<div class="pagination"><button disabled>Next</button></div>`, undefined],
  [`${table}<div class="pagination"><a href="?page=2">Next</a></div>`, undefined],
  ['<p>Step one</p><div class="pagination"><button>Next</button></div>', undefined],
])('says whether content lies behind %s', async (body, label) => {
  const page = await render(scripted(`<main>${body}</main>`, ''));
  expect(page.losses).toEqual(label ? [`More content lies behind "${label}", which is not safe to press`] : []);
});

test('keeps the page when a press tries to leave it', async () => {
  const page = await render(
    scripted('<main>Story <button>Read more</button></main>', `main.onclick = () => location.assign('/away')`),
  );
  expect(page.text).toBe('Story Read more');
  expect(page.site.hits('/away')).toBe(0);
});

test('keeps the first view when a press replaces it', async () => {
  const page = await render(
    scripted(
      '<main>The story that this page was made to tell. <button>View all</button></main>',
      `main.onclick = () => { history.pushState(null, '', '/archive'); main.textContent = 'Archive'; }`,
    ),
  );
  expect(page.text).toContain('The story');
  expect(page.$('a').attr('href')).toBe(page.site.url('/archive'));
  expect(page.losses).toEqual([expect.stringContaining('A control replaced the content')]);
});

test.each([
  ['GET', '/items?page=2', '', true],
  ['GET', '/logout', '', false],
  ['GET', '/user/auto-logout', '', false],
  ['GET', '/autologout_ajax_logout', '', false],
  ['GET', '/index.php?logout=1', '', false],
  ['GET', '/auth?action=signOut', '', false],
  ['GET', '/index.php?task=user.logout&id=1', '', false],
  ['GET', '/docs/single-logout.md', '', true],
  ['GET', '/search?q=logout', '', true],
  ['GET', '/item?action=delete', '', false],
  ['POST', '/1/indexes/docs/query', '{}', true],
  ['POST', '/admin-ajax.php', 'action=load_more_posts&page=2', true],
  ['POST', '/graphql', '[{"query":"{ a }"},{"query":"query B { b }"}]', true],
  ['POST', '/query', '{"query":"query A { a } mutation B { b }"}', false],
  ['POST', '/orders/list', '{"page":2}', true],
  ['POST', '/shopping/list', '{"item":"milk"}', false],
  ['POST', '/cart', 'null', false],
  ['DELETE', '/search', '', false],
])('%s %s %s is a plain read: %s', (method, path, postData, expected) => {
  expect(isPlainRead({ method, url: `https://example.com${path}`, postData })).toBe(expected);
});

test.each([
  ['a class', '<div id="control" class="collapsed" style="cursor:pointer">Responses</div>'],
  [
    'an arrow',
    '<button id="control"><svg style="transform:rotate(-90deg);transition:transform .2s"></svg>Responses</button>',
  ],
])('opens a section that only %s marks as closed', async (_, control) => {
  const page = await render(
    scripted(`<main>${control}</main>`, `control.onclick = () => { control.className = ''; add('<p>200 OK</p>'); }`),
  );
  expect(page.text).toBe('Responses 200 OK');
});
