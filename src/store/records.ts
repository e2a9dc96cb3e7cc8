import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Sql } from './sql.js';
import { pageFileText } from './page-file.js';
import type { PageRecord, StoredPage } from './record.js';

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS records (
    key TEXT PRIMARY KEY, status TEXT NOT NULL, run INTEGER NOT NULL, departing INTEGER NOT NULL,
    file TEXT, digest TEXT, duplicate_of TEXT, record TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS copies ON records (digest, length(key), key) WHERE digest IS NOT NULL;
  CREATE TABLE IF NOT EXISTS bodies (key TEXT PRIMARY KEY, body BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS sources (key TEXT PRIMARY KEY, source BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS links (key TEXT PRIMARY KEY, links BLOB NOT NULL);`;

const FILTERS = {
  all: 'true',
  exported: 'file IS NOT NULL',
  failed: `status = 'failed'`,
  departing: `departing AND run = (SELECT value ->> 'number' FROM meta WHERE name = 'run')`,
  // Pages whose `duplicate_of` no longer names the copy with the shortest URL.
  misattributed: `digest IS NOT NULL AND duplicate_of IS NOT (
    SELECT nullif(substr(first.file, 7), substr(records.file, 7)) FROM records first
    WHERE first.digest = records.digest ORDER BY length(first.key), first.key LIMIT 1)`,
};

export type ExportedRecord = PageRecord & { readonly page: StoredPage };

/** The export's source of truth. Bodies are kept here too, so that any page file can be written again. */
export class Records {
  constructor(private readonly sql: Sql) {
    sql.db.exec(SCHEMA);
  }

  meta<T>(name: string): T | undefined {
    const value = this.sql.value<string>('SELECT value FROM meta WHERE name = ?', name);
    return value === undefined ? undefined : (JSON.parse(value) as T);
  }

  setMeta(name: string, value: unknown): void {
    this.sql.run('INSERT OR REPLACE INTO meta VALUES (?, ?)', name, JSON.stringify(value));
  }

  get(key: string): PageRecord | undefined {
    const record = this.sql.value<string>('SELECT record FROM records WHERE key = ?', key);
    return record === undefined ? undefined : (JSON.parse(record) as PageRecord);
  }

  put(record: PageRecord): void {
    const { key, status, run, departure, page } = record;
    const columns = [key, status, run, departure ? 1 : 0, page?.file, page?.contentDigest, page?.duplicateOf];
    this.sql.run('INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?)', ...columns, JSON.stringify(record));
  }

  /** In the order of their keys, by code point. */
  scan(filter: 'exported' | 'departing' | 'misattributed'): Generator<ExportedRecord>;
  scan(filter: keyof typeof FILTERS): Generator<PageRecord>;
  *scan(filter: keyof typeof FILTERS): Generator<PageRecord> {
    const source = `SELECT key, record FROM records WHERE ${FILTERS[filter]} AND key > ?`;
    for (const { record } of this.sql.scan<{ key: string; record: string }>(source))
      yield JSON.parse(record) as PageRecord;
  }

  count(filter: keyof typeof FILTERS): number {
    return this.sql.value<number>(`SELECT count(*) FROM records WHERE ${FILTERS[filter]}`)!;
  }

  /** Drops the rows without a file that `run` did not meet. Those of removed pages stay, as their files do. */
  forgetUnmet(run: number): void {
    this.sql.run(`DELETE FROM records WHERE run < ? AND file IS NULL AND status != 'removed'`, run);
    this.sql.run('DELETE FROM links WHERE key NOT IN (SELECT key FROM records)');
  }

  /** What `duplicate_of` should be for a page with this digest: the copy with the shortest key, unless that is itself. */
  originalFor(key: string, digest: string): string | undefined {
    return this.sql.value<string>(
      `SELECT substr(file, 7) FROM records WHERE digest = ? AND (length(key), key) < (length(?), ?)
       ORDER BY length(key), key LIMIT 1`,
      ...[digest, key, key],
    );
  }

  body(key: string): string {
    return unpack(this.sql.value<Buffer>('SELECT body FROM bodies WHERE key = ?', key)!);
  }

  fileText({ key, url, page }: ExportedRecord, body = this.body(key)): string {
    return pageFileText({ url, ...page }, body);
  }

  setBody(key: string, body: string | undefined): void {
    if (body === undefined) this.sql.run('DELETE FROM bodies WHERE key = ?', key);
    else this.sql.run('INSERT OR REPLACE INTO bodies VALUES (?, ?)', key, pack(body));
  }

  /** What the page was made from, as `convertSource` takes it. Pages of format 1 have none until they are crawled again. */
  source(key: string): Uint8Array | undefined {
    return this.sql.value<Buffer>('SELECT source FROM sources WHERE key = ?', key);
  }

  hasSource(key: string): boolean {
    return this.sql.value('SELECT 1 FROM sources WHERE key = ?', key) !== undefined;
  }

  setSource(key: string, source: Uint8Array | undefined): void {
    if (source === undefined) this.sql.run('DELETE FROM sources WHERE key = ?', key);
    else this.sql.run('INSERT OR REPLACE INTO sources VALUES (?, ?)', key, source);
  }

  links(key: string): string[] {
    const links = this.sql.value<Buffer>('SELECT links FROM links WHERE key = ?', key);
    return links ? unpack(links).split('\n') : [];
  }

  setLinks(key: string, links: readonly string[]): void {
    if (links.length === 0) this.sql.run('DELETE FROM links WHERE key = ?', key);
    else this.sql.run('INSERT OR REPLACE INTO links VALUES (?, ?)', key, pack(links.join('\n')));
  }
}

export function isExported(record: PageRecord | undefined): record is ExportedRecord {
  return record?.page !== undefined;
}

function pack(text: string): Buffer {
  return deflateRawSync(text, { level: 1 });
}

function unpack(packed: Buffer): string {
  return inflateRawSync(packed).toString();
}
