import { existsSync, readdirSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Quality } from '../model.js';
import { LOG } from './changes.js';
import type { ExportFiles } from './files.js';
import { manifestRowsIn, qualityOf, type ManifestRow } from './manifest.js';
import { digestOf, matchesItsDigest, pageFileOf, parsePageFile } from './page-file.js';
import type { PageRecord, StoredPage } from './record.js';
import type { Records } from './records.js';

/** The `run` of a rebuilt record, until a run meets it. */
export const REBUILT = 0;

const NOTHING = { headings: 0, tables: 0, rows: 0, links: 0, images: 0, codeBlocks: 0, listItems: 0 };
const UNKNOWN_QUALITY: Quality = {
  grade: 'C',
  reasons: ["its account of losses went with the export's state"],
  recall: null,
  kept: null,
  noise: null,
  partial: false,
  warnings: [],
  missing: [],
  structure: { before: NOTHING, after: NOTHING },
};

/**
 * Fills empty records from the manifest and the page files of an export whose state is gone. Gives the number of its
 * last run and a note for the user, or nothing for a folder that holds no export. Call inside a transaction.
 */
export function rebuild(files: ExportFiles, records: Records): { run: number; note: string } | undefined {
  // A manifest may come from anyone, so it can only name what this walk found.
  const unclaimed = pageFilesIn(files.root);
  const adopt = (record: PageRecord, file: string, row: Partial<ManifestRow>): void => {
    const { page, body } = storedPageOf(file, files.read(file)!.toString(), row);
    records.put({ ...record, page });
    records.setBody(record.key, body);
  };

  let [rows, isConverted] = [0, false];
  for (const row of manifestRowsIn(files.root)) {
    rows++;
    isConverted ||= row.depth === undefined;
    if (row.file === undefined) records.put(recordOf(row));
    else if (unclaimed.delete(row.file)) adopt(recordOf(row), row.file, row);
  }
  if (rows + unclaimed.size === 0) return undefined;

  // These came from a run that was killed before it wrote the manifest.
  let unnamed = 0;
  for (const file of unclaimed) {
    const text = files.read(file)!.toString();
    const { url } = parsePageFile(text);
    if (url && URL.canParse(url) && pageFileOf(url) === file)
      adopt({ key: url, url, status: 'ok', run: REBUILT }, file, {});
    else if (matchesItsDigest(text)) unnamed++;
  }
  if (!isConverted && records.count('all') > 0) records.setMeta('journeys', journeysOf(records));

  const note = [
    `The state in ${join(files.root, '.state')} was lost, and was rebuilt from the manifest and the page files`,
    ` (pages found: ${records.count('exported')}).`,
    isConverted ? '' : ' Every page is downloaded again, and remembered rules such as --selector must be given again.',
    unnamed > 0
      ? ` Files in pages/ that the manifest does not list (${unnamed}) stay; convert their inputs again.`
      : '',
  ].join('');
  return { run: lastRunIn(files.read(LOG)), note };
}

function pageFilesIn(root: string): Set<string> {
  const folder = join(root, 'pages');
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return new Set(
    entries
      .filter((entry) => entry.isFile() && entry.name.endsWith('.md'))
      .map(({ parentPath, name }) => relative(root, join(parentPath, name)).replaceAll(sep, '/')),
  );
}

function recordOf(row: ManifestRow): PageRecord {
  const { url, path, status, reason, detail, depth } = row;
  const { redirect_to: redirectTo, found_on: foundOn, http_status: httpStatus, checked_at: checkedAt } = row;
  const key = (path ?? url)!;
  return { key, url, path, status, reason, detail, redirectTo, depth, foundOn, httpStatus, checkedAt, run: REBUILT };
}

/** The file is all that is left of a page, so its body counts even when it was edited; its old digest then gives it away. */
function storedPageOf(file: string, text: string, row: Partial<ManifestRow>): { page: StoredPage; body: string } {
  const { body, metadata, retrievedAt, duplicateOf } = parsePageFile(text);
  const contentDigest = digestOf(body);
  const listed = row.content_digest === contentDigest && { title: row.title, description: row.description };
  const page = {
    file,
    kind: row.kind,
    comments: row.comments,
    metadata: { ...metadata, ...listed },
    headings: row.headings,
    contentDigest,
    duplicateOf,
    retrievedAt,
    rendered: row.rendered ?? false,
    renderReason: row.render_reason,
    quality: qualityOf(row) ?? UNKNOWN_QUALITY,
    source: row.source ?? { type: 'application/octet-stream', size: 0 },
    attempts: row.attempts ?? [],
  };
  return { page, body };
}

/** Where each start URL led. Without a manifest to name them, the origins of the pages stand in. */
function journeysOf(records: Records): Record<string, string[]> {
  const journeys: Record<string, string[]> = {};
  const origins = new Set<string>();
  for (const { key, depth, foundOn, redirectTo, page } of records.scan('all')) {
    if (page && URL.canParse(key)) origins.add(`${new URL(key).origin}/`);
    if (depth !== 0 || foundOn) continue;
    const hops = (journeys[key] = [key]);
    for (let next = redirectTo; next && !hops.includes(next); next = records.get(next)?.redirectTo) hops.push(next);
  }
  if (Object.keys(journeys).length > 0) return journeys;
  return Object.fromEntries([...origins].map((origin) => [origin, [origin]]));
}

function lastRunIn(log: Buffer | undefined): number {
  const start = (log?.lastIndexOf('\n{"run":') ?? -1) + 1;
  return Number(/^\{"run":(\d+),/.exec(log?.toString('utf8', start, start + 32) ?? '')?.[1] ?? 1);
}
