import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test, type Page } from '@playwright/test';
import { quality, writeExport, type Row } from '../export/support.js';

const MAIN = join(import.meta.dirname, '../../../dist/cli/main.js');

async function open(page: Page, rows: Row[]) {
  const root = writeExport(test.info().outputPath('export'), rows);
  execFileSync(process.execPath, [MAIN, 'report', root]);
  const noise: string[] = [];
  page.on('console', (message) => noise.push(message.text()));
  page.on('pageerror', ({ message }) => noise.push(message));
  page.on('request', (request) => request.isNavigationRequest() || noise.push(request.url()));
  await page.goto(pathToFileURL(join(root, 'report.html')).href);
  return { noise, names: page.locator('#rows .name') };
}

const urls = (...paths: string[]) => paths.map((path) => `https://site.test/${path}`);

test('charts the grades, and sorts and filters the table, with no other file', async ({ page }) => {
  const { noise, names } = await open(page, [
    { url: '/a', body: 'a' },
    { url: '/b', body: 'b', quality: quality({ grade: 'B', recall: 0.4, missing: ['the price table'] }) },
    { url: '/c', body: 'c', quality: quality({ grade: 'C', recall: 0.9 }) },
    { url: '/d', body: 'd' },
    { url: '/e', status: 'broken', reason: 'not-found', detail: 'HTTP 404' },
  ]);
  const widths = await page
    .locator('.chart rect')
    .evaluateAll((bars) => bars.map((bar) => bar.getBoundingClientRect().width));
  expect(widths[0] / widths[1]).toBeCloseTo(2, 1);
  await expect(names).toHaveText(urls('c', 'b', 'a', 'd', 'e'));
  await page.getByRole('button', { name: 'Recall' }).click();
  await expect(names).toHaveText(urls('b', 'c', 'a', 'd', 'e'));
  await page.getByRole('button', { name: 'Recall' }).click();
  await expect(names).toHaveText(urls('a', 'd', 'c', 'b', 'e'));
  await page.getByRole('button', { name: 'trust it' }).click();
  await expect(names).toHaveText(urls('a', 'd'));
  await page.getByLabel('grade').selectOption('');
  await page.getByLabel('Filter').fill('PRICE table');
  await expect(names).toHaveText(urls('b'));
  await page.getByLabel('status').selectOption('broken');
  await expect(page.locator('#range')).toHaveText('Nothing matches');
  expect(noise).toEqual([]);
});

test('titles and URLs stay text', async ({ page }) => {
  const title = '</script></title><!--<script><img src=x onerror=console.log(1)>';
  const { noise, names } = await open(page, [
    { url: '/', title, body: 'a' },
    { url: 'javascript:console.log(2)', title, file: '../outside.md' },
  ]);
  await expect(page.locator('h1, .title')).toHaveText([title, title, title]);
  await expect(names.last()).toHaveText('javascript:console.log(2)');
  await expect(page.locator('img, #rows tr:last-child a')).toHaveCount(0);
  expect(noise).toEqual([]);
});

test('100,000 pages are shown a hundred at a time', async ({ page }) => {
  test.slow();
  const rows = Array.from({ length: 100_000 }, (_, index) => ({
    url: `/p${index}`,
    file: `pages/${index}.md`,
    quality: quality(),
  }));
  const { names } = await open(page, rows);
  await expect(names).toHaveCount(100);
  await page.getByRole('button', { name: 'Next' }).click();
  await expect(page.locator('#range')).toHaveText('101–200 of 100,000');
  await page.getByLabel('Filter').fill('p99999');
  await expect(names).toHaveText(urls('p99999'));
});
