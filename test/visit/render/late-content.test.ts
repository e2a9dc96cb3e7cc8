import { expect, test } from 'vitest';
import { after, fileBrowser, numbered, scripted } from './support.js';

const { render } = fileBrowser();

const OPENING = 'Our mill has ground flour for the bakers of this valley since the old bridge was built.';
const PASSAGE = 'Spelt and rye are sold by the sack on weekdays, and by the pound at the market on Saturdays.';
const PAGE = `<main><p>${OPENING}</p><p id="slot">Soon</p></main>`;
const AS_SENT = `${OPENING} Soon`;
const TABLE = `add('<table><tr><td>Tea<td>4.50</table>')`;
const POP_UP = `add('<div style="position: fixed; inset: 0">Get ten percent off</div>')`;
const SLIDES = `let slide = 0; const turn = () => (slot.textContent = ['Fine flour', 'Coarse meal'][slide++ % 2]);`;

// The long timers of these pages are due after the deadline, so none can have run by being waited for.
const renderWith = (script: string, timeoutMs = 24_000) =>
  render({ '/': scripted(PAGE, script), '/data': after(200, PASSAGE) }, { timeoutMs });

test.concurrent.each([
  ['a timer', `setTimeout(() => ${TABLE}, 25000)`],
  ['a chain of timers', `await wait(25000); await wait(1000); await wait(1000); ${TABLE}`],
  ['a timer and a request', `await wait(25000); await fetch('/data'); await wait(500); ${TABLE}`],
  ['an interval that ends itself', `const id = setInterval(() => { clearInterval(id); ${TABLE} }, 25000)`],
  [
    'a timer that checks the clock',
    `const due = Date.now() + 24900; await wait(25000); if (Date.now() > due) ${TABLE}`,
  ],
  ['a timer that shows it', `${TABLE}; main.lastChild.hidden = true; await wait(25000); main.lastChild.hidden = false`],
  ['a timer that also opens a pop-up', `await wait(25000); ${TABLE}; ${POP_UP}`],
  ['a timer that also starts a carousel', `${SLIDES} await wait(25000); ${TABLE}; setInterval(turn, 1000)`],
  [
    'one timer among a pop-up, a time-out and one that throws',
    `setTimeout(() => ${POP_UP}, 25000); setTimeout(() => missing(), 25500); setTimeout(() => ${TABLE}, 26000);
    setTimeout(() => (main.innerHTML = 'Your session has expired'), 27000)`,
  ],
])('keeps a table that comes late by %s', async (_, script) => {
  const page = await renderWith(script);
  expect(page.text).toBe(`${AS_SENT} Tea 4.50`);
  expect(page.warnings).toEqual([]);
});

test.concurrent.each([
  ['takes the place of a label', `await wait(25000); slot.textContent = '${PASSAGE}'`],
  [
    'comes in a shadow root',
    `const root = slot.attachShadow({ mode: 'open' }); await wait(25000); root.innerHTML = '${PASSAGE}'`,
  ],
  [
    'follows a notice',
    `await wait(25000); slot.textContent = 'Loading…'; await wait(2000); slot.textContent = '${PASSAGE}'`,
  ],
  [
    'is the first answer of a poll',
    `setInterval(async () => (slot.textContent = await (await fetch('/data')).text()), 14000)`,
  ],
])('keeps a late passage that %s', async (_, script) => {
  const page = await renderWith(script);
  expect(page.text).toBe(`${OPENING} ${PASSAGE}`);
  expect(page.warnings).toEqual([]);
});

test.concurrent('keeps a figure that a timer only updates', async () => {
  const page = await renderWith(`slot.textContent = '9 online'; await wait(25000); slot.textContent = '837 online'`);
  expect(page.text).toBe(`${OPENING} 9 online`);
});

test.concurrent('keeps short values that take the place of many notices', async () => {
  const page = await renderWith(
    `await wait(25000); add('<p>Loading…</p>'.repeat(8)); await wait(1000);
    for (const cell of [...main.children].slice(2)) cell.textContent = '4'`,
  );
  expect(page.text).toBe(AS_SENT + ' 4'.repeat(8));
});

test.concurrent('writes nothing twice when each timer draws the whole page anew', async () => {
  const page = await renderWith(
    `const sent = main.innerHTML; const draw = (more) => (main.innerHTML = sent + more);
    setTimeout(() => draw('<p class="toast">Hello</p>'), 25000); setTimeout(() => draw('<p>${PASSAGE}</p>'), 26000)`,
  );
  expect(page.text).toBe(`${AS_SENT} ${PASSAGE}`);
});

