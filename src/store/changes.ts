import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import type { Sql } from './sql.js';
import { writeInBatches, type ExportFiles } from './files.js';
import { parsePageFile } from './page-file.js';
import type { ChangeCause } from './record.js';
import { isExported, type ExportedRecord, type Records } from './records.js';

export const LOG = 'changes.jsonl';
/** Past this many changed lines, a diff replaces the whole file: finding the shortest one takes quadratic time. */
const MAX_DIFF_EDITS = 2000;
/** A page that was rewritten because our settings or converter changed is no change of the site. */
const KIND = `iif(change = 'changed' AND cause IS 'settings', 'reconverted', change)`;

export type Change = 'added' | 'changed' | 'removed';

export interface ChangeRow {
  readonly run: number;
  readonly url?: string;
  readonly path?: string;
  readonly change: Change;
  readonly file: string;
  readonly cause?: ChangeCause;
  readonly diff?: string;
}

interface Baseline {
  key: string;
  change: Change;
  file: string;
  /** The file as the run found it, and what identifies its content; null for a page that the run added. */
  text: string | null;
  signature: string | null;
  cause: ChangeCause | null;
}

export function signatureOf({ url, page }: ExportedRecord): string {
  return JSON.stringify([
    url,
    page.file,
    page.contentDigest,
    Object.entries(page.metadata)
      .filter(([, set]) => set)
      .sort(),
  ]);
}

/** One run's net changes. A page that is written twice in a run, or by a run that was killed, still changes once. */
export class Changes {
  constructor(
    private readonly sql: Sql,
    private readonly records: Records,
  ) {
    sql.db.exec(`CREATE TABLE IF NOT EXISTS changes (
      key TEXT PRIMARY KEY, change TEXT NOT NULL, file TEXT NOT NULL, cause TEXT, signature TEXT, text TEXT)`);
  }

  clear(): void {
    this.sql.run('DELETE FROM changes');
  }

  /** Call while the old body is still stored. */
  note(key: string, before: ExportedRecord | undefined, after: ExportedRecord | undefined, cause?: ChangeCause): void {
    const baseline = this.sql.row<Baseline>('SELECT * FROM changes WHERE key = ?', key) ?? {
      signature: before ? signatureOf(before) : null,
      text: before ? this.records.fileText(before) : null,
      cause,
    };
    if (baseline.signature === (after ? signatureOf(after) : null)) {
      this.sql.run('DELETE FROM changes WHERE key = ?', key);
      return;
    }
    const change: Change = !after ? 'removed' : baseline.signature === null ? 'added' : 'changed';
    const values = [key, change, (after ?? before)!.page.file, baseline.cause, baseline.signature, baseline.text];
    this.sql.run('INSERT OR REPLACE INTO changes VALUES (?, ?, ?, ?, ?, ?)', ...values);
  }

  /** For a page that is again as the run found it, so that its file is too. */
  retrievedAtIfUndone(record: ExportedRecord): string | undefined {
    const source = 'SELECT text FROM changes WHERE key = ? AND signature = ?';
    const text = this.sql.value<string>(source, record.key, signatureOf(record));
    return text && parsePageFile(text).retrievedAt;
  }

  of(key: string): Change | undefined {
    return this.sql.value<Change>('SELECT change FROM changes WHERE key = ?', key);
  }

  textBefore(key: string): string | undefined {
    return this.sql.value<string>('SELECT text FROM changes WHERE key = ?', key);
  }

  counts(): Record<Change | 'reconverted', number> {
    const totals = ['added', 'changed', 'removed', 'reconverted'].map((kind) => `total(${KIND} = '${kind}') ${kind}`);
    return this.sql.row(`SELECT ${totals.join()} FROM changes`)!;
  }

  /** The first pages with this change. The key is a URL, or the path of a converted file. */
  sample(change: Change, limit: number): { key: string; file: string }[] {
    return this.sql.rows(`SELECT key, file FROM changes WHERE ${KIND} = ? ORDER BY key LIMIT ?`, change, limit);
  }

  /** Appends this run's changes to the log, in place of whatever a killed attempt at that left. */
  async append(run: number, files: ExportFiles): Promise<void> {
    const { changed, reconverted } = this.counts();
    const diff = changed + reconverted > 0 ? await differ() : undefined;
    const attempt = this.records.meta<{ run: number; size: number }>('log');
    const path = join(files.root, LOG);
    if (attempt?.run !== run) this.records.setMeta('log', { run, size: files.sizeOf(LOG) });
    else if (files.sizeOf(LOG) > attempt.size) truncateSync(path, attempt.size);
    writeInBatches(path, 'a', this.lines(run, diff));
  }

  private *lines(run: number, diff: Diff | undefined): Generator<string> {
    for (const { key, change, file, text, cause } of this.sql.scan<Baseline>('SELECT * FROM changes WHERE key > ?')) {
      const record = this.records.get(key);
      const edit = change === 'changed' &&
        isExported(record) && { cause: cause ?? undefined, diff: diff?.(file, text!, this.records.fileText(record)) };
      const row: ChangeRow = { run, url: record ? record.url : key, path: record?.path, change, file, ...edit };
      yield `${JSON.stringify(row)}\n`;
    }
  }
}

type Diff = (file: string, before: string, after: string) => string;

async function differ(): Promise<Diff> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import('diff');
  const options = { context: 3, maxEditLength: MAX_DIFF_EDITS, headerOptions: FILE_HEADERS_ONLY };
  return (file, before, after) =>
    createTwoFilesPatch(`a/${file}`, `b/${file}`, before, after, undefined, undefined, options) ??
    wholeFileDiff(file, before, after);
}

function wholeFileDiff(file: string, before: string, after: string): string {
  const marked = (sign: string, text: string): string[] =>
    text
      .slice(0, -1)
      .split('\n')
      .map((line) => sign + line);
  const [removed, added] = [marked('-', before), marked('+', after)];
  const header = `--- a/${file}\n+++ b/${file}\n@@ -1,${removed.length} +1,${added.length} @@`;
  return `${[header].concat(removed, added).join('\n')}\n`;
}
