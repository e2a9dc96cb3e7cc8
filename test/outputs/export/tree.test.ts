import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PageChoice } from '../../../src/outputs/export/choice.js';
import { writeTree } from '../../../src/outputs/export/tree/index.js';
import { sitemill } from '../../support/cli.js';
import { scratchFolder } from '../../support/folders.js';
import { writeExport, type Row } from './support.js';

const exportOf = (rows: Row[]) => writeExport(scratchFolder(), rows);
const pagesAt = (...urls: string[]) => urls.map((url) => ({ url, body: `Text of \`${url}\`` }));

async function treeOf(root: string, out = scratchFolder()) {
  const result = await writeTree(root, out, new PageChoice({}));
  const names = readdirSync(out, { recursive: true, encoding: 'utf8' });
  const files = names.filter((name) => name !== '.sitemill-tree' && statSync(join(out, name)).isFile()).sort();
  return { ...result, out, files, text: (file: string) => readFileSync(join(out, file), 'utf8') };
}

test('paths mirror the URLs', async () => {
  const urls = [
    '/',
    '/docs/',
    '/docs/a.html',
    '/docs/a.pdf',
    '/docs',
    '/list?page=2',
    '/#/guide/start',
    '/%E4%B8%AD%20x',
  ];
  const { files } = await treeOf(exportOf([...pagesAt(...urls), { url: '/index.html', body: 'Text of `/`' }]));
  expect(files).toEqual([
    'docs.md',
    'docs/a.md',
    'docs/a.pdf.md',
    'docs/index.md',
    'guide/start.md',
    'index.md',
    'list-page=2.md',
    '中-x.md',
  ]);
  expect((await treeOf(exportOf(pagesAt('/a', 'http://other.test:81/a')))).files).toEqual([
    'other.test-81/a.md',
    'site.test/a.md',
  ]);
});

test('any URLs give names that are safe everywhere, and one file each', async () => {
  const segment = fc.constantFrom(
    'a',
    'A',
    'a.md',
    'a.html',
    'CON',
    'nul.txt',
    'x.',
    '..%2F..',
    '%5C',
    '%00',
    '.git',
    'a:b',
    '%C3%A9',
    'e%CC%81',
    '%FF',
    '%20',
    '',
    'index',
    'Assets',
    'é'.repeat(200),
  );
  const url = fc
    .array(segment, { minLength: 1, maxLength: 5 })
    .map((path) => new URL(`https://site.test/${path.join('/')}`).href);
  const property = fc.asyncProperty(fc.uniqueArray(url, { minLength: 10, maxLength: 40 }), async (urls) => {
    const { files } = await treeOf(exportOf(pagesAt(...urls)));
    expect(new Set(files.map((file) => file.normalize('NFD').toLowerCase())).size).toBe(urls.length);
    expect(files.filter((file) => file.length > 200)).toEqual([]);
    const unsafe = /[<>:"\\|?*\p{C}]|^[. ]|[. ]$|^(con|nul)(\.|$)/iu;
    expect(files.flatMap((file) => file.split('/')).filter((name) => unsafe.test(name))).toEqual([]);
  });
  await fc.assert(property, { seed: 8, numRuns: 25 });
});

test('links lead to pages, headings and assets, and code is left alone', async () => {
  const image = `assets/${'ab'.repeat(32)}.png`;
  const [to, local] = ['https://site.test/api/f\\(x\\)', '../api/f%28x%29.md'];
  const lines = [
    [`[a](${to}#S1 "Title") [b](${to}?utm_source=x#plain)`, `[a](${local}#first-part "Title") [b](${local}#plain)`],
    ['[moved](https://site.test/old) [self](#top)', `[moved](${local}) [self](#guide)`],
    ['<https://site.test/old>', `[https://site.test/old](${local})`],
    [`[![logo](../${image})](https://site.test/old)`, `[![logo](../${image})](${local})`],
    ['<table>\n<tr><td><a href="https://site.test/old">x</a></td></tr>\n</table>', `<a href="${local}">`],
    ['[out](https://else.test/) [dead](https://site.test/dead) `[c](https://site.test/old)`'],
    ['- item\n\n  ```\n  [c](https://site.test/old)\n  ```'],
  ];
  const body = ['# Guide', ...lines.map(([written]) => written)].join('\n\n');
  const root = exportOf([
    {
      url: '/api/f(x)',
      body: `## First part\n\n![](../${image})`,
      headings: [{ text: 'First part', anchor: 'S1' }],
    },
    { url: '/dead', status: 'broken' },
    { url: '/docs/guide', body, headings: [{ text: 'Guide', anchor: 'top' }] },
    { url: '/old', status: 'redirected', redirect_to: 'https://site.test/api/f(x)' },
  ]);
  mkdirSync(join(root, 'assets'));
  writeFileSync(join(root, image), 'image');
  const { text, assets } = await treeOf(root);
  for (const [written, wanted = written] of lines) expect(text('docs/guide.md')).toContain(wanted);
  expect([assets, text(image)]).toEqual([1, 'image']);
});

test('converted files keep their paths, and their relative links follow', async () => {
  const root = exportOf([
    { path: 'a/one.html', body: '[two](../b/two%20x.html#end) ![own](../../assets/logo.png)' },
    { path: 'b/two x.html', body: 'Two' },
  ]);
  expect((await treeOf(root)).text('a/one.md')).toContain('[two](../b/two-x.md#end) ![own](../../assets/logo.png)');
});

test('a second run updates and removes only its own files', async () => {
  const { out } = await treeOf(exportOf(pagesAt('/same', '/changed', '/edited', '/old/gone', '/gone-edited')));
  const mine = ['edited.md', 'gone-edited.md', 'new.md', 'notes.md'];
  for (const name of mine) writeFileSync(join(out, name), 'mine');
  const written = statSync(join(out, 'same.md')).mtimeMs;
  const root = exportOf([...pagesAt('/same', '/edited', '/new'), { url: '/changed', body: 'Fresh' }]);
  const { files, spared, text } = await treeOf(root, out);
  expect(files).toEqual(['changed.md', ...mine, 'same.md']);
  expect(mine.map(text)).toEqual(mine.map(() => 'mine'));
  expect(spared.toSorted()).toEqual(mine.slice(0, 3));
  expect(text('changed.md')).toContain('Fresh');
  expect(statSync(join(out, 'same.md')).mtimeMs).toBe(written);
  const again = await sitemill(['export', root, '--format', 'tree', '--out', out]);
  expect(again).toMatchObject({ code: 3, stderr: expect.stringContaining('edited.md') });
});

test("a stranger's folder is refused, and a link in ours is not followed", async () => {
  const [root, other] = [exportOf(pagesAt('/docs/a')), scratchFolder()];
  writeFileSync(join(other, 'notes.md'), 'mine');
  await expect(treeOf(root, other)).rejects.toThrow('not a tree that sitemill wrote');
  const { out } = await treeOf(root);
  rmSync(join(out, 'docs'), { recursive: true });
  symlinkSync(other, join(out, 'docs'));
  expect((await writeTree(root, out, new PageChoice({}))).spared).toEqual(['docs/a.md']);
  expect(readdirSync(other)).toEqual(['notes.md']);
});
