import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sitemill } from '../../support/cli.js';
import { crawlSite } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { article, serveSite } from '../../support/site.js';
import { fileBrowser } from './support.js';

const PAGE = `${article('Prices')}<script>document.title = 'Prices'</script>`;
const RIGHT = 'body >> h1:has-text("Prices"):visible';

const { render } = fileBrowser();

test.each(['div[', 'p:frist-child', '#123', 'p:contains("Price")', 'text=Price'])('refuses %s', async (waitFor) => {
  await expect(render(PAGE, { waitFor })).rejects.toMatchObject({
    kind: 'usage',
    message: expect.stringContaining(`Wrong --wait-for "${waitFor}"`),
  });
});

test('a crawl refuses a wrong selector before it writes, then takes a right one', async () => {
  const site = await serveSite({ '/': PAGE });
  const out = join(scratchFolder(), 'out');
  const { code, stderr } = await sitemill(['crawl', site.url(), '--out', out, '--wait-for', 'div[']);
  expect([code, existsSync(out)]).toEqual([2, false]);
  expect(stderr).toContain('Wrong --wait-for "div["');
  expect((await crawlSite(site.url(), { out, waitFor: RIGHT })).summary.result).toBe('done');
});

test.each(['convert', 'debug'])('%s refuses a wrong selector, then takes a right one', async (command) => {
  const site = await serveSite({ '/': PAGE });
  const start = [command, site.url(), '--out', join(scratchFolder(), 'out'), '--wait-for'];
  expect((await sitemill([...start, 'div['])).code).toBe(2);
  expect((await sitemill([...start, RIGHT])).code).toBe(0);
});
