import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { convert } from '../../src/files/index.js';
import { pageFilesFor } from '../../src/files/names.js';
import { PNG } from '../convert/support.js';
import { crawlSite, readExport } from '../support/exports.js';
import { scratchFolder } from '../support/folders.js';
import { article, serveSite } from '../support/site.js';
import { loadSaved } from '../../src/visit/saved/index.js';
import { mayHoldSheets } from '../../src/visit/saved/parts.js';
import { namedFileTask } from '../../src/visit/tasks.js';
import { folderOf } from './support.js';

async function exportOf(inputs: string | string[], options = {}, out = scratchFolder()) {
  const summary = await convert(inputs, { ...options, out });
  const exported = readExport(out);
  const files = Object.fromEntries(exported.rows.map(({ path, file, status }) => [path, file ?? status]));
  return { ...exported, summary, files, read: (file: string) => readFileSync(join(out, file), 'utf8') };
}

test('a tree is mirrored, and only inputs that would share a name keep their extensions', async () => {
  const folder = folderOf({
    'a/b.html': article('B'),
    'a/b.png': PNG,
    'Test.csv': 'a,b',
    'test.html': article('Test'),
    'data.json': '{}',
    '.git/HEAD': 'ref',
    '~$lock.docx': 'x',
  });
  symlinkSync(join(folderOf({ 'secret.txt': 'secret' }), 'secret.txt'), join(folder, 'link.txt'));
  await exportOf(folder, {}, join(folder, 'out'));
  expect((await exportOf(folder, {}, join(folder, 'out'))).files).toEqual({
    'a/b.html': 'pages/a/b.md',
    'a/b.png': 'skipped',
    'Test.csv': 'pages/Test.csv.md',
    'test.html': 'pages/test.html.md',
    'data.json': 'skipped',
    'link.txt': 'skipped',
  });
});

test('names never collide, and fit the file system', () => {
  const paths = [
    'A.html',
    'a.html',
    'b.pdf',
    'b.txt',
    'b.pdf.html',
    'c.html',
    'c.md/d.html',
    'e.html',
    `${'é'.repeat(125)}.html`,
  ];
  const files = [...pageFilesFor(paths, ['pages/e.md']).values()];
  expect(new Set([...files, 'pages/e.md', 'pages/c.md'].map((file) => file.toLowerCase())).size).toBe(paths.length + 2);
  expect(Math.max(...files.map((file) => Buffer.byteLength(file)))).toBeLessThan(255);
});

test('files of one name from two folders are told apart by those folders', async () => {
  const folder = folderOf({ 'one/index.html': article('One'), 'two/index.html': article('Two') });
  const inputs = ['one/index.html', 'two/index.html', 'one/index.html'].map((path) => join(folder, path));
  expect((await exportOf(inputs)).files).toEqual({
    'one/index.html': 'pages/one/index.md',
    'two/index.html': 'pages/two/index.md',
  });
});

test('sidecars give the source and the time, and --source-url fills in for a folder', async () => {
  const folder = folderOf({
    'a.html': article('A'),
    'a.html.json':
      '\ufeff{"source_url": "https://user:pw@a.test/x?utm_source=y", "retrieved_at": "2026-01-02T03:04:05Z"}',
    'sub/b c.html': article('B'),
    'bad.html': article('Bad'),
    'bad.html.json': '{"url": "https://a.test/", "retrieved_at": "yesterday"}',
  });
  const { rows, read } = await exportOf(folder, { sourceUrl: 'https://b.test/docs' });
  expect(read('pages/a.md')).toContain('source_url: "https://a.test/x"\nretrieved_at: "2026-01-02T03:04:05.000Z"');
  expect(rows).toMatchObject([
    { path: 'a.html', url: 'https://a.test/x' },
    { path: 'bad.html', status: 'failed', detail: expect.stringMatching(/bad.html.json.*retrieved_at/) },
    { path: 'sub/b c.html', url: 'https://b.test/docs/sub/b%20c.html' },
  ]);
  expect(rows[2].retrieved_at).toBeUndefined();
});

