import type { Sql } from '../../store/sql.js';

/** What is left of a sitemap once its pages are in the queue. */
export interface SitemapNote {
  readonly listsPages: boolean;
  readonly children: readonly string[];
  readonly warnings: readonly string[];
}

/** The sitemaps that the current run has read. It is on disk, so a resumed run asks for none of them again. */
export class SitemapLog {
  constructor(private readonly sql: Sql) {
    sql.db.exec('CREATE TABLE IF NOT EXISTS sitemaps (url TEXT PRIMARY KEY, note TEXT NOT NULL)');
  }

  get(url: string): SitemapNote | undefined {
    const note = this.sql.value<string>('SELECT note FROM sitemaps WHERE url = ?', url);
    return note === undefined ? undefined : (JSON.parse(note) as SitemapNote);
  }

  put(url: string, note: SitemapNote): void {
    this.sql.run('INSERT OR REPLACE INTO sitemaps VALUES (?, ?)', url, JSON.stringify(note));
  }

  clear(): void {
    this.sql.run('DELETE FROM sitemaps');
  }
}
