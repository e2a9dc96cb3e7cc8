import type { Sql } from '../../store/sql.js';
import { withoutOrigin } from '../../url.js';
import type { Idleness } from './novelty.js';
import { shapeOf } from './url-shape.js';
import { isOnHost } from '../frontier/hosts.js';

/** How many idle pages may follow each other. Numbered ones count by the round, as a finite catalogue may be all numbers. */
const PATIENCE = { pages: 24, rounds: 250 };
const COPY_COST = 10;
const PAGES_AT_ONCE = 8;
const MAX_VOCABULARY = 500;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS chains (
    key TEXT PRIMARY KEY, example TEXT, vocabulary TEXT NOT NULL DEFAULT '[]', streak INTEGER NOT NULL DEFAULT 0,
    isReady INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS moving ON chains (key) WHERE isReady;`;

/** Whether `url` is one more step of a sequence that `page` is in: another date, the same shape, or a folder further down. */
export function continuesChain(page: string, url: string, isView: boolean): boolean {
  const [from, to] = [shapeOf(page), shapeOf(url)];
  if (from.naming === 'date' && to.naming === 'date') return !isView;
  return (
    chainOf(page) === chainOf(url) ||
    (to.naming === 'name' && /\/[^/]+\/$/.test(withoutOrigin(page)) && url.startsWith(page))
  );
}

/** A calendar's days and months differ in how many numbers they have. */
export function chainOf(url: string): string {
  const { naming, pattern, keys } = shapeOf(url);
  const query = keys.length > 0 ? `?${keys.map((key) => `${key}=*`).join('&')}` : '';
  return `chain ${naming} ${pattern}${query} ${naming === 'date' ? url.match(/\d+/g)!.length : ''}`;
}

export const isChain = (key: string): boolean => key.startsWith('chain ');
export const isCalendar = (key: string): boolean => key.startsWith('chain date ');
const countsRounds = (key: string): boolean => !/^chain (date|name) /.test(key);

export function describeChain(key: string): { pattern: string; detail: string } {
  const [, naming, pattern = ''] = key.split(' ');
  const nothingNew = 'brought no new text, picture or figures';
  if (naming === 'date')
    return { pattern, detail: `an endless calendar: ${PATIENCE.pages} pages in a row ${nothingNew}` };
  if (naming === 'name') return { pattern, detail: `a repeating path: its last pages ${nothingNew}` };
  return { pattern, detail: `an endless chain: its last pages differed only in their numbers, and ${nothingNew}` };
}

/**
 * Ends the families that breed: those whose pages link to more of their kind, and say nothing new. A page is *idle*
 * when it differs from its neighbours only in trifles, and what only idle pages link to is fetched on this account.
 */
export class Chains {
  constructor(private readonly sql: Sql) {
    sql.db.exec(SCHEMA);
  }

  clear(): void {
    this.sql.run('DELETE FROM chains');
  }

  /** The chain's first page, which shows what all of them have. */
  exampleFor(key: string, url: string): string {
    const source =
      'INSERT INTO chains (key, example) VALUES (?, ?) ON CONFLICT DO UPDATE SET example = coalesce(example, excluded.example) RETURNING example';
    return this.sql.value<string>(source, key, url)!;
  }

  wake(key: string): void {
    this.sql.run('INSERT INTO chains (key, isReady) VALUES (?, 1) ON CONFLICT DO UPDATE SET isReady = 1', key);
  }

  /** Takes the chains that may go on, each with the number of pages that it may fetch. */
  takeReady(host: string): { key: string; allowance: number }[] {
    const ready = `isReady AND ${isOnHost('key')}`;
    const chains = this.sql.rows<{ key: string; streak: number }>(
      `SELECT key, streak FROM chains WHERE ${ready}`,
      host,
    );
    if (chains.length > 0) this.sql.run(`UPDATE chains SET isReady = 0 WHERE ${ready}`, host);
    return chains.map(({ key, streak }) => ({
      key,
      allowance: countsRounds(key)
        ? streak < PATIENCE.rounds
          ? Infinity
          : 0
        : Math.max(0, Math.min(PAGES_AT_ONCE, PATIENCE.pages - streak)),
    }));
  }

  hasEnded(key: string): boolean {
    return (
      this.sql.value<number>('SELECT streak FROM chains WHERE key = ?', key)! >=
      PATIENCE[countsRounds(key) ? 'rounds' : 'pages']
    );
  }

  charge(key: string, pages: number): void {
    this.shift(key, countsRounds(key) ? 1 : pages);
  }

  /** The chain has brought a real page, or led to one. */
  renew(key: string): void {
    this.shift(key, -Infinity);
  }

  /**
   * Books a page of the chain. A word that the chain has not had, such as a month's name, makes its page cost nothing. A page that does not even
   * differ in a number costs more.
   */
  book(key: string, idleness: Idleness | undefined): void {
    if (!idleness) return this.renew(key);
    const { words, isCopy } = idleness;
    const vocabulary = JSON.parse(
      this.sql.value<string>('SELECT vocabulary FROM chains WHERE key = ?', key)!,
    ) as string[];
    const unknown = words.filter((word) => !vocabulary.includes(word));
    if (isCopy && !isCalendar(key)) this.shift(key, COPY_COST);
    if (unknown.length === 0) return;
    this.sql.run(
      'UPDATE chains SET vocabulary = ? WHERE key = ?',
      JSON.stringify([...vocabulary, ...unknown].slice(-MAX_VOCABULARY)),
      key,
    );
    this.shift(key, -1);
  }

  private shift(key: string, by: number): void {
    this.sql.run('UPDATE chains SET streak = max(0, streak + ?), isReady = 1 WHERE key = ?', Math.max(by, -1e9), key);
  }
}
