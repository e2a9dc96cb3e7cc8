import { expect, test } from 'vitest';
import { after, fileBrowser, scripted } from './support.js';

const { render } = fileBrowser();

const LONG_TEXT = '<p>A paragraph that the server wrote.</p>'.repeat(80);
const POLL = `(async () => { for (;;) { await fetch('/poll?at=' + Date.now()); await wait(200); } })();`;

test.concurrent.each([
  ['a timer', 'await wait(2000)'],
  ['a request', `await fetch('/slow')`],
  ['a long timer', 'await wait(6000)'],
])('waits for a placeholder filled by %s while another request polls', async (_, delay) => {
  const page = await render({
    '/': scripted('<main>Loading…</main>', `${POLL} ${delay}; main.textContent = 'The real text';`),
    '/slow': after(2000, 'ok'),
    '/poll': 'ok',
  });
  expect(page.text).toBe('The real text');
  expect(page.warnings).toEqual([]);
});

test.concurrent('gives up on a request that never ends, and names it', async () => {
  const page = await render({
    '/': scripted('<main>Loading…</main>', `fetch('/hang?token=1'); await wait(500); main.textContent = 'Done';`),
    '/hang': () => undefined,
  });
  expect(page.text).toBe('Done');
  expect(page.warnings).toEqual([
    { message: `A request was still unanswered: ${page.site.url('/hang')}`, partial: false },
  ]);
});

test.concurrent.each([
  ['a request', `await fetch('/slow')`],
  ['a timer', 'await wait(1500)'],
  ['a chain of both', `await fetch('/slow'); await wait(300); await import('/module.js')`],
])('waits for a table that %s brings to a full page', async (_, delay) => {
  const page = await render({
    '/': scripted(`<main>${LONG_TEXT}</main>`, `${delay}; add('<table><tr><td>Tea<td>4.50</table>')`),
    '/slow': after(1000, 'ok'),
    '/module.js': after(500, { headers: { 'content-type': 'text/javascript' }, body: '' }),
  });
  expect(page.texts('td')).toEqual(['Tea', '4.50']);
});

test.concurrent('does not take a clock for content that is still coming', async () => {
  const page = await render(
    scripted(
      '<main>Open daily <time></time></main>',
      `setInterval(() => (main.lastChild.textContent = Date.now()), 50)`,
    ),
  );
  expect(page.text).toMatch(/^Open daily \d+$/);
  expect(page.warnings).toEqual([]);
});

test.concurrent('keeps what a feed has shown when the time runs out, marked partial', async () => {
  const page = await render(scripted('<main></main>', `setInterval(() => add('<p>News</p>'), 50)`), {
    timeoutMs: 8000,
  });
  expect(page.text).toContain('News News');
  expect(page.losses).toEqual(['The page was still loading or changing when its time ran out']);
});

test.concurrent('says so when a placeholder stays', async () => {
  const page = await render(scripted('<main><h1>Prices</h1><p>Loading prices...</p></main>', ''));
  expect(page.losses).toEqual(['The page still says "Loading prices..."']);
});

test.concurrent('waits for the given selector, inside shadow roots too', async () => {
  const late = `await wait(4000); add('<div></div>'); main.lastChild.attachShadow({ mode: 'open' }).innerHTML = '<b>Late</b>'`;
  const page = await render(scripted('<main>Early</main>', late), { waitFor: 'b' });
  expect(page.text).toBe('Early Late');
});

test.concurrent('keeps a page on which the given selector never matches, marked partial', async () => {
  const page = await render('<main>Early</main>', { waitFor: '#absent', timeoutMs: 6000 });
  expect(page.text).toBe('Early');
  expect(page.losses).toContain('Nothing matched --wait-for #absent');
});

test.concurrent.each([
  ['a read', `await fetch('/data?token=1')`, true],
  ['a frame', `add('<iframe src="/data"></iframe>')`, true],
  ['a read that then succeeds', `await fetch('/data'); await fetch('/data')`, false],
  ['a read beside one that succeeds', `await fetch('/data'); await fetch('/')`, false],
  [
    'the read of a press',
    `await fetch('/'); add('<button>Load more</button>'); main.onclick = () => fetch('/data')`,
    true,
  ],
  ['a report', `await fetch('/data', { method: 'POST' })`, false],
])('says whether content is missing when the server fails %s', async (_, script, isLoss) => {
  let hits = 0;
  const page = await render({
    '/': scripted('<main>Prices</main>', script),
    '/data': () => (hits++ === 0 ? { status: 503 } : 'ok'),
  });
  const loss = `A request for the page's content failed: ${page.site.url('/data')} (HTTP 503)`;
  expect(page.losses).toEqual(isLoss ? [loss] : []);
});

test.concurrent('lists the scripts and data that did not come', async () => {
  const page = await render(
    scripted('<main>Prices</main><script src="/app.js"></script>', `await fetch('/me?token=1')`),
  );
  expect(page.failedRequests).toEqual([page.site.url('/app.js'), page.site.url('/me')]);
  expect(page.warnings).toEqual([]);
});
