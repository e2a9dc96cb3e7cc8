import { DEFAULT_MAX_PAGES } from '../options/schema.js';
import type { Store } from '../store/index.js';
import { problemOf, type PageProblem } from '../store/tally.js';
import type { Conclusion } from './finish.js';
import { isPartRun } from './site.js';
import type { CrawlState } from './state.js';
import type { CrawlSummary } from './types.js';

const MAX_LISTED = 100;

const SCHEMA = 'CREATE TABLE IF NOT EXISTS known_problems (identity TEXT PRIMARY KEY) WITHOUT ROWID';
const TROUBLED = `SELECT key FROM records WHERE (status = 'failed' OR record ->> '$.page.quality.partial') AND key > ?`;

export type NewProblems = Pick<CrawlSummary, 'newProblems' | 'newProblemCount'>;

/** Notes what is wrong before a run changes anything. A resumed run keeps what was noted when it began. */
export function rememberProblems(store: Store): void {
  store.sql.db.exec(SCHEMA);
  if (store.hasOpenRun) return;
  store.transaction(() => {
    store.sql.run('DELETE FROM known_problems');
    const identities = store.records.meta<string[]>('runProblems') ?? [];
    for (const identity of identities) store.sql.run('INSERT OR IGNORE INTO known_problems VALUES (?)', identity);
    for (const { identity } of pageProblems(store)) store.sql.run('INSERT INTO known_problems VALUES (?)', identity);
  });
}

/** The problems of a finished run that the run before it did not have. It can be repeated. */
export function newProblemsOf({ alerts, cappedBy }: Conclusion, { store, scope, options }: CrawlState): NewProblems {
  const page = scope.roots[0]!;
  const cap = `the default cap of ${DEFAULT_MAX_PAGES} pages stopped the run`;
  const ofRun = [
    ...alerts.map((detail) => ({ page, reason: 'alert', detail })),
    ...(cappedBy === 'default' ? [{ page, reason: 'max-pages', detail: cap }] : []),
    // An alert is the same one when only its figures and examples have moved.
  ].map((problem) => ({ problem, identity: problem.detail.replace(/\w+:\/\/\S+|\d[\d,]*/g, '') }));
  const elsewhere = isPartRun(store, options) ? (store.records.meta<string[]>('runProblems') ?? []) : [];
  store.records.setMeta('runProblems', [...new Set([...elsewhere, ...ofRun.map(({ identity }) => identity)])]);

  const newProblems: PageProblem[] = [];
  let newProblemCount = 0;
  for (const problems of [ofRun, pageProblems(store, store.run)])
    for (const { problem, identity } of problems) {
      if (store.sql.value('SELECT 1 FROM known_problems WHERE identity = ?', identity)) continue;
      if (newProblemCount++ < MAX_LISTED) newProblems.push(problem);
    }
  return { newProblems, newProblemCount };
}

/** A 403 that turns into a 500 is news, and a 502 that turns into a 503 is not. */
function* pageProblems(store: Store, run?: number): Generator<{ problem: PageProblem; identity: string }> {
  for (const { key } of store.sql.scan<{ key: string }>(TROUBLED)) {
    const record = store.records.get(key)!;
    const problem = run === undefined || record.run === run ? problemOf(record) : undefined;
    const statusClass = problem?.reason === 'http-error' ? Math.floor((record.httpStatus ?? 0) / 100) : '';
    if (problem) yield { problem, identity: `${key} ${problem.reason} ${statusClass}` };
  }
}

export function resultOf(summary: Omit<CrawlSummary, 'result'>, failOn: 'any' | 'new'): CrawlSummary['result'] {
  const { pages, failed, partial, cappedBy, problems, alerts, newProblemCount, interrupted } = summary;
  if (interrupted) return 'partial';
  const isShutOut = problems.every(({ reason }) => reason === 'login-wall' || reason === 'bot-challenge');
  if (pages === 0 && isShutOut) return 'fatal';
  const count = failOn === 'new' ? newProblemCount : failed + partial + alerts.length + Number(cappedBy === 'default');
  return count > 0 ? 'partial' : 'done';
}
