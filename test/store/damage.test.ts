import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Store } from '../../src/store/index.js';
import { folderOf } from '../files/support.js';
import { serveEditableSite } from '../support/editable-site.js';
import { crawlSite, fileOf } from '../support/exports.js';
import { article } from '../support/site.js';

async function exported() {
  const paths = ['/a', '/b', '/c', '/d'];
  const site = await serveEditableSite({
    '/': article('Home', paths),
    ...Object.fromEntries(
      paths.map((path) => [path, `<html lang=de><meta name=author content="Jörg">${article(`Größe ${path}`)}`]),
    ),
  });
  const first = await crawlSite(site.url());
  const { out } = first;
  const saved = () =>
    existsSync(join(out, 'edited'))
      ? readdirSync(join(out, 'edited')).map((name) => readFileSync(join(out, 'edited', name), 'utf8'))
      : [];
  const fileAt = (path: string) => join(out, fileOf(site.url(path)));
  return { site, first, out, saved, fileAt, recrawl: () => crawlSite(site.url(), { out }) };
}

test('an edit stays while its page does, and is saved before the file is replaced or removed', async () => {
  const { site, first, saved, fileAt, recrawl } = await exported();
  const edits = [`${first.text('/a')}My note\n`, first.text('/b').replace('---\n', '---\ntags: [mine]\n')];
  writeFileSync(fileAt('/a'), edits[0]);
  writeFileSync(fileAt('/b'), edits[1]);
  writeFileSync(fileAt('/c'), first.text('/c').replaceAll('\n', '\r\n'));
  expect((await recrawl()).text('/a')).toBe(edits[0]);
  expect(saved()).toEqual([]);

  Object.assign(site.pages, { '/a': article('New A'), '/b': { status: 410 }, '/c': article('New C') });
  expect((await recrawl()).text('/a')).toContain('# New A');
  expect(saved().sort()).toEqual(edits.toSorted());

  appendFileSync(fileAt('/a'), 'A second note\n');
  site.pages['/a'] = article('Newer A');
  await recrawl();
  expect(saved()).toHaveLength(3);
});

test('an edit is saved when its page becomes a duplicate', async () => {
  const { site, saved, fileAt, recrawl } = await exported();
  appendFileSync(fileAt('/b'), 'My note\n');
  site.pages['/a'] = site.pages['/b'];
  expect((await recrawl()).text('/b')).toContain('duplicate_of');
  expect(saved()).toEqual([expect.stringContaining('My note')]);
});

test('a file that was cut short is restored, also inside a character, and the others are not touched', async () => {
  const { first, saved, fileAt, recrawl } = await exported();
  const [a, b, untouched] = [first.text('/a'), first.text('/b'), statSync(fileAt('/c')).mtimeMs];
  truncateSync(fileAt('/a'), readFileSync(fileAt('/a')).lastIndexOf('ö') + 1);
  truncateSync(fileAt('/b'), 20);
  const after = await recrawl();
  expect([after.text('/a'), after.text('/b'), statSync(fileAt('/c')).mtimeMs]).toEqual([a, b, untouched]);
  expect([after.changes, saved()]).toEqual([first.changes, []]);
});

test('the last copy of a removed page is whole, though its file was cut short', async () => {
  const { site, first, out, fileAt, recrawl } = await exported();
  const whole = first.text('/a');
  truncateSync(fileAt('/a'), 20);
  site.pages['/a'] = { status: 410 };
  const { removed } = await recrawl();
  expect(readFileSync(join(out, 'removed', removed[0]), 'utf8')).toBe(whole);
});

test.each([['.state/state.db'], ['.state'], ['.state/state.db', 'manifest.jsonl']])(
  'without %s (%#), the loss is named and the next run still knows every page',
  async (...lost) => {
    const { site, first, out, saved, fileAt, recrawl } = await exported();
    const [home, a] = [first.text('/'), first.text('/a')];
    for (const name of lost) rmSync(join(out, name), { recursive: true });
    appendFileSync(fileAt('/d'), 'My note\n');
    const store = Store.open(out);
    store.close();
    expect(store.notes.messages).toEqual([expect.stringMatching(/\.state was lost.*pages found: 5/)]);

    await expect(crawlSite((await serveEditableSite({})).url(), { out })).rejects.toThrow('another site');
    Object.assign(site.pages, { '/b': { status: 503 }, '/c': { status: 410 } });
    const after = await recrawl();
    expect([after.text('/'), after.text('/a')]).toEqual([home, a]);
    expect(after.row('/b')).toMatchObject({ status: 'failed', file: fileOf(site.url('/b')) });
    expect(after.changes.slice(5).map(({ run, page, change }) => [run, page, change])).toEqual([
      [2, '/c', 'removed'],
      [2, '/d', 'changed'],
    ]);
    expect(after.files.map((name) => `pages/${name}`)).toEqual(after.rows.flatMap(({ file }) => file ?? []).sort());
    expect(saved()).toEqual([expect.stringContaining('My note')]);
  },
);

test('rebuilt records give the same manifest, and cannot name a file outside pages/', async () => {
  const { out } = await exported();
  const manifest = join(out, 'manifest.jsonl');
  const before = readFileSync(manifest, 'utf8');
  appendFileSync(manifest, '{"url":"https://a.test/","depth":1,"status":"ok","file":"pages/../report.md"}\n{"url":"ht');
  rmSync(join(out, '.state'), { recursive: true });
  const store = Store.open(out);
  store.publish();
  store.close();
  expect(readFileSync(manifest, 'utf8')).toBe(before.replaceAll('"added"', '"unchanged"'));
});

test("another program's manifest does not make a folder an export", () => {
  const out = folderOf({ 'manifest.jsonl': '{"url":"https://a.test/","status":"ok"}\n', 'pages/a.md': 'Mine' });
  expect(() => Store.open(out)).toThrow('is not an export');
});
