import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resolveCrawl } from '../../src/crawl/description.js';
import { reconvert } from '../../src/index.js';
import { crawlOptions } from '../../src/options/schema.js';
import { migrate } from '../../src/store/migrations.js';
import { Sql } from '../../src/store/sql.js';
import { sitemill } from '../support/cli.js';
import { crawlSite, readExport } from '../support/exports.js';
import { scratchFolder } from '../support/folders.js';
import { article, serveSite } from '../support/site.js';

// Each fixture is an export of this site, as the first release of its format wrote it. Never write one again.
const FIXTURES = join(import.meta.dirname, 'fixtures');
const ORIGIN = 'http://example.test';

test.each(readdirSync(FIXTURES))('an export in %s knows where to start', async (format) => {
  const { starts } = await resolveCrawl([], crawlOptions.parse({ out: copyOf(format) }), ['out']);
  expect(starts.map(String)).toEqual([`${ORIGIN}/`]);
});

test.each(readdirSync(FIXTURES))('an export in %s opens whole, and is recrawled', async (format) => {
  const out = copyOf(format);
  const before = readExport(out, ORIGIN);
  const kept = before.text('/kept');
  expect((await sitemill(['report', out, '--url', `${ORIGIN}/kept`])).stdout).toContain(before.row('/kept')!.file);
  expect((await sitemill(['export', out, '--format', 'chunks'])).stdout).toContain('all about Kept');

  // The server stands in as a proxy, since the export's origin is fixed and a test's port is not.
  const proxy = await serveSite({
    [`${ORIGIN}/`]: article('Home', ['/kept', '/edited', '/gone']),
    [`${ORIGIN}/kept`]: { status: 503 },
    [`${ORIGIN}/edited`]: article('Edited again'),
  });
  rmSync(join(out, before.row('/kept')!.file!));
  const after = await crawlSite(`${ORIGIN}/`, { out, proxy: proxy.url(), allowPrivate: true });
  expect(after.text('/kept')).toBe(kept);
  expect(after.changes.slice(0, before.changes.length)).toEqual(before.changes);
  expect(after.changes).toContainEqual(
    expect.objectContaining({ run: 2, page: '/edited', diff: expect.stringContaining('-# Edited\n') }),
  );
  expect(readFileSync(join(out, 'removed', after.removed[0]), 'utf8')).toContain('all about Gone');
});

function copyOf(format: string) {
  const out = scratchFolder();
  cpSync(join(FIXTURES, format), out, { recursive: true });
  return out;
}

test('the pages of format 1 are kept by reconvert, and gain their sources at the next crawl', async () => {
  const out = copyOf('format-1');
  const kept = readExport(out, ORIGIN).text('/kept');
  expect(await reconvert(out, { wholePage: true })).toMatchObject({
    pages: 4,
    alerts: [expect.stringContaining('4 of the pages have no stored source')],
  });
  expect(readExport(out, ORIGIN).text('/kept')).toBe(kept);
  const proxy = await serveSite({
    [`${ORIGIN}/`]: article('Home', ['/kept']),
    [`${ORIGIN}/kept`]: article('Kept', ['/']),
  });
  await crawlSite(`${ORIGIN}/`, {
    out,
    proxy: proxy.url(),
    allowPrivate: true,
    resetRules: true,
    confirmRemovals: true,
  });
  expect(await reconvert(out, { wholePage: true })).toMatchObject({ pages: 2, reconverted: 2, alerts: [] });
});

test('a migration that fails midway leaves format 1, and an unfinished run is taken up with all that it had', async () => {
  const out = copyOf('format-1');
  const sql = new Sql(join(out, '.state', 'state.db'));
  sql.db.exec(`UPDATE meta SET value = '{"number":1,"isOpen":true}' WHERE name = 'run';
    UPDATE queue SET state = 'active' WHERE url LIKE '%/gone';
    CREATE TRIGGER failure BEFORE DELETE ON meta BEGIN SELECT RAISE(ABORT, 'cut off'); END`);
  rmSync(join(out, 'changes.jsonl'));
  expect(() => migrate(sql, 1)).toThrow('cut off');
  expect([sql.value('PRAGMA user_version'), sql.value('SELECT count(*) FROM queue')]).toEqual([1, 4]);
  sql.db.exec('DROP TRIGGER failure');
  sql.close();

  const proxy = await serveSite({
    [`${ORIGIN}/`]: article('Home', ['/kept', '/edited', '/gone']),
    [`${ORIGIN}/robots.txt`]: { status: 404 },
    '*': { status: 503 },
  });
  const after = await crawlSite(`${ORIGIN}/`, { out, proxy: proxy.url(), allowPrivate: true });
  expect(after.summary).toMatchObject({ run: 1, pages: 4, added: 4 });
  expect(after.text('/gone')).toContain('all about Gone');
});
