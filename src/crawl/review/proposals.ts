import { deserialize, serialize } from 'node:v8';
import type { Sql } from '../../store/sql.js';
import type { Outcome } from '../../visit/types.js';
import { isSameButForIds } from './evidence.js';
import { Wording } from './wording.js';

const SKETCH_LENGTH = 12;
/** Of the pages that share a phrase, the first few by URL stand for all, which keeps the review linear. */
const LOOKALIKES_PER_PHRASE = 4;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS proposals (
    key TEXT PRIMARY KEY, kind TEXT NOT NULL, state TEXT NOT NULL, firstRun INTEGER NOT NULL, holds INTEGER NOT NULL,
    lastingCause TEXT, ending TEXT, isUnderNewRules INTEGER NOT NULL, name TEXT NOT NULL, markdown TEXT NOT NULL, outcome BLOB);
  CREATE TABLE IF NOT EXISTS sketches (phrase INTEGER, key TEXT, PRIMARY KEY (phrase, key)) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS sketched ON sketches (key);
  CREATE TRIGGER IF NOT EXISTS unsketch AFTER DELETE ON proposals BEGIN DELETE FROM sketches WHERE key = old.key; END;`;
const COLUMNS = 'key, kind, state, firstRun, holds, lastingCause, ending, isUnderNewRules, name, markdown';

export type ConvertedOutcome = Extract<Outcome, { kind: 'converted' }>;

/** What the site now shows at a URL, and the export has not taken yet. */
export interface Proposal {
  readonly key: string;
  /** New text for an exported page, a redirect away from one (with its target's text), or a page that is new. */
  readonly kind: 'edit' | 'redirect' | 'addition';
  readonly state: 'open' | 'believed' | 'held';
  /** The run that first met this text. */
  readonly firstRun: number;
  /** How many times in a row the page was held without a lasting cause, whatever its text. */
  readonly holds: number;
  /** Why it is held, where meeting it again does not make it believable. */
  readonly lastingCause: string | null;
  /** Where its HTML stops, if that is short of the end. */
  readonly ending: 'mid-text' | 'early' | null;
  /** 1 when the user has changed what is kept of the page, so that less text is no surprise. */
  readonly isUnderNewRules: 0 | 1;
  /** The page's titles and address. */
  readonly name: string;
  readonly markdown: string;
}

export type NewProposal = Omit<Proposal, 'state' | 'firstRun' | 'holds' | 'lastingCause'>;

export const wordingOf = ({ markdown, name }: Pick<Proposal, 'markdown' | 'name'>): Wording =>
  new Wording(markdown, name);

/** The changes that wait for the review at the end of a run, and those that earlier runs held. */
export class Proposals {
  /** Spares a crawl without any proposal all work here. */
  mayHaveAny: boolean;

  constructor(private readonly sql: Sql) {
    sql.db.exec(SCHEMA);
    this.mayHaveAny = sql.value('SELECT 1 FROM proposals LIMIT 1') !== undefined;
  }

  get(key: string): Proposal | undefined {
    return this.sql.row<Proposal>(`SELECT ${COLUMNS} FROM proposals WHERE key = ?`, key);
  }

  /** A proposal that repeats the URL's last one keeps that one's age, and its lasting cause. */
  open(proposal: NewProposal, run: number, outcome?: ConvertedOutcome): void {
    const { key, kind, ending, isUnderNewRules, name, markdown } = proposal;
    const wording = wordingOf(proposal);
    const last = this.get(key);
    const repeated = last && isSameButForIds(wordingOf(last), wording) && last.ending === ending ? last : undefined;
    this.drop(key);
    this.mayHaveAny = true;
    this.sql.run(
      `INSERT INTO proposals VALUES (?, ?, 'open', ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[key, kind, repeated?.firstRun ?? run, last?.holds ?? 0, repeated?.lastingCause],
      ...[ending, isUnderNewRules, name, markdown],
      outcome && serialize(outcome),
    );
    if (kind === 'addition') return;
    for (const phrase of wording.sketch(SKETCH_LENGTH)) this.sql.run('INSERT INTO sketches VALUES (?, ?)', phrase, key);
  }

  believe(key: string): void {
    this.sql.run(`UPDATE proposals SET state = 'believed' WHERE key = ?`, key);
  }

  hold(key: string, lastingCause: string | undefined): void {
    this.sql.run(
      `UPDATE proposals SET state = 'held', outcome = NULL, lastingCause = ?, holds = iif(? IS NULL, holds + 1, 0) WHERE key = ?`,
      ...[lastingCause, lastingCause, key],
    );
  }

  drop(key: string): void {
    if (this.mayHaveAny) this.sql.run('DELETE FROM proposals WHERE key = ?', key);
  }

  /** For a run that starts over: what it had met will be fetched again. */
  abandonUndecided(): void {
    this.sql.run(`UPDATE proposals SET state = 'held', outcome = NULL WHERE state != 'held'`);
  }

  /** Abandons the open proposals if they are edits, and too few to show a notice by their likeness. Gives their URLs. */
  abandonIfFew(): string[] {
    const undecided = this.sql.rows<Proposal>(`SELECT key, kind, state FROM proposals WHERE state != 'held' LIMIT 3`);
    if (undecided.length > 2 || undecided.some(({ kind, state }) => kind !== 'edit' || state !== 'open')) return [];
    this.abandonUndecided();
    return undecided.map(({ key }) => key);
  }

  /** Forgets the held changes of pages that have recovered, or have left the export. */
  dropStale(): void {
    this.sql.run(
      `DELETE FROM proposals WHERE state = 'held'
       AND NOT EXISTS (SELECT 1 FROM records WHERE records.key = proposals.key AND status IN ('failed', 'skipped'))`,
    );
  }

  outcomeOf(key: string): ConvertedOutcome | undefined {
    const stored = this.sql.value<Uint8Array>('SELECT outcome FROM proposals WHERE key = ?', key);
    return stored && (deserialize(stored) as ConvertedOutcome);
  }

  scan(state: Proposal['state']): Generator<Proposal> {
    return this.sql.scan<Proposal>(`SELECT ${COLUMNS} FROM proposals WHERE state = ? AND key > ?`, state);
  }

  /** Other edits and redirects that may say the same, those with most in common first. */
  *lookalikesOf(key: string, wording: Wording): Generator<Proposal> {
    const shared = new Map<string, number>();
    const source = `SELECT key FROM sketches WHERE phrase = ? AND key != ? ORDER BY key LIMIT ${LOOKALIKES_PER_PHRASE}`;
    for (const phrase of wording.sketch(SKETCH_LENGTH))
      for (const other of this.sql.rows<{ key: string }>(source, phrase, key))
        shared.set(other.key, (shared.get(other.key) ?? 0) + 1);
    const likeliest = [...shared].sort(([, first], [, second]) => second - first).slice(0, LOOKALIKES_PER_PHRASE * 2);
    for (const [other] of likeliest) yield this.get(other)!;
  }
}
