import type { Grade } from '../model.js';
import type { Store } from './index.js';
import type { PageRecord, Status } from './record.js';

const MAX_PROBLEMS = 5;

/** A page that failed or came out partial. */
export interface PageProblem {
  /** Its URL, or the path of a converted file. */
  readonly page: string;
  readonly reason: string;
  readonly detail: string;
}

/** One run in figures. The statuses count the URLs that it met. */
export interface Tally extends Readonly<Record<Status, number>> {
  readonly out: string;
  readonly run: number;
  /** Files in pages/, from this run or kept from earlier ones. */
  readonly pages: number;
  readonly added: number;
  readonly changed: number;
  readonly unchanged: number;
  /** Rewritten because our settings or converter changed while the site did not. */
  readonly reconverted: number;
  readonly duplicates: number;
  readonly rendered: number;
  readonly partial: number;
  readonly grades: Readonly<Record<Grade, number>>;
  /** The first few; the manifest has them all. */
  readonly problems: readonly PageProblem[];
}

export function tallyOf(store: Store): Tally {
  const statuses = { ok: 0, redirected: 0, skipped: 0, broken: 0, failed: 0, removed: 0 };
  const counts = { pages: 0, unchanged: 0, duplicates: 0, rendered: 0, partial: 0 };
  const grades = { A: 0, B: 0, C: 0 };
  const problems: PageProblem[] = [];
  for (const record of store.records.scan('all')) {
    const { key, run, status, page } = record;
    if (page) {
      counts.pages++;
      grades[page.quality.grade]++;
      if (page.duplicateOf) counts.duplicates++;
      if (page.rendered) counts.rendered++;
    }
    if (run !== store.run) continue;
    statuses[status]++;
    if (status === 'ok' && !store.changes.of(key)) counts.unchanged++;
    const problem = problemOf(record);
    if (problem?.reason === 'partial') counts.partial++;
    if (problem && problems.length < MAX_PROBLEMS) problems.push(problem);
  }
  return { out: store.root, run: store.run, ...counts, ...statuses, ...store.changes.counts(), grades, problems };
}

export function problemOf({ key, status, reason, detail, page }: PageRecord): PageProblem | undefined {
  if (status === 'failed') return { page: key, reason: reason!, detail: detail! };
  const isPartial = status === 'ok' && page?.quality.partial;
  return isPartial ? { page: key, reason: 'partial', detail: page.quality.warnings.join('; ') } : undefined;
}
