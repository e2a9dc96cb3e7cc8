import { appendFileSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { repackage } from '../../../src/outputs/export/index.js';
import { sitemill } from '../../support/cli.js';
import { crawlSite } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { article, serveSite } from '../../support/site.js';
import { writeExport, type Row } from './support.js';

const exportOf = (rows: Row[]) => writeExport(scratchFolder(), rows);
const linesOf = (text: string) => text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));

async function run(root: string, format: 'chunks' | 'llms-full', options: { out?: string; since?: string } = {}) {
  const out = options.out ?? join(scratchFolder(), 'out');
  await repackage(root, { format, ...options, out }, { stdout: process.stdout });
  return { out, text: readFileSync(out, 'utf8') };
}

test("the command prints a crawl's chunks, with the anchors of the real page and without duplicates", async () => {
  const body = `<p>Opening words of the guide.</p>
    <section id="setup"><span id="index-0"></span><h2>Set it up<a class="headerlink" href="#setup">¶</a></h2><p>First.</p></section>
    <h2 id="S2">Run <code>it</code></h2><p>Second.</p><a name="old"></a><h2>Legacy</h2><p>Third.</p><h2>No id</h2><p>Last.</p>`;
  const site = await serveSite({ '/': article('Guide', ['/copy'], body), '/copy': article('Guide', ['/copy'], body) });
  const { out } = await crawlSite(site.url(), { selector: 'main' });
  const { code, stdout } = await sitemill(['export', out, '--format', 'chunks']);
  const chunks = linesOf(stdout);
  expect(code).toBe(0);
  expect(chunks.map(({ url }) => url)).toEqual(
    ['guide', 'setup', 'S2', 'old', 'no-id'].map((id) => site.url(`/#${id}`)),
  );
  expect(chunks[2]).toEqual({
    id: expect.stringMatching(/^[\da-f]{32}$/),
    url: site.url('/#S2'),
    title: 'Guide',
    headings: ['Guide', 'Run it'],
    text: '## Run `it`\n\nSecond.',
    tokens: 7,
    retrieved_at: expect.stringMatching(/Z$/),
    grade: expect.stringMatching(/^[ABC]$/),
    kind: expect.any(String),
    language: null,
    published_at: null,
    modified_at: null,
    fields: {},
  });
});

