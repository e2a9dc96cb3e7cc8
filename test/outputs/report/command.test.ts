import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fateOf } from '../../../src/outputs/report/fate.js';
import { quality, writeExport } from '../export/support.js';
import { sitemill } from '../../support/cli.js';
import { crawlSite } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { article, redirect, serveSite } from '../../support/site.js';

async function crawled() {
  const site = await serveSite({
    '/': article('Home', ['/old', '/secret', '/bad', 'https://else.test/']),
    '/old': redirect('/new', 301),
    '/new': article('New'),
    '/bad': { status: 500 },
    '/robots.txt': 'User-agent: *\nDisallow: /secret',
  });
  const { out } = await crawlSite(site.url());
  rmSync(join(out, '.state'), { recursive: true });
  return { site, out };
}

test('summarises a copy of an export, and writes report.html', async () => {
  const { site, out } = await crawled();
  const { code, stdout } = await sitemill(['report', out]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Pages: +2\n/);
  expect(stdout).toContain(`${site.url('/bad')} (http-error): HTTP 500`);
  expect(JSON.parse((await sitemill(['report', out, '--json'])).stdout)).toMatchObject({
    pages: 2,
    statuses: { ok: 2, redirected: 1, skipped: 1, failed: 1 },
    reasons: { skipped: { robots: 1 } },
    html: join(out, 'report.html'),
  });
  expect([existsSync(join(out, 'report.html')), existsSync(join(out, '.state'))]).toEqual([true, false]);
});

test('--url names the rule and the page that linked, however the URL is typed', async () => {
  const { site, out } = await crawled();
  const typed = ` ${site.url('/secret?utm_source=x#top').replace('http://', '')}`;
  const { stdout } = await sitemill(['report', out, '--url', typed]);
  expect(stdout).toMatch(new RegExp(`skipped \\(robots\\)\n.*Disallow: /secret.*\n[^]*Found on: +${site.url()}\n`));
  expect(await fateOf(out, site.url('/old'))).toMatchObject({ status: 'redirected', redirects: [{ title: 'New' }] });
});

test('--url explains a URL that has no row', async () => {
  const { site, out } = await crawled();
  expect(await fateOf(out, 'else.test')).toMatchObject({
    status: 'absent',
    detail: expect.stringContaining('another origin'),
  });
  expect(await fateOf(out, site.url('/New/').replace('http://', ''))).toMatchObject({
    detail: expect.stringContaining('links to it'),
    similar: [site.url('/new')],
  });
});

test('--url takes the path of a converted file', async () => {
  const [input, out] = [scratchFolder(), scratchFolder()];
  writeFileSync(join(input, 'my page.html'), article('Saved'));
  await sitemill(['convert', input, '--out', out]);
  expect(await fateOf(out, './my page.html')).toMatchObject({ status: 'ok', file: 'pages/my page.md' });
  expect((await fateOf(out, 'other.html')).detail).toContain('convert');
});

test('a folder that is no export is refused, and left empty', async () => {
  const folder = scratchFolder();
  expect(await sitemill(['report', folder])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not an export'),
  });
  expect(readdirSync(folder)).toEqual([]);
});

test.each([
  [{ status: 'OK' }, 'status'],
  [{ quality: quality({ recall: '1' }) }, 'quality.recall'],
])('an edited manifest gives an error, not a wrong figure: %#', async (damage, field) => {
  const root = writeExport(scratchFolder(), [{ url: '/a' }, { url: '/b', ...damage }]);
  await expect(fateOf(root, 'other.test')).rejects.toThrow(new RegExp(`Row 2 of .* has a wrong ${field}`));
});

test('a crawl renews report.html where there is one, and begins none', async () => {
  const site = await serveSite({ '/': article('Home', ['/later']) });
  const { out } = await crawlSite(site.url());
  expect(readdirSync(out)).not.toContain('report.html');
  await sitemill(['report', out]);
  site.routes['/later'] = article('Latecomer');
  await crawlSite(site.url(), { out });
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain('Latecomer');
});
