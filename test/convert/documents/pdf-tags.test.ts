import { chromium } from 'playwright';
import { afterAll, expect, test } from 'vitest';
import { findBrowser } from '../../../src/visit/render/find-browser.js';
import { markdownOf } from '../support.js';

const browser = await chromium.launch({ executablePath: await findBrowser() });
afterAll(() => browser.close());

async function printed(html: string) {
  const page = await browser.newPage();
  await page.setContent(html);
  return page.pdf({ tagged: true });
}

test('a tagged list keeps its items, though its bullets are shapes', async () => {
  const file = await printed(`<p>Bring these:</p><ul><li>a coat<ul><li>with a hood</ul><li><code>map.pdf</code></ul>
    <ol><li>Moor<li>Pay</ol>`);
  expect(await markdownOf(file)).toBe('Bring these:\n\n- a coat\n  - with a hood\n- map.pdf\n\n1. Moor\n2. Pay');
});

test('a tagged table keeps its cells, though they touch and sit at different heights', async () => {
  const file = await printed(`<table cellspacing=0 cellpadding=1>
    <tr><th>Quay<th>use<th>ships
    <tr><td>North<td>bulk<br>and<br>containers<td>many
    <tr><td>East<td><td>none</table>`);
  expect(await markdownOf(file)).toBe(
    '| Quay | use | ships |\n| --- | --- | --- |\n| North | bulk and containers | many |\n| East |  | none |',
  );
});

test('a page that reads from right to left keeps the order of its words and columns', async () => {
  const file =
    await printed(`<body dir=rtl style="font-family: 'DejaVu Sans'"><p>הנמל <b>נוסד</b> בשנת 1820 על ידי <i>דייגים</i> מן הצפון.</p>
    <table cellpadding=9><tr><th>רציף<th>אוניות<tr><td>צפון<td>רבות<tr><td>מזרח<td>אין</table>`);
  expect(await markdownOf(file)).toBe(
    'הנמל נוסד בשנת 1820 על ידי דייגים מן הצפון.\n\n| רציף | אוניות |\n| --- | --- |\n| צפון | רבות |\n| מזרח | אין |',
  );
});