test("a saved page's parts are not pages, and its frames stand in place", async () => {
  const folder = folderOf({
    'My page.html': '<h1>Saved</h1><iframe src="./My page_files/frame.html"></iframe>',
    'My page_files/frame.html': '<p>Framed text</p>',
    'My page_files/app.js': 'run()',
  });
  const { files, read } = await exportOf(folder, { wholePage: true });
  expect(files).toEqual({ 'My page.html': 'pages/My page.md' });
  expect(read('pages/My page.md')).toContain('# Saved\n\nFramed text');
});

test('a second run keeps good pages, follows the folder, and leaves other inputs alone', async () => {
  const folder = folderOf({ 'a.html': article('A'), 'b.html': article('B'), 'c.html': article('C') });
  const { out } = await exportOf(folder);
  await exportOf(join(folderOf({ 'other.txt': 'Other' }), 'other.txt'), {}, out);
  writeFileSync(join(folder, 'a.html'), '');
  rmSync(join(folder, 'b.html'));
  writeFileSync(join(folder, 'c.txt'), 'Rival');
  const { files, row, read } = await exportOf(folder, {}, out);
  expect(files).toEqual({
    'a.html': 'pages/a.md',
    'b.html': 'removed',
    'c.html': 'pages/c.html.md',
    'c.txt': 'pages/c.txt.md',
    'other.txt': 'pages/other.md',
  });
  expect(row('a.html')).toMatchObject({ status: 'failed', reason: 'empty' });
  expect(read('removed/b.md')).toContain('# B');
  expect(existsSync(join(out, 'pages/c.md'))).toBe(false);
});

test('a page that was saved as an empty shell is partial', async () => {
  const page = await convert(Buffer.from('<main>Loading…</main><script src="app.js"></script>'));
  expect(page.quality).toMatchObject({
    partial: true,
    warnings: [expect.stringContaining('before its scripts filled it')],
  });
});

test("a crawl's export is refused", async () => {
  const { out } = await crawlSite((await serveSite({ '/': article('Home') })).url());
  await expect(convert(Buffer.from('<p>Text'), { out })).rejects.toThrow('export of a crawl');
});

test('the library gives one page as a value, and an aborted run says so', async () => {
  expect(await convert(Buffer.from('<h1>Title</h1><p>Text'))).toMatchObject({
    status: 'ok',
    title: 'Title',
    markdown: '# Title\n\nText\n',
  });
  expect(await convert(PNG)).toMatchObject({ status: 'skipped', reason: 'unsupported-type' });
  const { summary } = await exportOf(folderOf({ 'a.txt': 'A' }), { signal: AbortSignal.abort() });
  expect(summary).toMatchObject({ interrupted: true, pages: 0 });
});

test('a folder is searched for style sheets under any name, and one of pages alone has none', () => {
  expect(mayHoldSheets(folderOf({ 'a.html': '', 'a.html.json': '', 'b/c.png': '' }))).toBe(false);
  for (const name of ['site.css', 'css2', 'load.php', 'a.css.download'])
    expect(mayHoldSheets(folderOf({ 'a.html': '', [`a_files/${name}`]: '' }))).toBe(true);
});

test('the sheets that a browser saved with a page come with it, and apply only if it links to them', async () => {
  const page =
    '<link rel=stylesheet href="./a b_files/site.css"><p>In stock today.<p class=x>Sold out.<p class=y>Ships soon.';
  const [site, frame] = ['.x { display: none }', '.y { display: none }'];
  const file = join(
    folderOf({ 'a b.html': page, 'a b_files/site.css': site, 'a b_files/frame.css': frame }),
    'a b.html',
  );
  const { sheets } = await loadSaved(namedFileTask(file), {});
  expect(Object.keys(sheets.likely()).map((url) => new URL(url).pathname)).toEqual([
    '/a%20b_files/frame.css',
    '/a%20b_files/site.css',
  ]);
  expect((await convert(file, { wholePage: true })).markdown).toBe('In stock today.\n\nShips soon.\n');
});
