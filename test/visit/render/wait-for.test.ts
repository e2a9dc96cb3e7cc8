import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sitemill } from '../../support/cli.js';
import { scratchFolder } from '../../support/folders.js';
import { article, serveSite } from '../../support/site.js';

const PAGE = `${article('Prices')}<script>document.title = 'Prices'</script>`;

test.each(['div[', 'p:frist-child', '#123', 'p:contains("Price")', 'text=Price'])(
  'a crawl refuses %s before it writes',
  async (selector) => {
    const site = await serveSite({ '/': PAGE });
    const out = join(scratchFolder(), 'out');
    const { code, stderr } = await sitemill(['crawl', site.url(), '--out', out, '--wait-for', selector]);
    expect(stderr).toContain(`Wrong --wait-for "${selector}"`);
    expect(code).toBe(2);
    expect(existsSync(out)).toBe(false);
  },
);

test.each(['crawl', 'convert', 'debug'])('%s refuses a wrong selector, then takes a right one', async (command) => {
  const site = await serveSite({ '/': PAGE });
  const start = [command, site.url(), '--out', join(scratchFolder(), 'out'), '--wait-for'];
  expect((await sitemill([...start, 'div['])).code).toBe(2);
  expect((await sitemill([...start, 'body >> h1:has-text("Prices"):visible'])).code).toBe(0);
});
