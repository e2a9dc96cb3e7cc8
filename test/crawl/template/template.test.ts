import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { convert, crawl, reconvert } from '../../../src/index.js';
import { bodyOfPageFile } from '../../../src/store/page-file.js';
import { sitemill, start } from '../../support/cli.js';
import { serveEditableSite } from '../../support/editable-site.js';
import { contentOf, crawlSite, readExport } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { documentOf, prose } from '../../support/prose.js';
import { lacksRedis, startRedis } from '../../support/redis.js';
import { serveSite } from '../../support/site.js';
import { ADDRESS, manual, manualPage, pathsOf, WARNING } from './site.js';

const read = (out: string, file: string) => readFileSync(join(out, file), 'utf8');
const filesOf = (out: string) => readExport(out).files.map((name) => read(out, `pages/${name}`));
const bodyOf = (path: string) =>
  `# Topic ${prose(path, 2)}\n\n${prose(`${path}a`, 40)}\n\n${WARNING}\n\n### Parameters\n\n\`\`\`\nimport acme\n\`\`\`\n\n${prose(`${path}b`, 40)}\n`;

test("the site's own boxes go and stand once in site.md, while repeated content stays", async () => {
  const site = await serveEditableSite(manual(14));
  const { out, text, row, changes } = await crawlSite(site.url());
  for (const path of pathsOf(14)) expect(bodyOfPageFile(text(path))).toBe(bodyOf(path));
  expect(row('/p3.html')).toMatchObject({ title: `Topic ${prose('/p3.html', 2)}`, quality: { grade: 'A' } });
  expect(text('/')).toContain(`Chapter ${prose('/p9.html', 3)}`);
  expect(changes.map(({ change }) => change)).toEqual(Array(15).fill('added'));
  expect(read(out, 'site.md')).toContain(ADDRESS);
  expect(read(out, 'site.md')).not.toContain(WARNING);
  expect(read(out, 'report.md')).toMatch(/site\.md[^]*15 pages[^]*“Acme Handbook”/);

  const shown = scratchFolder();
  await sitemill(['debug', site.url('/p3.html'), '--export', out, '--out', shown, '--render', 'never']);
  expect(read(shown, 'page.md')).toContain(bodyOf('/p3.html').trim());
  expect(read(shown, 'index.html')).toContain('data-dropped="site-template"');
  expect((await sitemill(['debug', site.url(), '--export', shown, '--out', scratchFolder()])).code).toBe(2);

  const files = filesOf(out);
  expect(await reconvert(out, { noTemplate: true })).toMatchObject({ reconverted: 15 });
  expect(text('/p3.html')).toContain('# Acme Handbook');
  expect(existsSync(join(out, 'site.md'))).toBe(false);
  await reconvert(out, { resetRules: true });
  expect(filesOf(out)).toEqual(files);
});

test('shuffled delays, a stop on the way and a reader of the stream all end with the same pages', async () => {
  const pages = manual(40);
  let seed = 1;
  const site = await serveSite({
    '*': async ({ url }) => (await sleep((seed = (seed * 48271) % 2147483647) % 12), pages[url!] ?? { status: 404 }),
  });
  const exportOf = (out: string) => [contentOf(out), read(out, 'site.md')];
  const first = exportOf((await crawlSite(site.url())).out);
  for (const concurrency of [2, 16])
    expect(exportOf((await crawlSite(site.url(), { concurrency })).out)).toEqual(first);

  const out = scratchFolder();
  const streamed = new Map<string, string>();
  for await (const page of crawl(site.url(), { out, rate: 0 }))
    if (streamed.set(page.file, page.markdown).size === 11) break;
  for await (const page of crawl(site.url(), { out, rate: 0 })) streamed.set(page.file, page.markdown);
  expect(exportOf(out)).toEqual(first);
  for (const [file, markdown] of streamed) expect(markdown).toBe(bodyOfPageFile(read(out, file)));
});

test.skipIf(lacksRedis)('workers give the same export', async () => {
  const [redis, site] = [await startRedis(), await serveEditableSite(manual(24))];
  const worker = start(['worker', '--redis', redis.url]);
  await vi.waitUntil(() => worker.output.stderr.includes('is ready'), { timeout: 60_000 });
  const { out } = await crawlSite(site.url(), { redis: redis.url });
  expect(contentOf(out)).toEqual(contentOf((await crawlSite(site.url())).out));
});

test('most pages are converted once', async () => {
  const site = await serveEditableSite(manual(80));
  let conversions = 0;
  await crawl(site.url(), { out: scratchFolder(), rate: 0, transform: (markdown) => (conversions++, markdown) })
    .summary;
  expect(conversions).toBeLessThan(81 + 25);
});

