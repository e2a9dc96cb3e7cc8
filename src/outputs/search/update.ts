import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { SitemillError } from '../../errors.js';
import { MANIFEST } from '../../store/manifest.js';
import { bodyOfPageFile } from '../../store/page-file.js';
import { errorCodeOf, type Sql } from '../../store/sql.js';
import { isPage, readPageFile, type PageRow } from '../export/pages.js';
import { checkedRows } from '../export/rows.js';
import { factOf, setFact, writing } from './index-file.js';
import { columnsOf, recordsOf } from './records.js';

/** A passage's id is its page's, followed by this many bits of its own. */
export const PASSAGE_BITS = 20;
/** Each batch is committed, so an interrupted build goes on where it stopped. */
const BATCH_PAGES = 2000;
const BATCH_MS = 1000;

export type IndexedPage = Pick<PageRow, 'url' | 'path' | 'file' | 'kind' | 'duplicate_of' | 'title'> & {
  readonly grade?: string;
};

/** The stamp changes with anything in the row that the index depends on. */
interface StampedRow {
  readonly row: PageRow;
  readonly stamp: string;
}

export interface UpdateWatcher {
  /** Stops the building of an index. The next search goes on with it. */
  readonly signal?: AbortSignal;
  /** Told once for each export whose index takes a while. */
  readonly onNotice?: (message: string) => void;
}

/** Indexes the pages that the manifest describes otherwise than the index, and counts those that could not be read. */
export async function update(sql: Sql, root: string, { signal, onNotice }: UpdateWatcher): Promise<{ unread: number }> {
  const { size, mtimeMs } = statSync(join(root, MANIFEST));
  const state = `${size} ${mtimeMs}`;
  if (factOf(sql, 'manifest') === state) return { unread: 0 };
  const listed = new Set<string>();
  const due: StampedRow[] = [];
  const counts = { unread: 0, ahead: 0 };
  let batches = 0;
  const commitDue = async (): Promise<void> => {
    while (due.length > 0) {
      const end = performance.now() + BATCH_MS;
      writing(sql, () => {
        setFact(sql, 'manifest', '');
        while (due.length > 0 && performance.now() < end) replacePage(sql, root, due.shift()!, counts);
      });
      if (++batches === 2) onNotice?.(`Indexing ${root}. Later searches index only what has changed.`);
      await breathe(undefined, { signal });
    }
  };
  for await (const row of checkedRows(root)) {
    if (!isPage(row) || listed.has(row.file)) continue;
    listed.add(row.file);
    const stamp = stampOf(row);
    if (storedPage(sql, row.file)?.stamp !== stamp && due.push({ row, stamp }) === BATCH_PAGES) await commitDue();
  }
  await commitDue();
  const gone = sql.rows<{ file: string }>('SELECT file FROM pages').filter(({ file }) => !listed.has(file));
  if (gone.length > 0) writing(sql, () => gone.forEach(({ file }) => removePage(sql, file)));
  if (counts.unread + counts.ahead === 0) noteCurrent(sql, state);
  return counts;
}

function noteCurrent(sql: Sql, state: string): void {
  try {
    setFact(sql, 'manifest', state);
  } catch (error) {
    // A read-only copy has other times than the original, and the same pages.
    if (!/^SQLITE_(READONLY|CANTOPEN)/.test(errorCodeOf(error))) throw error;
  }
}

function indexedOf({ url, path, file, kind, duplicate_of, title, quality }: PageRow): IndexedPage {
  return { url, path, file, kind, duplicate_of, title, grade: quality?.grade };
}

function stampOf(row: PageRow): string {
  return hash('sha1', JSON.stringify([indexedOf(row), row.content_digest, row.headings]), 'base64');
}

function storedPage(sql: Sql, file: string): { id: number; title: string; stamp: string } | undefined {
  return sql.row('SELECT id, title, stamp FROM pages WHERE file = ?', file);
}

function replacePage(
  sql: Sql,
  root: string,
  { row, stamp }: StampedRow,
  counts: { unread: number; ahead: number },
): void {
  const stored = storedPage(sql, row.file);
  // Another search may have got here first.
  if (stored?.stamp === stamp) return;
  if (stored) removePage(sql, row.file);
  let text = '';
  try {
    if (!row.duplicate_of) text = readPageFile(root, row);
  } catch (error) {
    if (!(error instanceof SitemillError)) throw error;
    return void counts.unread++;
  }
  // A running crawl writes the manifest last. Its new text is indexed now, and again once the manifest describes it.
  const digest = /^content_digest: "(.*)"$/m.exec(text)?.[1];
  const isAhead = digest !== undefined && digest !== row.content_digest;
  if (isAhead) counts.ahead++;
  const title = row.title ?? '';
  const values = [row.file, isAhead ? '' : stamp, row.kind, title, JSON.stringify(indexedOf(row))];
  // With RETURNING, SQLite would open a savepoint, at which FTS5 writes out all that it has gathered.
  sql.run('INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?)', ...values);
  const page = sql.value<number>('SELECT last_insert_rowid()')!;
  recordsOf(row, bodyOfPageFile(text))
    .slice(0, 2 ** PASSAGE_BITS)
    .forEach((record, index) => {
      const id = page * 2 ** PASSAGE_BITS + index;
      const { fragment, headings, part, weight, isDated, text } = record;
      sql.run(
        'INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?)',
        id,
        fragment,
        JSON.stringify(headings),
        part,
        weight,
        +isDated,
        text,
      );
      sql.run(
        'INSERT INTO words (rowid, title, above, heading, text) VALUES (?, ?, ?, ?, ?)',
        BigInt(id),
        ...columnsOf(title, record),
      );
      for (const { name, strength, target } of record.names) {
        const own = [target?.fragment, target && JSON.stringify(target.headings)];
        sql.run('INSERT INTO names VALUES (?, ?, ?, ?, ?)', id, name, strength, ...own);
      }
    });
}

function removePage(sql: Sql, file: string): void {
  const page = storedPage(sql, file);
  if (!page) return;
  const range = [page.id, page.id + 1].map((id) => id * 2 ** PASSAGE_BITS);
  const passages = sql.rows<{ id: number; headings: string; text: string }>(
    'SELECT id, headings, text FROM passages WHERE id >= ? AND id < ?',
    ...range,
  );
  // Told the words, FTS5 corrects its counts too, so an updated index ranks as a new one does.
  for (const { id, headings, text } of passages) {
    const columns = columnsOf(page.title, { headings: JSON.parse(headings) as string[], text });
    sql.run(
      "INSERT INTO words (words, rowid, title, above, heading, text) VALUES ('delete', ?, ?, ?, ?, ?)",
      BigInt(id),
      ...columns,
    );
  }
  for (const table of ['passages', 'names']) sql.run(`DELETE FROM ${table} WHERE id >= ? AND id < ?`, ...range);
  sql.run('DELETE FROM pages WHERE id = ?', page.id);
}
