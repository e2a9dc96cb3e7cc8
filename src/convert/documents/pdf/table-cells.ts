import { FIGURE } from '../markup.js';
import { leftOf, rightOf, runsOf, type Line, type Span } from './span.js';

// Distances are in ems.
export const MAX_WRAP_PITCH = 1.45;
const MIN_GUTTER = 0.15;

export interface Column {
  left: number;
  right: number;
}

/** The columns that these extents cover between them. */
export function mergeColumns(spans: readonly Span[], columns: readonly Column[] = []): Column[] {
  const gutter = MIN_GUTTER * (spans[0]?.size ?? 0);
  const merged: Column[] = [];
  for (const { left, right } of [...columns, ...spans].sort((a, b) => a.left - b.left)) {
    const last = merged.at(-1);
    if (last && left < last.right + gutter) last.right = Math.max(last.right, right);
    else merged.push({ left, right });
  }
  return merged;
}

/** The spans of each cell of each row. */
export function cellsOf(lines: readonly Line[]): Span[][][] {
  const columnOf = assignColumns(lines);
  const spans = [...columnOf.keys()];
  const width = spans.reduce((most, span) => Math.max(most, columnOf.get(span)! + 1), 0);
  const drawn = spans.toSorted((a, b) => a.order - b.order);
  const rows = spans.some(({ tag }) => tag)
    ? runsOf(drawn, (span, before) => span.tag?.row !== before.tag?.row)
    : joinWrapped(drawnRows(drawn, columnOf) ?? lines.map((line) => [...line.spans]), columnOf);
  return rows.map((row) => {
    const cells = Array.from({ length: width }, (): Span[] => []);
    for (const span of row) cells[columnOf.get(span)!]!.push(span);
    return cells;
  });
}

/** The lines with the most spans mark out the columns, and each other span joins the one it overlaps most. */
function assignColumns(lines: readonly Line[]): Map<Span, number> {
  const merged = mergeColumns(lines.flatMap(({ spans }) => spans));
  const counts = new Set(lines.map(({ spans }) => spans.length));
  const fullest = Math.max(...counts);
  // A header set left above figures set right looks like twice the columns, unless every line is full.
  const trustsGutters = merged.length >= fullest && counts.size > 1;
  const full = lines.filter(({ spans }) => spans.length === fullest);
  const columns = trustsGutters
    ? merged
    : full[0]!.spans.map((_, at) => {
        const spans = full.map((line) => line.spans[at]!);
        return { left: leftOf(spans), right: rightOf(spans) };
      });

  const nearest = (span: Span): number => {
    const overlaps = columns.map(({ left, right }) => Math.min(right, span.right) - Math.max(left, span.left));
    return overlaps.indexOf(Math.max(...overlaps));
  };
  return new Map(
    lines.flatMap(({ spans }) => spans.map((span, at) => [span, spans.length === columns.length ? at : nearest(span)])),
  );
}

/** Most programs draw a table cell by cell, so a step back to an earlier column starts a row. */
function drawnRows(drawn: readonly Span[], columnOf: ReadonlyMap<Span, number>): Span[][] | undefined {
  const rows = runsOf(drawn, (span, before) => {
    const step = columnOf.get(span)! - columnOf.get(before)!;
    return step < 0 || (step === 0 && span.baseline - before.baseline > MAX_WRAP_PITCH * span.size);
  });
  const goesDown = rows.every((row, at) => at === 0 || topOf(row) > bottomOf(rows[at - 1]!));
  return rows.length > 1 && goesDown ? rows : undefined;
}

const topOf = (row: readonly Span[]): number => row.reduce((top, { baseline }) => Math.min(top, baseline), Infinity);
const bottomOf = (row: readonly Span[]): number =>
  row.reduce((end, { baseline }) => Math.max(end, baseline), -Infinity);

/** Where a table is drawn line by line, the rest of a wrapped cell is a close line with no first cell and no figure. */
function joinWrapped(rows: readonly Span[][], columnOf: ReadonlyMap<Span, number>): Span[][] {
  return runsOf(rows, (row, before) => {
    const isClose = topOf(row) - bottomOf(before) <= MAX_WRAP_PITCH * row[0]!.size;
    return !isClose || row.some((span) => columnOf.get(span) === 0 || FIGURE.test(span.text));
  }).map((run) => run.flat());
}
