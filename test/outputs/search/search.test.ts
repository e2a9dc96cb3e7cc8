import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outline, readPage, search } from '../../../src/outputs/search/api.js';
import { lockFolder } from '../../../src/store/folder.js';
import { sitemill } from '../../support/cli.js';
import { crawlSite } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { article, serveSite } from '../../support/site.js';
import { writeExport, type Row } from '../export/support.js';

const exportOf = (rows: Row[]) => writeExport(scratchFolder(), rows);
const pagesOf = (bodies: Record<string, string>) =>
  Object.entries(bodies).map(([name, body]) => ({ url: `/${name}`, title: /^# (.*)/.exec(body)?.[1], body }));
const found = async (root: string | string[], query: string, options = {}) =>
  (await search(root, query, options)).map(({ url }) => url.replace(/^https?:\/\/[^/]+\//, ''));

const signature = (id: string, text: string) => `<dt class="sig sig-object" ${id && `id="${id}"`}>${text}</dt>`;
const REFERENCE = `<p>Paths and what joins them.</p><h2 id="api">Reference</h2>
  <dl>${signature('fs.Path', 'class fs.Path(text)')}<dd><p>A path.</p>
    <blockquote><p>Its methods:</p><dl>${signature('fs.Path.join', 'join(other)')}${signature('', 'join(a, b)')}
    <dd><p>Adds a step.</p></dd></dl></blockquote></dd></dl>
  <dl>${signature('fs.READ', 'fs.READ')}${signature('fs.WRITE', 'fs.WRITE')}<dd><p>Modes of opening.</p></dd></dl>
  <dl>${signature('fs.join', 'fs.join(*parts)')}<dd><p>Glues parts.</p></dd></dl>
  <h2>Settings</h2><dl><a name="depth"></a><dt><code>max_depth</code> (integer)</dt><dd>How deep.</dd></dl>`;

test('an entry is found by its name, read by its anchor, and is a chunk and a target in the tree', async () => {
  const guide = `<p>Call <a href="/fs#fs.join">fs.join</a>, as fs.join joins. Then fs.join again, and max_depth.</p>`;
  const site = await serveSite({ '/': article('Using fs.join', [], guide), '/fs': article('Files', [], REFERENCE) });
  const { out } = await crawlSite(site.url(), { selector: 'main' });
  const firsts = {
    'fs.join': 'fs#fs.join',
    'Path.join()': 'fs#fs.Path.join',
    'fs::Path': 'fs#fs.Path',
    'fs.WRITE': 'fs#fs.WRITE',
    'What does max_depth mean?': 'fs#depth',
  };
  for (const [query, url] of Object.entries(firsts))
    expect([query, (await found(out, query))[0]]).toEqual([query, url]);

  const markdownAt = async (anchor: string) => (await readPage(out, site.url(`/fs#${anchor}`))).markdown;
  expect(await markdownAt('fs.Path')).toMatch(/class fs.Path[^]*Adds a step\.$/);
  expect(await markdownAt('fs.WRITE')).toBe('**`fs.READ`**\n\n**`fs.WRITE`**\n\nModes of opening.');
  await expect(markdownAt('nothing')).rejects.toThrow('no section #nothing');
  expect((await outline(out, site.url('/fs#api'))).map(({ depth, anchor }) => `${depth} ${anchor}`)).toEqual([
    '2 api',
    '3 fs.Path',
    '4 fs.Path.join',
    '3 fs.READ',
    '3 fs.WRITE',
    '3 fs.join',
  ]);

  const tree = join(scratchFolder(), 'tree');
  const [chunks, json] = await Promise.all([
    sitemill(['export', out, '--format', 'chunks']),
    sitemill(['search', out, 'glues', 'parts', '--json', '--limit', '1']),
    sitemill(['export', out, '--format', 'tree', '--out', tree]),
  ]);
  const entry = {
    url: site.url('/fs#fs.join'),
    title: 'Files',
    headings: ['Files', 'Reference', 'fs.join(*parts)'],
    text: '**`fs.join(*parts)`**\n\nGlues parts.',
  };
  expect(JSON.parse(json.stdout)).toMatchObject(entry);
  expect(JSON.parse(chunks.stdout.split('\n').find((line) => line.includes('Glues'))!)).toMatchObject(entry);
  expect(readFileSync(join(tree, 'index.md'), 'utf8')).toContain('(fs.md#fs.join)');
  expect(readFileSync(join(tree, 'fs.md'), 'utf8')).toContain('\n> <a id="fs.Path.join"></a>**`join(other)`**\n');
  expect(readFileSync(join(tree, 'fs.md'), 'utf8')).toContain('\n<a id="fs.join"></a>**`fs.join(*parts)`**\n');
});

test('a name that a generator sets as a heading is found too', async () => {
  const root = exportOf(
    pagesOf({
      guide: '# Guide\n\nUse Vec::len or fs.readFile, then Vec::len and fs.readFile once more.',
      map: '# Struct HashMap\n\nA map.\n\n#### `pub fn len(&self) -> usize`\n\nThe count.',
      vec: '# Struct Vec\n\nA list.\n\n#### `pub fn len(&self) -> usize`\n\nThe count.',
      fs: '# File system\n\nFiles.\n\n## `fs.readFile(path[, options])`\n\nGives its bytes.',
      notes: '# Notes\n\n## Why readFile() and len() are slow\n\nSee max_age, and max_age.',
      settings:
        '# Settings\n\nAll of them.\n\n| Name | Meaning |\n| --- | --- |\n| `max_age` | Seconds until it is stale |',
    }),
  );
  expect((await found(root, 'max_age'))[0]).toBe('settings#settings');
  for (const [query, page] of Object.entries({ 'Vec::len': 'vec', readFile: 'fs', 'read file': 'fs' }))
    expect((await found(root, query))[0]).toMatch(new RegExp(`^${page}#.*(len|readfile)`));
});

test('questions are answered in many languages, and their question words filter nothing', async () => {
  const root = exportOf(
    pagesOf({
      en: '# Redirects\n\nSend HTTP requests on to HTTPS.',
      faq: '# How do I log in?\n\nHow do I do it? I do it over HTTP.',
      de: '# Installation von Paketen\n\nPakete kommen aus dem Archiv.',
      de2: '# Wie kann ich helfen?\n\nWie ich kann, so helfe ich.',
      fr: '# Sauvegardes\n\nLa sauvegarde des données est quotidienne.',
      fr2: '# Comment puis-je aider ?\n\nComment faire.',
      ru: '# Настройка сети\n\nСеть настраивается сама.',
      zh: '# 软件包管理\n\n用命令安装软件包。',
      zh2: '# 如何帮助我们\n\n安全的服装。',
      ja: '# パスワードの変更\n\n設定画面で変更します。',
      ko: '# 비밀번호 변경\n\n설정에서 비밀번호가 바뀝니다.',
      th: '# การติดตั้งโปรแกรม\n\nดาวน์โหลดไฟล์ก่อน',
      ar: '# تثبيت الحزمة\n\nنزّل الملف.',
    }),
  );
  const wanted = {
    'How do I redirect HTTP to HTTPS?': 'en',
    'Wie kann ich ein Paket installieren?': 'de',
    'Comment puis-je sauvegarder mes donnees ?': 'fr',
    'как настроить сеть': 'ru',
    '如何安装软件？': 'zh',
    パスワードを変更するにはどうすればいいですか: 'ja',
    '비밀번호를 어떻게 변경하나요?': 'ko',
    ติดตั้งโปรแกรมอย่างไร: 'th',
    'كيف أثبت حزمة؟': 'ar',
  };
  for (const [query, page] of Object.entries(wanted))
    expect([query, (await found(root, query))[0]?.split('#')[0]]).toEqual([query, page]);
});

test('any text is a query, and none is syntax', async () => {
  const root = exportOf(pagesOf({ a: '# A\n\nNEAR and OR.' }));
  const part = fc.constantFrom(
    ...'" * ( ) ^ : - _ \\ \' \0 \u0301 \ud800 ー 的 한 ß ² NEAR AND a.b [ +'.split(' '),
    ' ',
  );
  const query = fc.array(part, { maxLength: 8 }).map((parts) => `OR ${parts.join('')}`);
  await fc.assert(
    fc.asyncProperty(query, async (text) => void expect((await found(root, text)).length).toBeLessThan(2)),
    { seed: 5, numRuns: 150 },
  );
  await expect(search(root, ' ')).rejects.toThrow('empty');
});

test('listings and release notes follow the page, and copies come only when asked for', async () => {
  const body = '# Backups\n\nThe command writes an archive of everything, and may take some minutes.';
  const root = exportOf([
    { url: '/a-list', kind: 'listing', body: '# Backups\n\n- [Backups](https://site.test/guide)' },
    { url: '/a-note', body: '# Ausgabe 2.4.1\n\nNeu.\n\n## Backups\n\nBackups are faster.' },
    { url: '/all', kind: 'compilation', body: `${body}\n\nMore.` },
    { url: '/guide', body },
  ]);
  const [first, ...rest] = await found(root, 'backups');
  expect([first, rest.sort()]).toEqual(['guide#backups', ['a-list#backups', 'a-note#backups']]);
  expect((await found(root, 'backups in 2.4.1'))[0]).toMatch(/^a-note/);
  expect(await found(root, 'archive', { withCompilations: true })).toContain('all#backups');
  expect(await found(root, 'backups', { excludeKind: 'listing', exclude: '/guide' })).toEqual(['a-note#backups']);
});

test('several exports are searched as one, by their folder or by name', async () => {
  const storage = scratchFolder();
  const one = writeExport(join(storage, 'one'), pagesOf({ a: '# Cats\n\nA tortoise is no cat.' }));
  const two = writeExport(join(storage, 'two'), pagesOf({ b: '# Tortoise\n\nA tortoise is slow.' }));
  expect(await found([storage, one], 'tortoise')).toEqual(['b#tortoise', 'a#cats']);
  expect((await sitemill(['search', one, two, 'tortoise'])).stdout).toMatch(/^1\. Tortoise\n[^]*\n2\. Cats\n/);
  expect((await sitemill(['read', storage, 'https://site.test/b', '--outline'])).stdout).toBe('Tortoise #tortoise\n');
  await expect(search(scratchFolder(), 'tortoise')).rejects.toThrow('not an export');
});

test('an index that follows changes answers as a new one does', async () => {
  const words = fc.array(fc.constantFrom('mill', 'stone', 'river', '水车'), { minLength: 1, maxLength: 6 });
  const page = fc.record({ name: fc.constantFrom(...'abcd'), heading: words, text: words });
  const site = fc.uniqueArray(page, { selector: ({ name }) => name });
  const property = fc.asyncProperty(fc.array(site, { minLength: 2, maxLength: 3 }), async (history) => {
    const kept = scratchFolder();
    for (const pages of history) {
      const rows = pages.map(({ name, heading, text }) => ({
        url: `/${name}`,
        body: `# ${heading.join('_')}\n\n${text.join(' ')}`,
      }));
      const query = 'mill stone 水车';
      expect(await found(writeExport(kept, rows), query)).toEqual(await found(exportOf(rows), query));
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 12 });
});

test('only changed pages are read again, beside a crawl that holds the lock', async () => {
  const root = exportOf(pagesOf({ a: 'walrus', b: 'otter' }));
  const crawl = lockFolder(root);
  expect(await found(root, 'walrus')).toEqual(['a']);
  const [untouched] = readFileSync(join(root, 'manifest.jsonl'), 'utf8').split('\n');
  writeExport(root, pagesOf({ a: 'walrus', b: 'beaver' }));
  rmSync(join(root, JSON.parse(untouched).file));
  expect(await found(root, 'walrus otter beaver')).toEqual(['a', 'b']);
  expect(await found(root, 'otter')).toEqual([]);
  crawl.close(true);
});

test('searches that start together share the work', async () => {
  const root = exportOf(Array.from({ length: 300 }, (_, number) => ({ url: `/${number}`, body: `word${number}` })));
  const runs = await Promise.all([1, 2, 3].map(() => sitemill(['search', root, 'word7', '--json'])));
  for (const { stdout, stderr } of runs) expect([JSON.parse(stdout).url, stderr]).toEqual(['https://site.test/7', '']);
});

test('a damaged index is built again, and one that cannot be kept is temporary', async () => {
  const [damaged, linked, elsewhere] = [
    exportOf(pagesOf({ a: 'walrus' })),
    exportOf(pagesOf({ a: 'walrus' })),
    scratchFolder(),
  ];
  mkdirSync(join(damaged, '.state'));
  writeFileSync(join(damaged, '.state/search.db'), 'not a database'.repeat(100));
  symlinkSync(elsewhere, join(linked, '.state'));
  const warnings: string[] = [];
  for (const root of [damaged, linked])
    expect(await found(root, 'walrus', { onWarning: (text: string) => warnings.push(text) })).toEqual(['a']);
  expect([warnings, readdirSync(elsewhere)]).toEqual([[expect.stringContaining('temporary')], []]);
});