test.each([2, 12])('a page that is added to %i changes no other', async (count) => {
  const site = await serveEditableSite({
    ...manual(count),
    '/p0.html': manualPage('/p0.html', pathsOf(count), '<a href="/new"></a>'),
  });
  const { out } = await crawlSite(site.url());
  const files = filesOf(out);
  site.pages['/new'] = manualPage('/new', pathsOf(count));
  expect((await crawlSite(site.url(), { out })).summary).toMatchObject({ added: 1, changed: 0, reconverted: 0 });
  expect(filesOf(out)).toEqual(expect.arrayContaining(files));
});

test('new words in the menu and the footer change only site.md', async () => {
  const site = await serveEditableSite(manual(10));
  const { out } = await crawlSite(site.url());
  const files = filesOf(out);
  for (const [path, page] of Object.entries(manual(10)))
    site.pages[path] = page
      .replace(ADDRESS, 'We have moved to 3 Mill Lane, and close at noon')
      .replace('Spares', 'Parts');
  expect((await crawlSite(site.url(), { out })).summary).toMatchObject({ changed: 0, reconverted: 0, changesHeld: 0 });
  expect(filesOf(out)).toEqual(files);
  expect(read(out, 'site.md')).toContain('3 Mill Lane');
});

test('a "not found" page is still known once the template is', async () => {
  const pages = manual(12);
  pages['/p11.html'] = manualPage('/p11.html', pathsOf(12), '<p><a href="/dead">An old link</a></p>');
  const site = await serveSite({ ...pages, '*': manualPage('nothing', pathsOf(12)) });
  const { out, row } = await crawlSite(site.url());
  expect(row('/dead')).toMatchObject({ status: 'broken', reason: 'not-found-view' });
  expect((await crawlSite(site.url(), { out })).row('/dead')!.status).toBe('broken');
});

test('convert learns from a folder', async () => {
  const [folder, out] = [scratchFolder(), scratchFolder()];
  for (const path of pathsOf(12)) writeFileSync(join(folder, path), manualPage(path, pathsOf(12)));
  await convert(folder, { out, format: 'text' });
  expect(filesOf(out).filter((file) => file.includes('Spares'))).toEqual([]);
  expect(bodyOfPageFile(read(out, 'pages/p0.md'))).toBe(bodyOf('/p0.html'));
  expect(read(out, 'site.md')).toContain(ADDRESS);
  expect(await convert(folder, { out })).toMatchObject({ changed: 0, unchanged: 12 });
});

test('a page made of other pages is a compilation, and its originals and versions are not', async () => {
  const textOf = (seed: string) => [1, 2, 3].map((part) => `<p>${prose(seed + part, 30)}</p>`).join('');
  const all = (...seeds: string[]) => seeds.map((seed) => `<h2>${seed}</h2>${textOf(seed)}`).join('');
  const pages = {
    '/a': documentOf('A', textOf('a')),
    '/b': documentOf('B', textOf('b')),
    '/c': documentOf('C', textOf('c')),
    '/c-old': documentOf('C', `${textOf('c')}<p>This is an old version of it.</p>`),
    '/archive': documentOf('Archive', all('a', 'b')),
    '/print': documentOf('All', all('a', 'b', 'c')),
    '/original': documentOf('Original', textOf('x') + textOf('y')),
    '/reply-x': documentOf('Reply', `${textOf('x')}<p>${prose('reply x', 30)}</p>`),
    '/reply-y': documentOf('Answer', `${textOf('y')}<p>${prose('reply y', 30)}</p>`),
    '/v3': documentOf('Guide', ['g', 'h', 'i', 'j', 'k'].map(textOf).join('')),
    '/v2': documentOf('Guide', ['g', 'h', 'i', 'j'].map(textOf).join('')),
    '/v1': documentOf('Guide', ['g', 'h', 'i', 'k'].map(textOf).join('')),
    '/essay': documentOf('Essay', all('a', 'b', 'own')),
  };
  const site = await serveEditableSite({ ...pages, '/': documentOf('Home', textOf('home'), Object.keys(pages)) });
  const compilationsIn = ({ rows }: { rows: { kind?: string; url?: string }[] }) =>
    rows.filter(({ kind }) => kind === 'compilation').map(({ url }) => url!.slice(site.origin.length));
  const first = await crawlSite(site.url());
  expect(compilationsIn(first)).toEqual(['/archive', '/print']);
  expect(first.text('/print')).toContain(prose('c1', 30));
  site.pages['/c'] = site.pages['/c-old'] = { status: 410 };
  expect(compilationsIn(await crawlSite(site.url(), { out: first.out }))).toEqual(['/archive']);
});
