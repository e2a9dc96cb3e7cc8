import { chromium } from 'playwright';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../src/render/find-browser.js';
import { markdownOf } from '../convert/support.js';

test('a tagged table keeps its cells, though they touch and sit at different heights', async () => {
  const browser = await chromium.launch({ executablePath: await findBrowser() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.setContent(`<table cellspacing=0 cellpadding=1>
    <tr><th>Quay<th>use<th>ships
    <tr><td>North<td>bulk<br>and<br>containers<td>many
    <tr><td>East<td><td>none</table>`);
  expect(await markdownOf(await page.pdf({ tagged: true }))).toBe(
    '| Quay | use | ships |\n| --- | --- | --- |\n| North | bulk and containers | many |\n| East |  | none |',
  );
});
