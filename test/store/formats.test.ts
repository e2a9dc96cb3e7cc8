import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sitemill } from '../support/cli.js';
import { crawlSite, readExport } from '../support/exports.js';
import { scratchFolder } from '../support/folders.js';
import { article, serveSite } from '../support/site.js';

// Each fixture is an export of this site, as the first release of its format wrote it. Never write one again.
const FIXTURES = join(import.meta.dirname, 'fixtures');
const ORIGIN = 'http://example.test';

test.each(readdirSync(FIXTURES))('an export in %s opens whole, and is recrawled', async (format) => {
  const out = scratchFolder();
  cpSync(join(FIXTURES, format), out, { recursive: true });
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
