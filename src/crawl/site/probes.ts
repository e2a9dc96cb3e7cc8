import { deserialize, serialize } from 'node:v8';
import type { Sql } from '../../store/sql.js';
import type { Outcome } from '../../visit/types.js';
import { Turn } from './family.js';
import { isOnHost } from '../frontier/hosts.js';

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS probes (
    url TEXT PRIMARY KEY, state TEXT NOT NULL, family TEXT NOT NULL, base TEXT, cue TEXT NOT NULL,
    ledBy TEXT, turn INTEGER NOT NULL, overlap REAL, outcome BLOB);
  CREATE INDEX IF NOT EXISTS stages ON probes (state, turn, family) WHERE state != 'closed';
  CREATE TABLE IF NOT EXISTS canonicals (url TEXT PRIMARY KEY, pages INTEGER NOT NULL) WITHOUT ROWID;`;
const COLUMNS = 'url, state, family, base, cue, ledBy, turn';

export type PageOutcome = Extract<Outcome, { kind: 'converted' | 'unchanged' }>;

/** A URL that was let into the queue, and whose result says something about its family. */
export interface Probe {
  readonly url: string;
  /**
   * - `sent`: its page will be kept back for judging; `trusted`: it will be stored at once.
   * - `arrived`, then `waiting`: its page is kept back here.
   * - `variant`: judged so, and its links have not been followed.
   */
  readonly state: 'sent' | 'trusted' | 'arrived' | 'waiting' | 'variant' | 'closed';
  /** Empty for a page of a trusted family that is kept back only for its canonical link. */
  readonly family: string;
  readonly base: string | null;
  /** Of all the links to it together. */
  readonly cue: string;
  /** The family of the variant that it was found on, when no page links to it. */
  readonly ledBy: string | null;
  /** The turn in which it is judged. */
  readonly turn: number;
}

/** The probes of this run. Their pages wait here, so that one that turns out to be a variant never reaches the export. */
export class Probes {
  /** How many pages are kept back. */
  keptBack: number;
  private onKeptBack?: (url: string, change: number) => void;

  constructor(private readonly sql: Sql) {
    sql.db.exec(SCHEMA);
    this.keptBack = sql.value<number>(
      `SELECT count(*) FROM probes WHERE state != 'closed' AND state IN ('arrived', 'waiting')`,
    )!;
  }

  clear(): void {
    this.sql.db.exec('DELETE FROM probes; DELETE FROM canonicals');
    this.keptBack = 0;
  }

  /** Tells of the pages kept back so far, and then of each one that comes or goes. */
  watchKeptBack(onKeptBack: (url: string, change: number) => void): void {
    const source = `SELECT url FROM probes WHERE state != 'closed' AND state IN ('arrived', 'waiting')`;
    for (const { url } of this.sql.iterate<{ url: string }>(source)) onKeptBack(url, 1);
    this.onKeptBack = onKeptBack;
  }

  get(url: string): Probe | undefined {
    return this.sql.row<Probe>(`SELECT ${COLUMNS} FROM probes WHERE url = ?`, url);
  }

  add({ url, state, family, base, cue, ledBy, turn }: Probe): void {
    const source = `INSERT OR REPLACE INTO probes (${COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)`;
    this.sql.run(source, url, state, family, base, cue, ledBy, turn);
  }

  keepBack(outcome: PageOutcome): void {
    const added = this.sql.run(
      `UPDATE probes SET state = 'arrived', outcome = ? WHERE url = ?`,
      serialize(outcome),
      outcome.url,
    );
    this.count(outcome.url, added);
  }

  /** The pages that are kept back. */
  *outcomes(host: string): Generator<PageOutcome> {
    const source = `SELECT url AS key FROM probes WHERE state != 'closed' AND outcome IS NOT NULL AND ${isOnHost('url')} AND key > ?`;
    for (const { key } of this.sql.scan<{ key: string }>(source, host)) yield this.outcomeOf(key);
  }

  replace(outcome: PageOutcome): void {
    this.sql.run('UPDATE probes SET outcome = ? WHERE url = ?', serialize(outcome), outcome.url);
  }

  outcomeOf(url: string): PageOutcome {
    return deserialize(this.sql.value<Buffer>('SELECT outcome FROM probes WHERE url = ?', url)!) as PageOutcome;
  }

  /** @param overlap with its base, by which the waiting families of a turn are judged in order. */
  wait(url: string, turn: number, overlap: number): void {
    this.sql.run(`UPDATE probes SET state = 'waiting', turn = ?, overlap = ? WHERE url = ?`, turn, overlap, url);
  }

  end({ url, state }: Probe, as: 'variant' | 'closed'): void {
    if (state === 'waiting') this.count(url, -1);
    this.sql.run('UPDATE probes SET state = ?, outcome = NULL WHERE url = ?', as, url);
  }

  /** The first few in a state. Each has to leave it before this is asked again. */
  some(state: Probe['state'], host: string): Probe[] {
    return this.sql.rows<Probe>(
      `SELECT ${COLUMNS} FROM probes WHERE state != 'closed' AND state = ? AND ${isOnHost('url')}
       ORDER BY turn, family, url LIMIT 500`,
      state,
      host,
    );
  }

  /** Returns how many pages have named this canonical URL. */
  noteCanonical(url: string): number {
    return this.sql.value<number>(
      'INSERT INTO canonicals VALUES (?, 1) ON CONFLICT DO UPDATE SET pages = pages + 1 RETURNING pages',
      url,
    )!;
  }

  hasWaiting(family: string): boolean {
    const source = `SELECT 1 FROM probes WHERE state != 'closed' AND state = 'waiting' AND turn IN (${Object.values(Turn).join()}) AND family = ?`;
    return this.sql.value(source, family) !== undefined;
  }

  /** The waiting probes of the one family of a turn that is least like its bases, with the likeliest originals first. */
  nextBatch(turn: number, host: string): { probes: Probe[]; overlap: number } | undefined {
    const waiting = `FROM probes WHERE state != 'closed' AND state = 'waiting' AND turn = ? AND ${isOnHost('url')}`;
    const first = this.sql.row<{ family: string; overlap: number }>(
      `SELECT family, avg(overlap) overlap ${waiting} GROUP BY family ORDER BY 2, min(length(url)), family LIMIT 1`,
      turn,
      host,
    );
    const source = `SELECT ${COLUMNS} ${waiting} AND family = ? ORDER BY length(url), url LIMIT 500`;
    return first && { probes: this.sql.rows<Probe>(source, turn, host, first.family), overlap: first.overlap };
  }

  private count(url: string, change: number): void {
    this.keptBack += change;
    this.onKeptBack?.(url, change);
  }
}
