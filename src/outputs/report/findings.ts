import { isPage } from '../export/pages.js';
import type { ManifestRow } from '../../store/manifest.js';
import { FigureCounter } from './figures.js';

/** How many rows a list shows, so that a report on any number of pages can be read. */
export const LISTED = 50;
const LISTED_FOR_A_REASON = 10;

/** The first rows of a kind, and how many there are. */
export interface FirstRows<Row = ManifestRow> {
  count: number;
  readonly rows: Row[];
}

/** What a report says of a manifest, gathered in one pass and in bounded memory. */
export class Findings extends FigureCounter {
  /** Pages not graded A, worst first. */
  readonly doubtful: FirstRows = { count: 0, rows: [] };
  readonly broken: FirstRows = { count: 0, rows: [] };
  readonly duplicates: FirstRows = { count: 0, rows: [] };
  readonly failed = new Map<string, FirstRows>();
  readonly skipped = new Map<string, FirstRows>();

  override add(row: ManifestRow): void {
    super.add(row);
    if (row.status === 'failed' || row.status === 'skipped') addByReason(this[row.status], row);
    // A page that has left the site is a broken link for as long as something links to it.
    if (row.status === 'broken' || (row.status === 'removed' && row.found_on)) addTo(this.broken, row, LISTED);
    if (!isPage(row)) return;
    if (row.duplicate_of) addTo(this.duplicates, row, LISTED);
    else if (row.quality && row.quality.grade !== 'A') this.addDoubtful(row);
  }

  private addDoubtful(row: ManifestRow): void {
    const { rows } = this.doubtful;
    this.doubtful.count++;
    const concern = concernOf(row);
    rows.splice(rows.findLastIndex((other) => concernOf(other) >= concern) + 1, 0, row);
    if (rows.length > LISTED) rows.pop();
  }
}

/** Higher is worse: the grade decides, then whether a loss is known, then how much of the page is absent. */
export function concernOf({ quality }: ManifestRow): number {
  if (!quality) return 0;
  const { grade, partial, recall, kept } = quality;
  return { A: 0, B: 4, C: 8 }[grade] + (partial ? 2 : 0) + 1 - (recall ?? 1) * (kept ?? 1);
}

function addTo(first: FirstRows, row: ManifestRow, limit: number): void {
  if (first.count++ < limit) first.rows.push(row);
}

function addByReason(byReason: Map<string, FirstRows>, row: ManifestRow): void {
  const reason = row.reason ?? 'unknown';
  if (!byReason.has(reason)) byReason.set(reason, { count: 0, rows: [] });
  addTo(byReason.get(reason)!, row, LISTED_FOR_A_REASON);
}
