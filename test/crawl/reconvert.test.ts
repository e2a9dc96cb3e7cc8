import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { convert, reconvert } from '../../src/index.js';
import { sitemill, start } from '../support/cli.js';
import { serveEditableSite } from '../support/editable-site.js';
import { crawlSite, readExport } from '../support/exports.js';
import { scratchFolder } from '../support/folders.js';
import { documentOf, prose } from '../support/prose.js';

const withNote = (title: string, more = '', links: string[] = []) =>
  documentOf(
    title,
    `<p>${prose(title)}</p><p class="note">A note on ${title} that the user does not want.</p>${more}`,
    links,
  );
const pagesOf = (out: string) => readExport(out).files.map((name) => readFileSync(join(out, 'pages', name), 'utf8'));
const withoutTimes = (pages: string[]) => pages.map((page) => page.replace(/^retrieved_at.*/m, ''));
const PICTURE = { headers: { 'content-type': 'image/svg+xml' }, body: '<svg xmlns="http://www.w3.org/2000/svg"/>' };

test('reconvert gives what a fresh crawl would, for static, framed and rendered pages, with no request', async () => {
  const site = await serveEditableSite({
    '/': withNote('Home', '<img src="/map.svg" alt="Map" width="400" height="300">', ['/framed', '/app', '/down']),
    '/framed': withNote('Framed', '<iframe src="/inner"></iframe>'),
    '/inner': withNote('Inner'),
    '/app': `<div id="app"></div><script>app.innerHTML = ${JSON.stringify(withNote('App'))}</script>`,
    '/down': withNote('Down'),
    '/map.svg': PICTURE,
  });
  const fresh = await crawlSite(site.url(), { remove: '.note', assets: true });
  const first = await crawlSite(site.url(), { assets: true });
  site.pages['/down'] = { status: 503 };
  await crawlSite(site.url(), { out: first.out, assets: true });
  site.requests.length = 0;

  const { code, stdout } = await sitemill(['reconvert', first.out, '--remove', '.note', '--json']);
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { run: 3, reconverted: 5, changed: 0, failed: 0 }]);
  expect(site.requests).toEqual([]);
  expect(withoutTimes(pagesOf(first.out))).toEqual(withoutTimes(pagesOf(fresh.out)));
  const after = readExport(first.out, site.origin);
  expect(after.text('/')).toContain('](../assets/');
  expect(after.rows.map((row) => row.retrieved_at)).toEqual(first.rows.map((row) => row.retrieved_at));
  expect(after.changes.filter(({ run }) => run === 3).map(({ cause }) => cause)).toEqual(Array(5).fill('settings'));
  expect(after.row('/down')!.status).toBe('failed');
  expect((await crawlSite(site.url(), { out: first.out, assets: true })).summary).toMatchObject({
    changed: 0,
    reconverted: 0,
  });
  expect(await reconvert(first.out, { resetRules: true })).toMatchObject({ reconverted: 5 });
});

test('a killed reconvert is finished by the same command, and logs each page once', async () => {
  const paths = Array.from({ length: 150 }, (_, at) => `/page-${at}`);
  const site = await serveEditableSite({
    '/': withNote('Home', '', paths),
    ...Object.fromEntries(paths.map((path) => [path, withNote(path)])),
  });
  const { out, row } = await crawlSite(site.url());
  const command = ['reconvert', out, '--remove', '.note', '--concurrency', '1'];
  const killed = start(command);
  await vi.waitUntil(() => !readFileSync(join(out, row('/')!.file!), 'utf8').includes('A note'), {
    interval: 2,
    timeout: 60_000,
  });
  killed.child.kill('SIGKILL');
  expect((await killed.done).code).toBeNull();
  expect((await sitemill(command)).code).toBe(0);
  expect(pagesOf(out).filter((page) => page.includes('A note'))).toEqual([]);
  expect(
    readExport(out)
      .changes.filter(({ run }) => run > 1)
      .map(({ run }) => run),
  ).toEqual(Array(151).fill(2));
});

test('a recrawl under new options sends its validators, and converts from the source', async () => {
  const site = await serveEditableSite({
    '/': withNote('Home', '<img src="/map.svg" width="400" height="300">'),
    '/map.svg': PICTURE,
  });
  const first = await crawlSite(site.url());
  const second = await crawlSite(site.url(), { out: first.out, remove: '.note', assets: true });
  expect(second.row('/')).toMatchObject({
    http_status: 304,
    change: 'changed',
    retrieved_at: first.row('/')!.retrieved_at,
  });
  expect(second.text('/')).not.toContain('A note');
  expect(second.changes.at(-1)).toMatchObject({ cause: 'settings' });
  rmSync(join(first.out, 'assets'), { recursive: true });
  await crawlSite(site.url(), { out: first.out, assets: true });
  expect(site.hits('/map.svg')).toBe(2);
  expect((await crawlSite(site.url(), { out: first.out, render: 'always' })).row('/')).toMatchObject({
    http_status: 200,
    rendered: true,
  });
});

test('only the owner can read the sources', async () => {
  const { out } = await crawlSite((await serveEditableSite({ '/': withNote('Home') })).url());
  expect(statSync(join(out, '.state')).mode & 0o777).toBe(0o700);
});

test('reconvert names why it cannot work on a folder', async () => {
  const [folder, out] = [scratchFolder(), scratchFolder()];
  await expect(reconvert(folder)).rejects.toThrow('has no .state/state.db');
  writeFileSync(join(folder, 'a.html'), withNote('File'));
  await convert(folder, { out });
  await expect(reconvert(out)).rejects.toThrow('run `convert` again');
  const crawled = await crawlSite((await serveEditableSite({ '/': withNote('Home') })).url());
  await expect(reconvert(crawled.out, { assets: true })).rejects.toThrow('crawled without --assets');
});
