import type { Act } from '../../link.js';
import type { Sql } from '../../store/sql.js';
import { hostIn, hostOf } from './hosts.js';

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS queue (
    url TEXT PRIMARY KEY, state TEXT NOT NULL, depth INTEGER NOT NULL, foundOn TEXT,
    byScriptOf TEXT, lastmod INTEGER, look TEXT, counted INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
  DROP INDEX IF EXISTS waiting;
  CREATE INDEX IF NOT EXISTS turns ON queue (${hostIn('url')}, counted DESC, depth, lastmod DESC, url) WHERE state = 'waiting';
  CREATE TABLE IF NOT EXISTS acts (
    url TEXT PRIMARY KEY, why TEXT NOT NULL, needsSignIn INTEGER NOT NULL, isCurrent INTEGER NOT NULL) WITHOUT ROWID;
  UPDATE queue SET state = 'waiting' WHERE state = 'active';`;

const FIRST_OF_HOST = `SELECT * FROM queue WHERE state = 'waiting' AND ${hostIn('url')} = ?
  ORDER BY counted DESC, depth, lastmod DESC, url LIMIT 1`;

/** How the crawl came to a URL. */
export interface Discovery {
  readonly depth: number;
  readonly foundOn: string | null;
  /** The template whose scripts gave the only links to it. */
  readonly byScriptOf: string | null;
  /** From a sitemap, in milliseconds. */
  readonly lastmod: number | null;
}

export interface Entry extends Discovery {
  readonly url: string;
  /** A `parked` URL waits for its family's turn. */
  readonly state: 'parked' | 'waiting' | 'active' | 'done' | 'refused';
  readonly look: 'render' | 'sample' | null;
  /** 1 once the URL has given a page in this run. */
  readonly counted: 0 | 1;
}

/** Every URL that the current run has met. It is on disk, so a killed run resumes and a large one stays small. */
export class Queue {
  /** URLs waiting or active, those done, and the pages among those. */
  readonly counts = { pending: 0, done: 0, pages: 0 };
  /** The hosts that have URLs waiting or active, and how many. The one whose turn is longest ago comes first. */
  readonly busyHosts = new Map<string, number>();
  private readonly pagesByHost = new Map<string, number>();
  private onPage?: (url: string) => void;

  constructor(private readonly sql: Sql) {
    sql.db.exec(SCHEMA);
    const totals = `SELECT total(state = 'waiting') pending, total(state = 'done') done, total(counted) pages FROM queue`;
    Object.assign(this.counts, sql.row(totals));
    const byHost = `SELECT ${hostIn('url')} host, total(state = 'waiting') urls, total(counted) pages FROM queue GROUP BY 1`;
    for (const { host, urls, pages } of sql.rows<{ host: string; urls: number; pages: number }>(byHost)) {
      if (urls > 0) this.busyHosts.set(host, urls);
      this.pagesByHost.set(host, pages);
    }
  }

  clear(): void {
    this.sql.run('DELETE FROM queue');
    // The next run may meet a harmless link to such a URL first, so what this one saw lasts through it.
    this.sql.run('DELETE FROM acts WHERE NOT isCurrent');
    this.sql.run('UPDATE acts SET isCurrent = 0');
    Object.assign(this.counts, { pending: 0, done: 0, pages: 0 });
    this.busyHosts.clear();
    this.pagesByHost.clear();
  }

  get(url: string): Entry | undefined {
    return this.sql.row<Entry>('SELECT * FROM queue WHERE url = ?', url);
  }

  /** @param known the URL's entry as it stands, if it has one. */
  put(url: string, state: Entry['state'], discovery: Discovery, known: Entry | undefined): void {
    const { depth, foundOn, byScriptOf, lastmod } = discovery;
    this.recount(url, known?.state, state);
    this.sql.run(
      `INSERT INTO queue (url, state, depth, foundOn, byScriptOf, lastmod) VALUES (?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET (state, depth, foundOn, byScriptOf, lastmod) =
         (excluded.state, excluded.depth, excluded.foundOn, excluded.byScriptOf, excluded.lastmod)`,
      ...[url, state, depth, foundOn, byScriptOf, lastmod],
    );
  }

  /** What some page's link to this URL showed it to do. */
  actOf(url: string): Act | undefined {
    const row = this.sql.row<{ why: string; needsSignIn: number }>('SELECT * FROM acts WHERE url = ?', url);
    return row && { why: row.why, needsSignIn: row.needsSignIn === 1 };
  }

  /** Says whether this is news to the run. */
  noteAct(url: string, { why, needsSignIn }: Act): boolean {
    const source = `INSERT INTO acts VALUES (?, ?, ?, 1) ON CONFLICT DO UPDATE
      SET (why, needsSignIn, isCurrent) = (excluded.why, excluded.needsSignIn, 1)
      WHERE NOT isCurrent OR excluded.needsSignIn < needsSignIn`;
    return this.sql.run(source, url, why, Number(needsSignIn)) > 0;
  }

  /** Second looks first; then the shallowest, the most recently modified and the first by URL. */
  peek(host: string): Entry | undefined {
    return this.sql.row<Entry>(FIRST_OF_HOST, host);
  }

  start(url: string): void {
    this.sql.run(`UPDATE queue SET state = 'active' WHERE url = ?`, url);
    const host = hostOf(url);
    const urls = this.busyHosts.get(host)!;
    this.busyHosts.delete(host);
    this.busyHosts.set(host, urls);
  }

  /** Counts a finished URL as a page, once. */
  countPage(url: string): void {
    if (this.sql.run('UPDATE queue SET counted = 1 WHERE url = ? AND NOT counted', url) === 0) return;
    this.counts.pages++;
    this.pagesByHost.set(hostOf(url), this.pagesOn(hostOf(url)) + 1);
    this.onPage?.(url);
  }

  pagesOn(host: string): number {
    return this.pagesByHost.get(host) ?? 0;
  }

  /** Tells of the pages counted so far, and then of each new one. */
  watchPages(onPage: (url: string) => void): void {
    for (const { url } of this.sql.iterate<{ url: string }>('SELECT url FROM queue WHERE counted')) onPage(url);
    this.onPage = onPage;
  }

  /** Sends a page of this run to the browser after all. */
  revisit(url: string, look: NonNullable<Entry['look']>): boolean {
    const source = `UPDATE queue SET state = 'waiting', look = ? WHERE url = ? AND state = 'done' AND counted`;
    const isQueued = this.sql.run(source, look, url) > 0;
    if (isQueued) this.recount(url, 'done', 'waiting');
    return isQueued;
  }

  scan(state: Entry['state']): Generator<Entry> {
    return this.sql.scan<Entry & { key: string }>('SELECT url AS key, * FROM queue WHERE state = ? AND key > ?', state);
  }

  private recount(url: string, from: Entry['state'] | undefined, to: Entry['state']): void {
    const isPending = (state?: string): number => Number(state === 'waiting' || state === 'active');
    const change = isPending(to) - isPending(from);
    this.counts.pending += change;
    this.counts.done += Number(to === 'done') - Number(from === 'done');
    if (change === 0) return;
    const host = hostOf(url);
    const urls = (this.busyHosts.get(host) ?? 0) + change;
    if (urls > 0) this.busyHosts.set(host, urls);
    else this.busyHosts.delete(host);
  }
}

/** The better of each part, or `known` itself when `offered` adds nothing. Ties go by URL, so timing never decides. */
export function bestOf(known: Discovery, offered: Discovery): Discovery {
  const isNearer =
    offered.depth < known.depth || (offered.depth === known.depth && (offered.foundOn ?? '') < (known.foundOn ?? ''));
  const byScriptOf = offered.byScriptOf && known.byScriptOf;
  const lastmod = known.lastmod ?? offered.lastmod;
  if (!isNearer && byScriptOf === known.byScriptOf && lastmod === known.lastmod) return known;
  const { depth, foundOn } = isNearer ? offered : known;
  return { depth, foundOn, byScriptOf, lastmod };
}
