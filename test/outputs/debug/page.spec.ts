import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test, type Page } from '@playwright/test';
import { SHOP } from './shop.js';

const MAIN = join(import.meta.dirname, '../../../dist/cli/main.js');
const HOSTILE = `<title>&lt;/title&gt;&lt;script&gt;ran = 1&lt;/script&gt;</title><link rel="stylesheet" href="/style.css"><main><h1>Markup</h1>
  <p onmouseover="ran = 1" style="background:url(/a.png)">Write &lt;/pre&gt;&lt;img src=/b.png onerror="ran = 1"&gt; to show a picture.</p>
  <img src="/c.png" alt='"><img src=/d.png>' onerror="ran = 1"><a href="javascript:ran = 1">Run</a><iframe src="/prices"></iframe>
  <svg onload="ran = 1"><image href="/e.png"/></svg></main><script>ran = 1; console.error('<img src=/f.png>')</script>`;

/** Runs `debug` on one of our pages, and opens the result. Returns what the result itself requested. */
async function openDebugPage(page: Page, path: string) {
  const routes: typeof SHOP = { ...SHOP, '/hostile': { type: 'text/html', body: HOSTILE } };
  const server = createServer(({ url }, response) => {
    const route = routes[url!];
    response.writeHead(route ? 200 : 404, { 'content-type': route?.type ?? 'text/plain' }).end(route?.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`;
  const out = test.info().outputPath('debug');
  try {
    await promisify(execFile)(process.execPath, [MAIN, 'debug', url, '--out', out, '--rate', '0']);
  } finally {
    server.close().closeAllConnections();
  }
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(join(out, 'index.html')).href);
  return requests;
}

test('shows the screenshot, the marked original and the Markdown side by side', async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 900 });
  await openDebugPage(page, '/prices');
  await expect(page.locator('.facts')).toContainText(/needed: its scripts add \d+ words/);
  await expect(page.getByAltText('The page in the browser')).toHaveJSProperty('naturalWidth', 1280);
  await expect(page.locator('#markdown')).toContainText('| Spelt');
  await expect(page.getByRole('row', { name: /Dropped footer/ })).toContainText("--selector 'article, footer'");
  const menu = page.locator('#original [data-dropped=outside-landmarks]', { hasText: 'Recipes' });
  await expect(menu).toContainText('Recipes');
  await expect(page.locator('#original td:not([data-dropped] *)', { hasText: 'Spelt' })).toBeVisible();
  const tops = await page
    .locator('section')
    .evaluateAll((panes) => panes.map((pane) => pane.getBoundingClientRect().top));
  expect(tops).toEqual([tops[0], tops[0], tops[0]]);
  await page.screenshot({ path: test.info().outputPath('debug-page.png') });

  await page.getByLabel('dropped').uncheck();
  await expect(menu).toBeHidden();
});

test("runs none of the page's scripts, and loads nothing", async ({ page }) => {
  const requests = await openDebugPage(page, '/hostile');
  await expect(page.locator('#original')).toContainText('Write </pre><img src=/b.png onerror="ran = 1"> to show');
  await expect(page.locator('script, iframe, link, svg, [style], [onerror], [onmouseover], main a')).toHaveCount(0);
  await expect(page.locator('img')).toHaveCount(1);
  expect(await page.evaluate('window.ran')).toBeUndefined();
  expect(requests).toEqual([page.url()]);
});
