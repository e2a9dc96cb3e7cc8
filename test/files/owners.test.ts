import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { convert } from '../../src/files/index.js';
import { Store } from '../../src/store/index.js';
import { sitemill } from '../support/cli.js';
import { readExport } from '../support/exports.js';
import { scratchFolder } from '../support/folders.js';
import { article } from '../support/site.js';
import { folderOf } from './support.js';

const years = () => folderOf({ '2025/report.html': article('Old'), '2026/report.html': article('New') });

/** Converts into `x` beside the inputs, and gives each page's title by its path. */
async function titles(root: string, inputs: string | Buffer | (string | Buffer)[], options = {}) {
  const given = [inputs].flat().map((input) => (typeof input === 'string' ? join(root, input) : input));
  await convert(given, { ...options, out: join(root, 'x') });
  const { rows } = readExport(join(root, 'x'));
  for (const { file, title } of rows) expect(readFileSync(join(root, 'x', file!), 'utf8')).toContain(`# ${title}\n`);
  return Object.fromEntries(rows.map(({ path, title }) => [path, title]));
}

/** Leaves the state as 0.2.0 wrote it. */
function forgetOwners(root: string) {
  const store = Store.open(join(root, 'x'));
  store.sql.db.exec('DROP TABLE owners; DROP TABLE file_sizes');
  store.close();
}

test.each([
  ['folders', '', () => {}],
  ['named files', '/report.html', () => {}],
  ['folders in an export from 0.2.0', '', forgetOwners],
])('%s with one name give two pages, and each updates its own', async (_, name, between) => {
  const root = years();
  await titles(root, `2025${name}`);
  between(root);
  expect(await titles(root, `2026${name}`)).toEqual({ 'report.html': 'Old', '2026/report.html': 'New' });
  writeFileSync(join(root, '2026/report.html'), article('Newer'));
  expect(await titles(root, `2026${name}`)).toEqual({ 'report.html': 'Old', '2026/report.html': 'Newer' });
  writeFileSync(join(root, '2025/report.html'), article('Older'));
  expect(await titles(root, ['2026', '2025'])).toEqual({ 'report.html': 'Older', '2026/report.html': 'Newer' });
});

test('a new file joins its folder, and a project that moved keeps its pages', async () => {
  const root = years();
  await titles(root, '2025');
  await titles(root, '2026');
  const moved = scratchFolder();
  cpSync(root, moved, { recursive: true });
  writeFileSync(join(moved, '2026/annex.html'), article('Annex'));
  expect(Object.keys(await titles(moved, '2026'))).toEqual(['2026/annex.html', '2026/report.html', 'report.html']);
});

test('piped content is known by its source URL, or else by its bytes', async () => {
  const root = scratchFolder();
  const piped = async (names: string[], options = {}) =>
    Object.values(
      await titles(
        root,
        names.map((name) => Buffer.from(article(name))),
        options,
      ),
    ).sort();
  await piped(['A']);
  expect(await piped(['B', 'A', 'C'])).toEqual(['A', 'B', 'C']);
  await piped(['D'], { sourceUrl: 'https://a.test/d' });
  expect(await piped(['E'], { sourceUrl: 'https://a.test/d' })).toEqual(['A', 'B', 'C', 'E']);
});

test('a named file updates its page from 0.2.0, whose old copy is saved in case it was another file', async () => {
  const root = years();
  await titles(root, '2025/report.html');
  forgetOwners(root);
  writeFileSync(join(root, '2025/report.html'), article('Revised'));
  expect(await titles(root, '2025/report.html')).toEqual({ 'report.html': 'Revised' });
  const [saved] = readdirSync(join(root, 'x/edited'));
  expect(readFileSync(join(root, 'x/edited', saved), 'utf8')).toContain('# Old');
});

test('each input finds its page again after the state was lost', async () => {
  const root = years();
  await titles(root, '2025');
  const both = await titles(root, '2026');
  rmSync(join(root, 'x/.state'), { recursive: true });
  expect([await titles(root, '2026'), await titles(root, '2025')]).toEqual([both, both]);
});

test('the command says where it saved an edited page, and its edited copy in another format', async () => {
  const cwd = years();
  const run = () => sitemill(['convert', '2025', '--out', 'x', '--format', 'text'], { cwd });
  await run();
  for (const name of ['report.md', 'report.txt']) appendFileSync(join(cwd, 'x/pages', name), 'My note\n');
  writeFileSync(join(cwd, '2025/report.html'), article('Revised'));
  const { code, stderr } = await run();
  const saved = [...stderr.matchAll(/was edited by hand, so it was saved as (.*)\.$/gm)].map(([, file]) => file);
  expect(code).toBe(0);
  expect(saved.map((file) => readFileSync(join(cwd, file), 'utf8').endsWith('My note\n'))).toEqual([true, true]);
  expect(readFileSync(join(cwd, 'x/report.md'), 'utf8')).toContain('edited by hand');
});

test("a bracket in a title does not end it for llms.txt's parser", async () => {
  const root = folderOf({ 'a.html': article('[RFC] a\\] b') });
  await convert(join(root, 'a.html'), { out: join(root, 'x') });
  const line = readFileSync(join(root, 'x/llms.txt'), 'utf8').trim().split('\n').at(-1)!;
  expect(/^- \[([^\]]+)\]\(([^)]+)\)/.exec(line)?.slice(1)).toEqual(['&#91;RFC&#93; a\\\\&#93; b', 'pages/a.md']);
});
