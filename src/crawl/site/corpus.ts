import type { Sql } from '../../store/sql.js';
import { fingerprintOf, labelWordsOf, pageTextOf, wordFingerprintOf, type PageText } from './passages.js';
import { hostOf, isOnHost } from '../frontier/hosts.js';

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS unread (key TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS corpus (id INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE);
  CREATE TABLE IF NOT EXISTS passages (fingerprint INTEGER PRIMARY KEY, firstPage INTEGER NOT NULL, pages INTEGER NOT NULL);`;

/** Where a passage stands in the export. */
export interface Holders {
  readonly first: string;
  readonly pages: number;
}

/** The passages of this run's pages, each host's apart. They are read only when asked for, which on most manuals is never. */
export class Corpus {
  constructor(
    private readonly sql: Sql,
    private readonly bodyOf: (url: string) => string | undefined,
  ) {
    sql.db.exec(SCHEMA);
  }

  clear(): void {
    this.sql.db.exec('DELETE FROM unread; DELETE FROM corpus; DELETE FROM passages');
  }

  add(url: string): void {
    this.sql.run('INSERT OR IGNORE INTO unread VALUES (?)', url);
  }

  /** By fingerprint, for those of the passages that some page on the host of `url` has. */
  holdersOf(text: PageText, url: string): Map<number, Holders> {
    const host = hostOf(url);
    this.readNewPages(host);
    const rows = this.sql.rows<Holders & { fingerprint: number }>(
      `SELECT value AS fingerprint, url AS first, pages FROM json_each(?) JOIN passages ON fingerprint = value + CAST(? AS INTEGER)
       JOIN corpus ON corpus.id = firstPage`,
      fingerprintsOf(text),
      fingerprintOf(host),
    );
    return new Map(rows.map((row) => [row.fingerprint, row]));
  }

  private readNewPages(host: string): void {
    const unread = `FROM unread WHERE ${isOnHost('key')}`;
    for (const { key } of this.sql.scan<{ key: string }>(`SELECT key ${unread} AND key > ?`, host)) {
      const body = this.bodyOf(key);
      const id = body && this.sql.value<number>('INSERT OR IGNORE INTO corpus (url) VALUES (?) RETURNING id', key);
      if (!id) continue;
      this.sql.run(
        'INSERT INTO passages SELECT value + CAST(? AS INTEGER), ?, 1 FROM json_each(?) WHERE true ON CONFLICT DO UPDATE SET pages = pages + 1',
        ...[fingerprintOf(host), id, fingerprintsOf(pageTextOf(body))],
      );
    }
    this.sql.run(`DELETE ${unread}`, host);
  }
}

/** Those of the passages, and of the single words in the short ones, from which listings are put together. */
function fingerprintsOf({ passages }: PageText): string {
  const words = new Set(passages.flatMap(labelWordsOf));
  return JSON.stringify([...passages.map(({ fingerprint }) => fingerprint), ...[...words].map(wordFingerprintOf)]);
}