test.each([
  [['--format', 'tree'], 'Name it with --out'],
  [['--format', 'pdf'], 'chunks, llms-full or tree'],
  [['--format', 'llms-full', '--since', 'x'], 'only with --format chunks'],
  [['--format', 'chunks', '--max-tokens', '2'], '--max-tokens'],
  [['--format', 'chunks', '--since', 'absent.jsonl'], 'Cannot read absent.jsonl'],
])('wrong usage %j exits 2', async (flags, message) => {
  const result = await sitemill(['export', exportOf([{ url: '/', body: 'a' }]), ...flags]);
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

describe('--since', () => {
  const before = [
    { url: '/a', body: '# A\n\nstays\n\n## B\n\nold' },
    { url: '/gone', body: 'gone' },
  ];
  const after = [{ url: '/a', status: 'failed', body: '# A\n\nstays\n\n## B\n\nnew' }];

  test('gives the chunks to add and the ids to delete, and a file with those appended is up to date', async () => {
    const old = await run(exportOf(before), 'chunks');
    const changes = await run(exportOf(after), 'chunks', { since: old.out });
    const [added, ...deleted] = linesOf(changes.text);
    expect(added.text).toBe('## B\n\nnew');
    expect(deleted).toEqual(
      linesOf(old.text)
        .slice(1)
        .map(({ id }) => id)
        .sort()
        .map((id) => ({ id, deleted: true })),
    );
    appendFileSync(old.out, changes.text);
    expect((await run(exportOf(after), 'chunks', { since: old.out })).text).toBe('');
    await expect(run(exportOf(after), 'chunks', { since: changes.out })).rejects.toThrow('holds only changes');
  });

  test('reads a file that PowerShell saved', async () => {
    const old = await run(exportOf(before), 'chunks');
    writeFileSync(old.out, `\ufeff${old.text.replaceAll('\n', '\r\n')}`, 'utf16le');
    expect((await run(exportOf(before), 'chunks', { since: old.out })).text).toBe('');
  });

  test('never replaces its own baseline', async () => {
    const { out } = await run(exportOf(before), 'chunks');
    await expect(run(exportOf(after), 'chunks', { since: out, out })).rejects.toThrow('only its changes');
  });
});

test('llms-full follows the tables of contents, and then the folders', async () => {
  const list = (...paths: string[]) => paths.map((path) => `- [x](https://site.test/${path})`).join('\n');
  const root = exportOf([
    {
      url: '/',
      title: 'Book',
      body: `# Book\n\nSee [this](https://site.test/p10).\n\n${list('part', 'zebra', 'moved')}`,
    },
    { url: '/apple', body: '# Apple' },
    { url: '/moved', status: 'redirected', redirect_to: 'https://site.test/apple' },
    { url: '/copy', body: '# Apple', duplicate_of: 'x.md' },
    { url: '/p10', title: 'Ten <b>', body: 'No heading.' },
    { url: '/p2', body: '# Two' },
    { url: '/part', body: `# Part\n\n${list('zebra', 'stripes', 'apple', 'core')}` },
    { url: '/core', body: '# Core' },
    { url: '/stripes', body: '# Stripes' },
    { url: '/zebra', body: '# Zebra' },
  ]);
  const { text } = await run(root, 'llms-full');
  const order = [...text.matchAll(/^Source: https:\/\/site.test\/(.*)/gm)].map(([, path]) => path);
  expect(order).toEqual(['', 'part', 'zebra', 'stripes', 'apple', 'core', 'p2', 'p10']);
  expect(text).toContain('\n---\n\n# Ten \\<b>\n\nSource: https://site.test/p10\n\nNo heading.\n');
});

describe.each(['chunks', 'llms-full'] as const)('--out for %s', (format) => {
  test('replaces its own output, until someone edits it', async () => {
    const { out } = await run(exportOf([{ url: '/', body: 'first' }]), format);
    const root = exportOf([{ url: '/', body: 'second' }]);
    const { text } = await run(root, format, { out });
    expect(text).toContain('second');
    const edited = text.replace('second', 'second","embedding":"1');
    writeFileSync(out, edited);
    await expect(run(root, format, { out })).rejects.toThrow('left alone');
    expect(readFileSync(out, 'utf8')).toBe(edited);
  });

  test("refuses a folder and the export's own files, and takes a new file beside them", async () => {
    const root = exportOf([{ url: '/', body: 'text' }]);
    await expect(run(root, format, { out: scratchFolder() })).rejects.toThrow('not a plain file');
    for (const name of ['manifest.jsonl', 'llms.txt', 'pages/new.md'])
      await expect(run(root, format, { out: join(root, name) })).rejects.toThrow('part of the export');
    expect((await run(root, format, { out: join(root, 'all.txt') })).text).toContain('text');
  });

  test.each(['../secret.md', 'pages/../../secret.md', 'pages/link.md', 'pages/missing.md'])(
    'stays unwritten when the manifest names %s',
    async (file) => {
      const [folder, target] = [scratchFolder(), scratchFolder()];
      const root = writeExport(join(folder, 'site'), [
        { url: '/', body: 'fine' },
        { url: '/x', file },
      ]);
      writeFileSync(join(folder, 'secret.md'), 'secret');
      symlinkSync(join(folder, 'secret.md'), join(root, 'pages/link.md'));
      await expect(run(root, format, { out: join(target, 'out') })).rejects.toThrow(`Cannot read ${file}`);
      expect(readdirSync(target)).toEqual([]);
    },
  );
});

test('a folder that is no export is refused before anything is written', async () => {
  const out = join(scratchFolder(), 'new', 'out');
  await expect(run(scratchFolder(), 'chunks', { out })).rejects.toThrow('is not an export');
  expect(existsSync(join(out, '..'))).toBe(false);
});
