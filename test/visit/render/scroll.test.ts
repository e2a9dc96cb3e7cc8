import { expect, test } from 'vitest';
import { after, fileBrowser, numbered, scripted } from './support.js';

const { render } = fileBrowser();

const feed = (batches: number, itemHeight: number, trigger: string, delay: string) =>
  scripted(
    `<style>li{height:${itemHeight}px}</style><main><ul></ul><div id="end" style="height:1px"></div></main>`,
    `let count = 0, busy = false;
    const batch = () => { for (let i = 0; i < 10; i++) add('<li>Item ' + ++count, main.firstChild); };
    const more = async () => { if (busy || count >= ${batches} * 10) return; busy = true; await ${delay}; batch(); busy = false; };
    const atEnd = () => innerHeight + scrollY >= document.body.offsetHeight - 20 && more();
    batch(); ${trigger}`,
  );
const ON_SCROLL = `addEventListener('scroll', atEnd)`;
const DEBOUNCED = `let timer; onscroll = () => { clearTimeout(timer); timer = setTimeout(atEnd, 150); }`;
const OBSERVED = `new IntersectionObserver(([entry]) => entry.isIntersecting && more()).observe(end)`;

test.concurrent.each([
  ['a scroll handler and a request', 200, ON_SCROLL, `fetch('/batch')`],
  ['a debounced handler', 200, DEBOUNCED, 'wait(1500)'],
  ['an observer and a timer', 200, OBSERVED, 'wait(1500)'],
  ['a scroll handler, on a page that fits the screen', 10, ON_SCROLL, 'wait(100)'],
  ['an observer, on a page that fits the screen', 10, OBSERVED, 'wait(100)'],
])('gets three batches that load by %s', async (_, height, trigger, delay) => {
  const page = await render({ '/': feed(3, height, trigger, delay), '/batch': after(1500, 'ok') });
  expect(page.texts('li')).toEqual(numbered('Item', 30));
  expect(page.warnings).toEqual([]);
});

test.concurrent('stops an endless feed at a cap, marked partial', async () => {
  const page = await render(feed(Infinity, 200, OBSERVED, 'wait(1)'));
  expect(page.texts('li').slice(0, 500)).toEqual(numbered('Item', 500));
  expect(page.losses).toEqual(['An endless list was cut after 50 batches']);
});

test.concurrent('shows each lazy section of a long page', async () => {
  const page = await render(
    scripted(
      `<main>${'<section style="height:50px;margin-bottom:3000px"></section>'.repeat(6)}</main>`,
      `[...main.children].forEach((section, index) => new IntersectionObserver(async ([entry]) => {
        if (entry.isIntersecting) { await wait(200); section.textContent = 'Part ' + (index + 1); } }).observe(section));`,
    ),
  );
  expect(page.texts('section')).toEqual(numbered('Part', 6));
});

const BOX =
  '<main><h1>Stock</h1><div id="box" style="height:420px;overflow:auto"><div id="list" style="height:3600px;position:relative"></div></div><p>End</p></main>';
const ROW = `(index) => '<p class="row" style="margin:0;height:30px;position:absolute;top:' + index * 30 + 'px">' + label(index) + '</p>'`;
const REDRAWN = `list.innerHTML = rows.map(${ROW}).join('')`;
const REUSED = `if (!list.firstChild) ${REDRAWN};
  for (const index of rows) { const row = list.children[index % 15]; row.style.top = index * 30 + 'px'; row.firstChild.data = label(index); }`;
const TABLE = `list.innerHTML = '<table style="position:absolute;border-spacing:0;top:' + rows[0] * 30 + 'px">' +
  rows.map((index) => '<tr style="height:30px"><td class="row">' + label(index)).join('') + '</table>'`;
const recycling = (
  draw: string,
  { label = `'Row ' + (index + 1)`, body = BOX, target = 'box', top = 'box.scrollTop', size = 15 } = {},
) =>
  scripted(
    body,
    `const label = (index) => ${label};
    const draw = async () => { const first = Math.min(Math.floor(${top} / 30), ${120 - size});
      const rows = Array.from({ length: ${size} }, (_, offset) => first + offset); ${draw} };
    ${target}.addEventListener('scroll', draw); draw();`,
  );

test.concurrent.each([
  ['are redrawn', recycling(REDRAWN)],
  ['are reused', recycling(REUSED)],
  ['are a table', recycling(TABLE)],
  ['come late', recycling(`await wait(80); ${REDRAWN}`)],
  [
    'follow the window',
    recycling(REDRAWN, {
      body: '<main><h1>Stock</h1><div id="list" style="height:3600px;position:relative"></div><p>End</p></main>',
      target: 'window',
      top: 'scrollY',
      size: 40,
    }),
  ],
  [
    'fill only part of the window',
    recycling(REDRAWN, {
      body: '<main><h1>Stock</h1><div id="list" style="height:4600px;position:relative"></div><p>End</p></main>',
      target: 'window',
      top: 'scrollY',
    }),
  ],
])('collects 120 rows that %s, once and in order', async (_, html) => {
  const page = await render(html);
  expect(page.text).toBe(`Stock ${numbered('Row', 120).join(' ')} End`);
  expect(page.warnings).toEqual([]);
});

test.concurrent('keeps recycled rows that read alike', async () => {
  const page = await render(recycling(REDRAWN, { label: `index % 2 ? 'No' : 'Yes'` }));
  expect(page.texts('.row').join(' ')).toBe('Yes No '.repeat(60).trim());
});

test.concurrent('marks partial a list that recycles in a way it cannot follow', async () => {
  const page = await render(recycling(`list.innerHTML = rows.map((index) => label(index)).join('<br>')`));
  expect(page.losses).toEqual(['Text left the page as it was scrolled']);
});

test.concurrent.each([
  ['keeps only the columns in view', 5000, ['A grid shows only 2 of its 30 columns at a time']],
  ['hides columns by choice', 100, []],
])('says what is missing from a grid that %s', async (_, width, losses) => {
  const cells =
    '<span role="gridcell" aria-colindex="1">Rye</span> <span role="gridcell" aria-colindex="2">4.50</span>';
  const grid = `<div role="grid" aria-colcount="30" style="overflow:auto"><div role="row" style="width:${width}px">${cells}</div></div>`;
  expect((await render(scripted('<main></main>', `add('${grid}')`))).losses).toEqual(losses);
});
