import type { Sql } from '../../store/sql.js';
import { isPage, nameOf, type PageRow } from './pages.js';
import { locationOf, sortKeyOf } from './location.js';
import { checkedRows } from './rows.js';
import { openScratch } from './scratch.js';

const MAX_REDIRECTS = 20;

const SCHEMA = `
  CREATE TABLE pages (key TEXT PRIMARY KEY, file TEXT, host TEXT, row TEXT);
  CREATE INDEX files ON pages (file);
  CREATE TABLE names (name TEXT PRIMARY KEY, file TEXT, redirect TEXT) WITHOUT ROWID`;

/** One reading of a manifest, in which pages can be walked by folder and found by any of their names. */
export class Catalogue {
  private constructor(readonly sql: Sql) {}

  static async of(root: string): Promise<Catalogue> {
    const sql = openScratch(SCHEMA);
    for await (const row of checkedRows(root)) {
      const file = isPage(row) ? row.file : null;
      for (const name of [row.url, row.path])
        if (name && (file ?? row.redirect_to))
          sql.run('INSERT OR IGNORE INTO names VALUES (?, ?, ?)', name, file, row.redirect_to);
      if (!isPage(row)) continue;
      const location = locationOf(row);
      const key = `${sortKeyOf(location)}\x01\x01${nameOf(row)}`;
      sql.run('INSERT OR IGNORE INTO pages VALUES (?, ?, ?, ?)', key, file, location.host, JSON.stringify(row));
    }
    return new Catalogue(sql);
  }

  get hostCount(): number {
    return this.sql.value<number>('SELECT count(DISTINCT host) FROM pages')!;
  }

  /** Folder by folder, each opening with its index page. */
  *pages(): Generator<PageRow> {
    for (const { row } of this.sql.scan<{ key: string; row: string }>('SELECT key, row FROM pages WHERE key > ?'))
      yield JSON.parse(row) as PageRow;
  }

  pageIn(file: string): PageRow | undefined {
    const row = this.sql.value<string>('SELECT row FROM pages WHERE file = ?', file);
    return row === undefined ? undefined : (JSON.parse(row) as PageRow);
  }

  /** The file of the page that a URL or path names, after any redirects. */
  fileNamed(name: string | undefined): string | undefined {
    for (let hops = 0; name && hops <= MAX_REDIRECTS; hops++) {
      const found: { file: string | null; redirect: string | null } | undefined = this.sql.row(
        'SELECT * FROM names WHERE name = ?',
        name,
      );
      if (found?.file) return found.file;
      name = found?.redirect ?? undefined;
    }
    return undefined;
  }

  close(): void {
    this.sql.close();
  }
}
