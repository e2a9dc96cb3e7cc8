import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sitemill } from '../support/cli.js';
import { readExport } from '../support/exports.js';
import { article, serveSite } from '../support/site.js';
import { folderOf } from './support.js';

const PAGE = '<title>A &lt;b&gt;</title><h1>Guide</h1><p>Read <a href="next.html">the next page</a> now.</p>';
const convertIn = (files: Record<string, string | Uint8Array>, ...args: string[]) =>
  sitemill(['convert', ...args], { cwd: folderOf(files) });

test('one file prints to stdout, with nothing made up about its source', async () => {
  const { code, stdout, stderr } = await convertIn({ 'a.html': PAGE }, 'a.html');
  expect([code, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(
    /^---\ntitle: "A <b>"\ncontent_digest: "sha256:\w{64}"\n---\n\n# Guide\n\nRead \[the next page\]\(next.html\) now.\n$/,
  );
});

test('stdin takes its source from options, in each format', async () => {
  const as = async (format: string) => {
    const args = ['convert', '-', '--source-url', 'https://a.test/d/a', '--retrieved-at', '2026-05-01T12:00:00+02:00'];
    return (await sitemill([...args, '--format', format], { input: PAGE })).stdout;
  };
  expect(await as('text')).toBe('Guide\n\nRead the next page now.\n');
  expect(await as('html')).toMatch(/<title>A &lt;b&gt;<\/title>.*<a href="https:\/\/a.test\/d\/next.html">/s);
  expect(JSON.parse(await as('json'))).toMatchObject({
    source_url: 'https://a.test/d/a',
    retrieved_at: '2026-05-01T10:00:00.000Z',
    markdown: expect.stringMatching(/^# Guide/),
    quality: { grade: 'A' },
  });
});

test('a URL is fetched under robots.txt', async () => {
  const site = await serveSite({ '/a': article('Alpha'), '/robots.txt': { body: 'User-agent: *\nDisallow: /b' } });
  expect((await sitemill(['convert', site.url('/a').replace('http://', '')])).stdout).toContain(
    `source_url: "${site.url('/a')}"`,
  );
  expect(await sitemill(['convert', site.url('/b')])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('robots.txt'),
  });
  expect(site.hits('/b')).toBe(0);
});

test('a guessed encoding is named, and --encoding overrules it', async () => {
  const files = {
    'a.txt': Buffer.from('Le café est très chaud à Paris, et la crème brûlée est déjà prête.', 'latin1'),
  };
  expect(await convertIn(files, 'a.txt')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('très chaud à'),
    stderr: expect.stringContaining('--encoding'),
  });
  expect((await convertIn(files, 'a.txt', '--encoding', 'cp1251')).stdout).toContain('trиs');
});

test.each([
  [['missing.html'], 1, 'no such file'],
  [['empty.html'], 1, 'no text or image'],
  [['a.rtf'], 0, 'RTF is not supported'],
  [['a.html', '--format', 'pdf'], 2, '--format'],
  [['a.html', '--retrieved-at', '01/02/2026'], 2, 'ISO 8601'],
  [['a.html', '--assets'], 2, '--out'],
  [['a.html', '--out', '.'], 2, 'not empty'],
])('%j exits with %i', async (args, code, message) => {
  const result = await convertIn({ 'a.html': PAGE, 'empty.html': '', 'a.rtf': '{\\rtf1 x}' }, ...args);
  expect(result).toEqual({ code, stdout: '', stderr: expect.stringContaining(message) });
});

test('in a folder, one bad file fails alone', async () => {
  const cwd = folderOf({ 'in/a.html': PAGE, 'in/b.pdf': '%PDF-1.7 cut' });
  const { code, stdout } = await sitemill(['convert', 'in', '--json', '--format', 'text'], { cwd });
  expect([code, JSON.parse(stdout)]).toMatchObject([3, { ok: 1, failed: 1 }]);
  const out = join(cwd, 'storage/in');
  expect(readExport(out).row('b.pdf')).toMatchObject({
    status: 'failed',
    detail: expect.stringContaining('cut short'),
  });
  expect(readFileSync(join(out, 'pages/a.txt'), 'utf8')).toBe('Guide\n\nRead the next page now.\n');
  expect(readFileSync(join(out, 'report.md'), 'utf8')).toContain('b.pdf');
});