test.concurrent('presses a late "load more" whose batches are late too', async () => {
  const page = await renderWith(
    `await wait(25000); add('<ul><li>Item 1</ul><button id="more">Load more</button>'); let count = 1;
    more.onclick = async () => { await wait(25000); add('<li>Item ' + ++count, more.previousSibling); more.replaceWith(count < 3 ? copy() : ''); };
    const copy = () => Object.assign(more.cloneNode(true), { onclick: more.onclick });`,
  );
  expect(page.texts('li')).toEqual(numbered('Item', 3));
  expect(page.losses).toEqual([]);
});

test.concurrent.each([
  ['a session that ends', `await wait(25000); main.innerHTML = '<h1>Goodbye</h1>'`],
  ['a warning about the session', `await wait(25000); add('<p>Your session will expire in two minutes.</p>')`],
  ['an alert', `await wait(25000); add('<p role="alert">Die Verbindung ist langsam.</p>')`],
  ['a redirect', `await wait(25000); add('<p>Off we go</p>'); location.href = '/next'`],
  ['a reload', `await wait(25000); location.reload()`],
  ['a router', `await wait(25000); history.pushState(0, '', '/next'); add('<p>${PASSAGE}</p>')`],
  ['a pop-up', `await wait(25000); ${POP_UP}`],
  ['a dialog', `await wait(25000); add('<dialog>${PASSAGE}</dialog>'); main.lastChild.showModal()`],
  ['a message that goes again', `await wait(25000); add('<p>Welcome</p>'); await wait(2000); main.lastChild.remove()`],
  ['a time-out that nobody cleared', `await wait(25000); add('<p>Failed to load the comments.</p>')`],
  ['an error in place of a label', `await wait(25000); slot.textContent = 'Error: no answer from the server'`],
  ['a gate', `await wait(25000); add('<p>Create a free account to continue reading.</p>')`],
  ['a status message', `await wait(25000); add('<p role="status">Anna has just bought rye</p>')`],
  ['one label for another', `await wait(25000); slot.textContent = 'Later'`],
  ['a removal', `await wait(25000); slot.remove()`],
  ['a carousel on an interval', `${SLIDES} setInterval(turn, 25000)`],
  ['a carousel on a chain', `${SLIDES} for (;;) { await wait(25000); turn(); }`],
  ['a carousel that fades', `${SLIDES} setInterval(() => setTimeout(turn, 400), 25000)`],
  ['a carousel that turns once', `${SLIDES} slot.className = 'carousel'; setTimeout(turn, 25000)`],
  ['a poll', `for (;;) { await wait(25000); await fetch('/data'); slot.textContent = 'Checked ' + Date.now(); }`],
  ['a timer that was cleared', `clearTimeout(setTimeout(() => ${TABLE}, 25000))`],
])('keeps the text as it was under %s', async (_, script) => {
  const page = await renderWith(script);
  expect(page.text).toBe(AS_SENT);
  expect(page.warnings).toEqual([]);
  expect(page.site.hits('/next')).toBe(0);
});

test.concurrent.each([
  ['goes back', `await wait(25000); history.back()`],
  ['writes a new document', `await wait(25000); document.write('Gone')`],
  ['never returns', `await wait(25000); for (;;);`],
])('keeps a page whose timer %s', async (_, script) => {
  const page = await renderWith(script, 10_000);
  expect(page.text).toBe(AS_SENT);
  expect(page.losses).toEqual([]);
});

test.concurrent('ends no session on the server', async () => {
  const page = await renderWith(
    `setTimeout(() => fetch('/end'), 900000); setTimeout(() => fetch('/session/expire'), 26000);
    setTimeout(() => fetch('/end', { method: 'POST' }), 25000)`,
  );
  expect([page.site.hits('/end'), page.site.hits('/session/expire')]).toEqual([0, 0]);
  expect(page.warnings).toMatchObject([
    { message: 'A timer makes a request that might change data, and was not sent: POST /end', partial: false },
  ]);
});

test.concurrent.each([
  ['replaces the content', `await wait(25000); main.textContent = '${PASSAGE}'`],
  [
    'puts a longer plea in its place',
    `await wait(25000); main.firstChild.remove(); add('<p>${'Members get every story. '.repeat(12)}</p>')`,
  ],
  [
    'removes it, and then adds a line',
    `await wait(25000); main.firstChild.remove(); await wait(400); add('<p>For members only</p>')`,
  ],
  [
    'removes it, and another draws the page anew',
    `setTimeout(() => (main.innerHTML = slot.outerHTML), 25000); setTimeout(() => (main.innerHTML += '<p>Tea</p>'), 26000)`,
  ],
  ['adds to it without end', `setInterval(() => add('<p>${PASSAGE}</p>'), 25000)`],
])('says so when a timer %s', async (_, script) => {
  const page = await renderWith(script);
  expect(page.text).toBe(AS_SENT);
  expect(page.warnings).toMatchObject([
    { message: 'A timer changes the content later; the page was kept as it first stood', partial: false },
  ]);
});
