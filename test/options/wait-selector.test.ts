import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Page } from 'playwright';
import { parseOptions } from '../../src/options/parse.js';
import { renderOptions } from '../../src/options/schema.js';
import { findBrowser } from '../../src/render/find-browser.js';
import { launchBrowser, type RunningBrowser } from '../../src/render/launch.js';
import { sitemill } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { article, serveSite } from '../support/site.js';

let running: RunningBrowser;
let page: Page;
beforeAll(async () => {
  running = await launchBrowser({ executablePath: (await findBrowser(undefined, {}))! });
  page = await running.browser.newPage();
  await page.setContent('<main><p>Price</p></main>');
});
afterAll(() => running.stop());

const countInBrowser = (selector: string) => page.locator(`css=${selector}`).count();

test.each([
  'main > p.price, #total ~ *',
  '> body',
  '.md\\:flex #\\31 a .größe',
  `[data-id="1]"][lang|=en][title='a, b' i]`,
  'x-table:defined:not(:empty, [aria-busy=true]):state(ready)',
  'ul:has(> li:nth-child( 2n + 1 of .row)):POPOVER-OPEN',
  'p:-webkit-any(.a, .b) /* either */',
  'p:has-text("a) >> b"):visible',
  ":text('it\\'s'), :text-matches('^a', 'i')",
  ':nth-match(p:near(main, 50), 2)',
  'main >> p >> nth=0',
  "main >> text=it's here",
  'main >> //p[1]',
])('takes %s, as the browser does', async (waitFor) => {
  await countInBrowser(waitFor);
  expect(parseOptions(renderOptions, { waitFor })).toMatchObject({ waitFor });
});

test.each([
  ['', 'a part is missing'],
  ['main >', 'a part is missing'],
  ['p,', 'a part is missing'],
  ['main >> p:not()', 'a part is missing'],
  ['div[', 'a bracket is not closed'],
  ['p:not(.a', 'a bracket is not closed'],
  ['[title="a]', 'a quote is not closed'],
  ['[data-id=1]', 'an attribute must look like'],
  ['#123', 'cannot start with a digit'],
  ['p:frist-child', 'browsers have no :frist-child'],
  ['p:not(:first)', 'browsers have no :first'],
  ['p:contains("Price")', 'write :has-text()'],
  ['p:has-text(Price)', 'takes quoted text'],
  ['p:nth-child(first)', 'takes a place'],
  ['p::before', 'a pseudo-element'],
  ['text=Price', 'it must start as CSS'],
  ['//main/p', 'it must start as CSS'],
  ['.w-1/2', 'a sign is out of place'],
  ['[lang]p', 'a sign is out of place'],
])('refuses %j, as the browser does: %s', async (waitFor, cause) => {
  await expect(countInBrowser(waitFor)).rejects.toThrow();
  expect(() => parseOptions(renderOptions, { waitFor })).toThrow(cause);
});

test.each(['crawl', 'convert', 'debug'])('%s refuses an invalid selector before it writes', async (command) => {
  const site = await serveSite({ '/': article('Prices') });
  const out = join(scratchFolder(), 'out');
  const run = await sitemill([command, site.url(), '--out', out, '--wait-for', 'div[']);
  expect(run.code).toBe(2);
  expect(run.stderr).toContain('Wrong --wait-for: "div[" is not a selector: a bracket is not closed');
  expect(existsSync(out)).toBe(false);
});
