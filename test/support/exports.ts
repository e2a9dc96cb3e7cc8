import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCrawl } from '../../src/crawl/index.js';
import type { CrawlWatcher } from '../../src/crawl/types.js';
import { parseOptions } from '../../src/options/parse.js';
import { crawlOptions } from '../../src/options/schema.js';
import type { ManifestRow } from '../../src/store/manifest.js';
import { scratchFolder } from './folders.js';

export function fileOf(url: string) {
  return `pages/${createHash('sha256').update(url).digest('hex')}.md`;
}

function jsonLines(path: string) {
  if (!existsSync(path)) return [];
  return readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** Reads an export as it is now. Pages are named by their path on `origin`. */
export function readExport(out: string, origin = '') {
  const rows: ManifestRow[] = jsonLines(join(out, 'manifest.jsonl'));
  const pathOf = (url: string) => (url.startsWith(origin) ? url.slice(origin.length) : url);
  const namesIn = (folder: string) => (existsSync(join(out, folder)) ? readdirSync(join(out, folder)).sort() : []);
  return {
    out,
    rows,
    files: namesIn('pages'),
    removed: namesIn('removed'),
    changes: jsonLines(join(out, 'changes.jsonl')).map((row) => ({ ...row, page: pathOf(row.url ?? row.path) })),
    exported: rows.filter((row) => row.status === 'ok').map((row) => pathOf(row.url ?? row.path!)),
    row: (path: string) => rows.find((row) => pathOf(row.url ?? row.path!) === path),
    text: (path: string) => readFileSync(join(out, fileOf(origin + path)), 'utf8'),
  };
}

/** Crawls in this process, unpaced and without retries unless `options` says otherwise. */
export async function crawlSite(
  start: string | string[],
  options: Record<string, unknown> = {},
  watcher: CrawlWatcher = {},
) {
  const starts = [start].flat().map((url) => new URL(url));
  const parsed = parseOptions(crawlOptions, { rate: 0, retries: 0, ...options, out: options.out ?? scratchFolder() });
  const summary = await runCrawl(starts, parsed, watcher);
  return { summary, ...readExport(summary.out, starts[0].origin) };
}

/** The manifest, the change log and every page, less their times, for comparing two exports. */
export function contentOf(out: string) {
  const files = ['manifest.jsonl', 'changes.jsonl', ...readExport(out).files.map((name) => `pages/${name}`)];
  return files.map((file) => [file, readFileSync(join(out, file), 'utf8').replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, '')]);
}
