import { LEAD_IN, PIECE_LENGTH, TooLargeError, type Piece } from './content.js';
import { tableHtml, type TableCell } from './markup.js';
import type { Grid, GridCell } from './packed-grid.js';

/** Scattered cells can imply a table of billions. */
const MAX_TABLE_CELLS = 10_000_000;
const MAX_TITLE_ROWS = 6;
const FIGURE = /^[^\p{L}]*\d[^\p{L}]*$/u;
/** With which a cell counts towards the length of a piece, even when it is empty. */
const CELL_LENGTH = '<td></td>'.length;

/** Rows of a grid: titles from `start`, and a table from `header` up to `end`. */
interface Section {
  readonly start: number;
  readonly header: number;
  readonly end: number;
  /** Those that the table uses. */
  readonly columns: readonly number[];
}

/**
 * Lays out a sheet as people fill one: titles above a header, empty rows and columns, tables below each other.
 * It throws at once for a table that is too large, and makes the pieces later.
 */
export function layOut(grid: Grid): Iterable<Piece> {
  const sections: Section[] = [];
  for (let start = 0, end = 1; end <= grid.length; end++) {
    if (end < grid.length && !startsTable(grid, end)) continue;
    const header = start + countTitleRows(grid, start, end);
    sections.push({ start, header, end, columns: columnsOf(grid, header, end) });
    start = end;
  }
  return piecesOf(grid, sections);
}

const followsGap = (grid: Grid, at: number): boolean => grid.indexAt(at) > grid.indexAt(at - 1) + 1;
const hasFigure = (cells: readonly GridCell[]): boolean => cells.some(({ html }) => FIGURE.test(html));

/** An empty row alone only spaces a table out. A title, a note or a new header after it starts another. */
function startsTable(grid: Grid, at: number): boolean {
  if (!followsGap(grid, at)) return false;
  const [before, row] = [grid.cellsAt(at - 1), grid.cellsAt(at)];
  const after = at + 1 < grid.length ? grid.cellsAt(at + 1) : undefined;
  if (before.length === 1) return false;
  if (row.length === 1) return !after || after.length === 1 || followsGap(grid, at + 1) || !hasFigure(after);
  return hasFigure(before) && !hasFigure(row) && after !== undefined && hasFigure(after);
}

function countTitleRows(grid: Grid, start: number, end: number): number {
  const rows = Array.from({ length: Math.min(MAX_TITLE_ROWS + 1, end - start) }, (_, at) => grid.cellsAt(start + at));
  if (rows.length === 1 && rows[0]!.length === 1) return 1;
  for (let at = rows.length - 1; at > 0; at--) {
    const header = rows[at]!;
    const isSetOff = followsGap(grid, start + at);
    const isTitle = (cells: readonly GridCell[]): boolean =>
      isSetOff
        ? cells.length <= 2 && cells.length < header.length
        : cells.length === 1 && header.length > 1 && cells[0]!.column <= header[0]!.column;
    if (rows.slice(0, at).every(isTitle)) return at;
  }
  return 0;
}

function columnsOf(grid: Grid, header: number, end: number): number[] {
  const used = new Set<number>();
  for (let at = header; at < end; at++) for (const { column } of grid.cellsAt(at)) used.add(column);
  if (used.size * (end - header) > MAX_TABLE_CELLS)
    throw new TooLargeError(`A table has more than ${MAX_TABLE_CELLS.toLocaleString('en')} cells`);
  return [...used].sort((a, b) => a - b);
}

function* piecesOf(grid: Grid, sections: readonly Section[]): Generator<Piece> {
  for (const section of sections) {
    for (let at = section.start; at < section.header; at++)
      yield {
        html: `<p>${grid
          .cellsAt(at)
          .map(({ html }) => html)
          .join(' ')}</p>`,
      };
    yield* tablePieces(grid, section);
  }
}

/** A long table is cut between rows that no merged cell joins. */
function* tablePieces(grid: Grid, { header, end, columns }: Section): Generator<Piece> {
  // For each column, the first row that no merged cell covers.
  const freeFrom = columns.map(() => 0);
  let rows: TableCell[][] = [];
  let length = 0;
  let continues: Piece['continues'];
  for (let y = header; y < end; y++) {
    const cells = grid.cellsAt(y);
    const row: TableCell[] = [];
    let next = 0;
    for (const [x, column] of columns.entries()) {
      const cell = cells[next]?.column === column ? cells[next++] : undefined;
      if (freeFrom[x]! > y) continue;
      let [width, height] = [1, 1];
      while ((columns[x + width] ?? Infinity) <= (cell?.lastColumn ?? -1)) width++;
      while (y + height < end && grid.indexAt(y + height) <= (cell?.lastRow ?? -1)) height++;
      freeFrom.fill(y + height, x, x + width);
      row.push({ html: cell?.html ?? '', columns: width, rows: height });
      length += CELL_LENGTH + (cell?.html.length ?? 0);
    }
    rows.push(row);
    // The writer tells a title from a header by the rows below it.
    const isFull = length >= PIECE_LENGTH && rows.length > 3 && freeFrom.every((free) => free <= y + 1);
    if (!isFull && y + 1 < end) continue;
    yield { html: tableHtml(rows), continues };
    [rows, length, continues] = [[columns.map(() => ({ html: LEAD_IN }))], 0, 'table'];
  }
}
