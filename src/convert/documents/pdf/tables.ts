import { tableHtml } from '../markup.js';
import type { JoinLines } from './join-lines.js';
import { markerOf } from './lists.js';
import type { Line } from './span.js';
import { cellsOf, MAX_WRAP_PITCH, mergeColumns } from './table-cells.js';

// Distances are in ems.
const MAX_ROW_PITCH = 3.2;
const EVEN_GAP = 0.03;
const MAX_LOOSE_GAP = 3;
const MAX_SIZE_CHANGE = 1.12;
/** The scattered parts of a formula fill less of their grid than a table does. */
const MIN_FILLED_SHARE = 0.75;
const MIN_ROWS_IF_SPARSE = 4;
/** How far a tall cell may start above the others in its row. */
const MAX_LEADING_LINES = 6;
const LEADER = /(\. ?){5}/;

/** The table that starts at this line, if one does. */
export function tableAt(
  lines: readonly Line[],
  start: number,
  join: JoinLines,
): { html: string; lineCount: number } | undefined {
  const taken = taggedLines(lines, start) ?? alignedLines(lines, start);
  const cells = taken ? cellsOf(taken) : [];
  if (!taken || cells.length < 2 || cells[0]!.length < 2) return undefined;
  return { html: tableHtml(cells.map((row) => row.map((cell) => ({ html: join(cell) })))), lineCount: taken.length };
}

const tableOf = (line: Line | undefined): object | undefined => line?.spans.find(({ tag }) => tag)?.tag?.table;

function taggedLines(lines: readonly Line[], start: number): Line[] | undefined {
  const table = tableOf(lines[start]);
  if (!table) return undefined;
  let end = start + 1;
  while (tableOf(lines[end]) === table) end++;
  return lines.slice(start, end);
}

function isRow({ spans, text, size }: Line): boolean {
  const hasBullet = spans[0]!.text.length === 1 && markerOf(spans[0]!.text)?.isBullet;
  if (spans.length <= (hasBullet ? 2 : 1) || LEADER.test(text)) return false;
  // Justifying a line of few words opens all of its spaces alike.
  const gaps = spans.slice(1).map(({ left }, at) => (left - spans[at]!.right) / size);
  const isEven = gaps.length > 1 && gaps.every((gap) => Math.abs(gap - gaps[0]!) < EVEN_GAP && gap < MAX_LOOSE_GAP);
  return !(isEven && spans.slice(1).some((span) => /^\p{Ll}+$/u.test(span.text)));
}

/** Whether the line is the top of a tall cell: text to its left and below it was drawn first. */
function startsTallCell(lines: readonly Line[], start: number): boolean {
  const [top] = lines[start]!.spans;
  const below = lines.slice(start + 1, start + MAX_LEADING_LINES).flatMap(({ spans }) => spans);
  return below.some(({ order, right, isImage }) => !isImage && order < top!.order && right < top!.left);
}

/** The lines from `start` whose spans leave the same gutters free. */
function alignedLines(lines: readonly Line[], start: number): Line[] | undefined {
  if (lines[start]!.isImage || !(isRow(lines[start]!) || startsTallCell(lines, start))) return undefined;
  // A comment set apart from its code is no second column.
  if (lines[start]!.monospace && lines[start - 1]?.monospace) return undefined;
  let columns = mergeColumns(lines[start]!.spans);
  let end = start + 1;
  for (let at = end; at < lines.length; at++) {
    const [line, before] = [lines[at]!, lines[at - 1]!];
    const pitch = (line.baseline - before.baseline) / line.size;
    const sizeChange = Math.max(line.size, before.size) / Math.min(line.size, before.size);
    if (
      line.isImage ||
      pitch > MAX_ROW_PITCH ||
      (sizeChange > MAX_SIZE_CHANGE && (at > start + 1 || line.spans.length === 2))
    )
      break;
    const widened = mergeColumns(line.spans, columns);
    // A row may have one merged cell; a lone line has to keep to its column.
    const needed = isRow(line) ? Math.max(2, Math.min(columns.length, line.spans.length) - 1) : columns.length;
    if (widened.length < needed) break;
    columns = widened;
    if (isRow(line) || (end === at && pitch <= MAX_WRAP_PITCH)) end = at + 1;
    else if (at - end >= MAX_LEADING_LINES || (line.left < columns[0]!.right && at > end)) break;
  }

  const taken = lines.slice(start, end);
  const rows = taken.filter(isRow);
  const isList = rows.filter(({ spans }) => spans.length > 2 || markerOf(spans[0]!.text)?.rest !== '').length < 2;
  const isFormula = taken.some(({ spans }) => spans.some((span) => span.isFormula));
  if (isList || isFormula || taken.every(({ monospace }) => monospace)) return undefined;
  const counts = rows.map(({ spans }) => spans.length);
  const width = Math.max(
    mergeColumns(rows.flatMap(({ spans }) => spans)).length,
    ...counts.slice(0, MIN_ROWS_IF_SPARSE),
  );
  const isSparse = counts.reduce((sum, count) => sum + count) < MIN_FILLED_SHARE * rows.length * width;
  return isSparse && rows.length < MIN_ROWS_IF_SPARSE ? undefined : taken;
}
