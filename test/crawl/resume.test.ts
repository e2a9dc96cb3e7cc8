import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { Sql } from '../../src/store/sql.js';
import { MAIN, sitemill, start } from '../support/cli.js';
import { contentOf, crawlSite, readExport } from '../support/exports.js';
import { scratchFolder } from '../support/folders.js';
import { article, serveSite } from '../support/site.js';

/** A tree of pages. `onPage` hears how many have been asked for. */
async function serveTree(size: number, hooks: { onPage?: (count: number) => void } = {}) {
  let count = 0;
  return serveSite({
    '*': ({ url }) => {
      if (!/^\/\d*$/.test(url!)) return { status: 404 };
      hooks.onPage?.(++count);
      const number = Number(url!.slice(1));
      const children = [1, 2, 3].map((step) => number * 3 + step).filter((child) => child < size);
      return article(
        `Page ${number % 40}`,
        children.map((child) => `/${child}`),
      );
    },
  });
}

test('killed five times, a crawl ends as an unbroken one does, and repeats only what was in flight', async () => {
  const hooks: Parameters<typeof serveTree>[1] = {};
  const site = await serveTree(120, hooks);
  const out = scratchFolder();
  const args = ['crawl', site.url(), '--rate', '0', '--concurrency', '4', '--out', out];
  for (const killAt of [1, 20, 45, 70, 100]) {
    const run = start(args);
    hooks.onPage = (count) => count >= killAt && run.child.kill('SIGKILL');
    expect((await run.done).code).toBeNull();
    for (const name of readExport(out).files)
      expect(readFileSync(join(out, 'pages', name), 'utf8')).toMatch(/about Page \d+\.\n$/);
  }
  hooks.onPage = undefined;
  expect((await crawlSite(site.url(), { out })).summary).toMatchObject({ result: 'done', problems: [] });
  expect(site.requests.filter(({ path }) => /^\/\d*$/.test(path)).length).toBeLessThanOrEqual(120 + 5 * 4);
  expect(readExport(out).files).toHaveLength(120);
  expect(contentOf(out)).toEqual(contentOf((await crawlSite(site.url())).out));
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
] as const)('%s exits with %i, and the same command resumes', async (signal, code) => {
  const hooks: Parameters<typeof serveTree>[1] = {};
  const site = await serveTree(50, hooks);
  const args = ['crawl', site.url(), '--rate', '0', '--out', scratchFolder(), '--json'];
  const run = start(args);
  hooks.onPage = (count) => count === 20 && run.child.kill(signal);
  expect(await run.done).toMatchObject({ code, stderr: expect.stringContaining('The same command resumes') });
  const resumed = await sitemill(args);
  expect(resumed.stderr).toContain('Resuming run 1');
  expect(JSON.parse(resumed.stdout)).toMatchObject({ run: 1, pages: 50, added: 50 });
  expect(site.hits('/')).toBe(1);
});

test('a crawl can be interrupted while it sorts the links of a large round, and resumes there', async () => {
  const links = Array.from({ length: 1200 }, (_, index) => `/${index + 1}`);
  const site = await serveSite({
    '*': ({ url }) => (/^\/\d*$/.test(url!) ? article(`Page ${url}`, url === '/' ? links : []) : { status: 404 }),
  });
  const options = { out: scratchFolder(), maxPages: 5 };
  const stop = new AbortController();
  const stopWhenHalfSorted = async () => {
    const sql = new Sql(join(options.out, '.state/state.db'));
    while (site.requests.filter(({ path }) => links.includes(path)).length === 0 && !stop.signal.aborted) {
      if (sql.value('SELECT count(family) BETWEEN 1 AND count(*) - 1 FROM sightings')) stop.abort();
      await breathe();
    }
    sql.close();
  };
  const watcher = { signal: stop.signal, onPage: () => void stopWhenHalfSorted() };
  expect((await crawlSite(site.url(), options, watcher)).summary).toMatchObject({ interrupted: true, pages: 1 });
  await crawlSite(site.url(), options);
  expect(contentOf(options.out)).toEqual(contentOf((await crawlSite(site.url(), { maxPages: 5 })).out));
});

test('an unfinished run waits for a site that is down, instead of failing all that is left', async () => {
  const hooks: Parameters<typeof serveTree>[1] = {};
  const site = await serveTree(50, hooks);
  const out = scratchFolder();
  const run = start(['crawl', site.url(), '--rate', '0', '--out', out]);
  hooks.onPage = (count) => count === 20 && run.child.kill('SIGKILL');
  await run.done;
  site.routes['/robots.txt'] = { status: 503 };
  await expect(crawlSite(site.url(), { out })).rejects.toMatchObject({
    kind: 'fatal',
    message: expect.stringContaining('answered 503'),
  });
  delete site.routes['/robots.txt'];
  expect((await crawlSite(site.url(), { out })).summary).toMatchObject({ run: 1, pages: 50 });
});

test('a second process on the same folder is refused', async () => {
  const site = await serveSite({ '/': article('Home', ['/never']), '/never': () => {} });
  const out = scratchFolder();
  const first = crawlSite(site.url(), { out });
  await vi.waitUntil(() => site.hits('/never') > 0, 60_000);
  const second = await sitemill(['crawl', site.url(), '--rate', '0', '--out', out]);
  site.close();
  await first;
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('is locked') });
});

test.skipIf(process.platform === 'win32')(
  'a disk that takes no more stops the run cleanly, and it resumes',
  async () => {
    const site = await serveTree(60);
    const out = scratchFolder();
    const args = ['crawl', site.url(), '--rate', '0', '--out', out];
    const child = spawn('bash', ['-c', 'ulimit -f 1000; exec "$@"', '-', process.execPath, MAIN, ...args]);
    const [stderr, [code]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
    expect(stderr.join('')).toMatch(/Cannot write to .*disk may be full/);
    expect(code).toBe(1);
    expect((await crawlSite(site.url(), { out })).summary).toMatchObject({ run: 1, pages: 60 });
  },
);

test("a stranger's folder, another site's export and a newer format are refused untouched", async () => {
  const [site, other] = [await serveTree(2), await serveTree(2)];
  const notes = scratchFolder();
  writeFileSync(join(notes, 'notes.txt'), 'mine');
  await expect(crawlSite(site.url(), { out: notes })).rejects.toThrow('not empty and is not an export');
  expect(existsSync(join(notes, '.state'))).toBe(false);

  const { out } = await crawlSite(site.url());
  const before = contentOf(out);
  await expect(crawlSite(other.url(), { out })).rejects.toThrow(`another site, ${site.origin}`);
  const sql = new Sql(join(out, '.state/state.db'));
  sql.run('PRAGMA user_version = 99');
  sql.close();
  await expect(crawlSite(site.url(), { out })).rejects.toThrow('newer sitemill');
  expect(contentOf(out)).toEqual(before);
});

test('a first crawl that cannot start leaves no folder behind', async () => {
  const site = await serveSite({});
  const out = join(scratchFolder(), 'export');
  await expect(crawlSite(site.url(), { out })).rejects.toThrow('HTTP 404');
  expect(existsSync(out)).toBe(false);
});
