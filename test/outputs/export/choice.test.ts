import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportOptions } from '../../../src/options/export.js';
import { parseOptions } from '../../../src/options/parse.js';
import { repackage } from '../../../src/outputs/export/index.js';
import { withPlainLinks } from '../../../src/outputs/export/plain-links.js';
import { crawlSite, fileOf } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { article, serveSite } from '../../support/site.js';
import { writeExport } from './support.js';

async function run(root: string, options: object) {
  const [out, warnings] = [join(scratchFolder(), 'out'), [] as string[]];
  const setting = { stdout: process.stdout, onWarning: (text: string) => warnings.push(text) };
  await repackage(root, parseOptions(exportOptions, { format: 'chunks', out, ...options }), setting);
  const text = () => readFileSync(out, 'utf8');
  return {
    out,
    warnings,
    text,
    rows: () =>
      text()
        .split('\n')
        .flatMap((line) => (line ? JSON.parse(line) : [])),
  };
}

const mixedExport = () =>
  writeExport(scratchFolder(), [
    { url: '/all', kind: 'compilation', body: 'everything' },
    { url: '/docs/a', kind: 'documentation', body: 'See [news](https://site.test/news/).' },
    { url: '/news/', kind: 'listing', body: 'headlines' },
    { url: '/v2/docs/a', duplicate_of: fileOf('https://site.test/docs/a').slice(6), body: 'copy' },
    { url: 'https://other.test/docs/b', body: 'other' },
  ]);

test.each([
  [{}, 'site/docs/a site/news/ other/docs/b'],
  [{ withCompilations: true, excludeKind: 'listing' }, 'site/all site/docs/a other/docs/b'],
  [{ include: '/docs/**', exclude: 'https://other.test/**' }, 'site/docs/a'],
  [{ include: '/v2/' }, 'site/v2/docs/a'],
])('%j chooses %s', async (options, pages) => {
  const root = mixedExport();
  const urls = pages.split(' ').map((page) => `https://${page.replace('/', '.test/')}`);
  expect((await run(root, options)).rows().map(({ url }) => url)).toEqual(urls);
  const full = await run(root, { ...options, format: 'llms-full' });
  expect(
    full
      .text()
      .match(/(?<=^Source: ).*/gm)
      ?.sort(),
  ).toEqual(urls.sort());
});

test('a tree links to the site for pages that are left out, and an idle glob is named', async () => {
  const { out, warnings } = await run(mixedExport(), { format: 'tree', exclude: ['/news/', '/nwes/'] });
  expect(readdirSync(join(out, 'site.test')).sort()).toEqual(['all.md', 'docs', 'v2']);
  expect(readFileSync(join(out, 'site.test/docs/a.md'), 'utf8')).toContain('(https://site.test/news/)');
  expect(warnings).toEqual(['--exclude /nwes/ matched no page of the export.']);
});

test.each([
  ['A [b `]` c](http://x/(y) "t") and [d](<e f>).', 'A b `]` c and d.'],
  ['[![Logo](a.png)](/home) \\[no](link) `[x](y)` [^1]', '![Logo](a.png) \\[no](link) `[x](y)` [^1]'],
  ['- [1. One](a)\n- [# Two](b)\n\n[`a`](x)[`b`](y)', '- 1\\. One\n- \\# Two\n\n`a` `b`'],
  ['```\n[x](y)\n```\n\n[two\\\nlines](z)', '```\n[x](y)\n```\n\ntwo\\\nlines'],
  ['<table>\n<tr><td><a href="x">cell</a></td></tr>\n</table>', '<table>\n<tr><td>cell</td></tr>\n</table>'],
])('plain links: %j', (markdown, plain) => {
  expect(withPlainLinks(markdown)).toBe(plain);
});

test("a saved image is named from the export's folder, or from --asset-base", async () => {
  const asset = `assets/${'a'.repeat(64)}.png`;
  const root = writeExport(scratchFolder(), [{ url: '/', body: `[![Plan](../${asset})](/big)` }]);
  expect((await run(root, {})).rows()[0].text).toBe(`[![Plan](${asset})](/big)`);
  const served = await run(root, { assetBase: 'https://cdn.test/my site', plainLinks: true });
  expect(served.rows()[0].text).toBe(`![Plan](https://cdn.test/my%20site/${asset})`);
});

test('chunks carry language, dates and fields, which --since follows, and two crawls give one tree', async () => {
  const dated = (day: string) =>
    `<html lang="de"><meta property="article:modified_time" content="${day}">${article('Mühle').slice(15)}`;
  const site = await serveSite({ '/': dated('2024-05-01') });
  const fields = { name: 'h1' };
  const [first, second] = [await crawlSite(site.url(), { fields }), await crawlSite(site.url(), { fields })];
  const trees = [await run(first.out, { format: 'tree' }), await run(second.out, { format: 'tree' })];
  const [one, other] = trees.map(({ out }) => readdirSync(out).map((name) => readFileSync(join(out, name), 'utf8')));
  expect(one).toEqual(other);

  const before = await run(first.out, {});
  expect(before.rows()).toMatchObject([
    { language: 'de', modified_at: '2024-05-01', published_at: null, fields: { name: 'Mühle' } },
  ]);
  site.routes['/'] = dated('2024-06-01');
  await crawlSite(site.url(), { out: first.out });
  const delta = await run(first.out, { since: before.out });
  expect(delta.rows()).toMatchObject([{ id: before.rows()[0].id, modified_at: '2024-06-01' }]);
});
