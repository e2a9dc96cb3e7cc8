import { tableHtml } from '../markup.js';
import { markerOf } from './lists.js';
import { commonest, runsOf, type Line, type Span } from './span.js';

// Distances are in ems.
const MAX_ROW_PITCH = 3.2;
const MAX_WRAP_PITCH = 1.45;
/** Rows stand at least this much further apart than the lines within a cell, where they do at all. */
const ROW_SPACING = 1.12;
const MIN_GUTTER = 0.4;
const EVEN_GAP = 0.03;
const MAX_LOOSE_GAP = 3;
/** The scattered parts of a formula fill less of their grid than a table does. */
const MIN_FILLED_SHARE = 0.75;
const MIN_ROWS_IF_UNEVEN = 4;
const LEADER = /(\. ?){5}/;

interface Column {
  left: number;
  right: number;
}

export interface Table {
  readonly html: string;
  readonly lineCount: number;
}

function isRow({ spans, text, size }: Line): boolean {
  const hasBullet = spans[0]!.text.length === 1 && markerOf(spans[0]!.text)?.isBullet;
  if (spans.length <= (hasBullet ? 2 : 1) || LEADER.test(text)) return false;
  // Justifying a line of few words opens all of its spaces alike.
  const gaps = spans.slice(1).map(({ left }, at) => (left - spans[at]!.right) / size);
  const isEven = gaps.length > 1 && gaps.every((gap) => Math.abs(gap - gaps[0]!) < EVEN_GAP && gap < MAX_LOOSE_GAP);
  return !(isEven && spans.slice(1).some((span) => /^\p{Ll}+$/u.test(span.text)));
}

/** The table that starts at this line: rows of spans that leave the same gutters free. */
export function tableAt(
  lines: readonly Line[],
  start: number,
  join: (cell: readonly Span[]) => string,
): Table | undefined {
  if (!isRow(lines[start]!)) return undefined;
  const taken = [lines[start]!];
  let columns = columnsOf(taken);
  for (let at = start + 1; at < lines.length; at++) {
    const [line, before] = [lines[at]!, lines[at - 1]!];
    const pitch = (line.baseline - before.baseline) / line.size;
    if (line.isImage || pitch > MAX_ROW_PITCH) break;
    const widened = merge(columns, line.spans);
    if (isRow(line)) {
      if (widened.length < Math.max(2, Math.min(columns.length, line.spans.length) - 1)) break;
    } else {
      const isWithin = line.left > columns[0]!.right || pitch <= MAX_WRAP_PITCH || isRow(lines[at + 1] ?? line);
      if (widened.length !== columns.length || !isWithin || line.size > before.size * ROW_SPACING) break;
    }
    taken.push(line);
    columns = widened;
  }

  const rows = taken.filter(isRow);
  const isList = rows.every(({ spans }) => spans.length === 2 && markerOf(spans[0]!.text)?.rest === '');
  if (rows.length < 2 || isList || taken.every(({ monospace }) => monospace)) return undefined;
  columns = columnsOf(rows);
  const filledShare = rows.reduce((sum, { spans }) => sum + spans.length, 0) / (rows.length * columns.length);
  if (rows.length < MIN_ROWS_IF_UNEVEN && filledShare < MIN_FILLED_SHARE) return undefined;
  const cells = groupRows(taken, columns).map((row) => {
    const byColumn = columns.map((): Span[] => []);
    for (const line of row) for (const span of line.spans) byColumn[columnAt(columns, span)]!.push(span);
    return byColumn.map((cell) => ({ html: join(cell) }));
  });
  return cells.length > 1 ? { html: tableHtml(cells), lineCount: taken.length } : undefined;
}

/** The fullest rows set the columns; a span that would join two of them is a merged cell, and changes nothing. */
function columnsOf(rows: readonly Line[]): Column[] {
  let columns: Column[] = [];
  for (const { spans } of rows.toSorted((a, b) => b.spans.length - a.spans.length)) {
    for (const span of spans) {
      const widened = merge(columns, [span]);
      if (widened.length >= columns.length) columns = widened;
    }
  }
  return columns;
}

function merge(columns: readonly Column[], spans: readonly Span[]): Column[] {
  const gutter = MIN_GUTTER * spans[0]!.size;
  const merged: Column[] = [];
  for (const { left, right } of [...columns, ...spans].sort((a, b) => a.left - b.left)) {
    const last = merged.at(-1);
    if (last && left < last.right + gutter) last.right = Math.max(last.right, right);
    else merged.push({ left, right });
  }
  return merged;
}

function columnAt(columns: readonly Column[], span: Span): number {
  const index = columns.findIndex(({ right }) => right > span.left);
  return index < 0 ? columns.length - 1 : index;
}

/** Gathers the lines of each row, whose cells may wrap. */
function groupRows(lines: readonly Line[], columns: readonly Column[]): Line[][] {
  const pitchOf = (line: Line, before: Line): number => (line.baseline - before.baseline) / line.size;
  const startsFirstCell = (line: Line): boolean => columnAt(columns, line.spans[0]!) === 0;
  // The rule under a header spaces it more widely, so the first pitch says nothing of the rest.
  const pitches = lines.slice(2).flatMap((line, at) => (startsFirstCell(line) ? pitchOf(line, lines[at + 1]!) : []));
  const widest = pitches.reduce((most, pitch) => Math.max(most, pitch), 0);
  const [usual = 0] = commonest(pitches, (pitch) => Math.round(pitch * 20) / 20);
  return runsOf(lines, (line, before) => {
    const pitch = pitchOf(line, before);
    if (pitch > MAX_WRAP_PITCH) return true;
    const hasFigures = line.spans.slice(1).some(({ text }) => /^[^\p{L}]*\d[^\p{L}]*$/u.test(text));
    if (pitch > 1 && hasFigures) return true;
    if (!startsFirstCell(line)) return false;
    if (pitch * ROW_SPACING < usual) return false;
    return isRow(line) || pitch * ROW_SPACING >= widest;
  });
}
