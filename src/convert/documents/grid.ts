import { LEAD_IN, PIECE_LENGTH, type Piece } from './content.js';
import { FIGURE, linesHtml, linkHtml, tableHtml, type TableCell } from './markup.js';
import { checkCellCount, type Grid } from './packed-grid.js';

const MAX_TITLE_ROWS = 6;
/** With which a cell counts towards the length of a piece, even when it is empty. */
const CELL_LENGTH = '<td></td>'.length;
/** Few cells of a table's later pieces become a tree, so they can be longer. */
const LATER_PIECE_LENGTH = 4 * PIECE_LENGTH;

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
 * It throws at once for a sheet that is too large, and makes the pieces later.
 */
export function layOut(grid: Grid): Iterable<Piece> {
  const sections: Section[] = [];
  // Scattered cells can imply tables of billions.
  let cellCount = 0;
  for (let start = 0, end = 1; end <= grid.length; end++) {
    if (end < grid.length && !startsTable(grid, end)) continue;
    const header = start + countTitleRows(grid, start, end);
    const columns = grid.columnsIn(header, end);
    checkCellCount((cellCount += columns.length * (end - header)));
    sections.push({ start, header, end, columns });
    start = end;
  }
  return piecesOf(grid, sections);
}

const followsGap = (grid: Grid, at: number): boolean => grid.indexAt(at) > grid.indexAt(at - 1) + 1;
const isLone = (grid: Grid, at: number): boolean => grid.columnsAt(at).length === 1;
const hasFigure = (grid: Grid, at: number): boolean => grid.textsAt(at).some((text) => FIGURE.test(text));

/** An empty row alone only spaces a table out. A title, a note or a new header after it starts another. */
function startsTable(grid: Grid, at: number): boolean {
  if (!followsGap(grid, at) || isLone(grid, at - 1)) return false;
  const isLast = at + 1 === grid.length;
  if (isLone(grid, at)) return isLast || isLone(grid, at + 1) || followsGap(grid, at + 1) || !hasFigure(grid, at + 1);
  return !isLast && !hasFigure(grid, at) && hasFigure(grid, at - 1) && hasFigure(grid, at + 1);
}

function countTitleRows(grid: Grid, start: number, end: number): number {
  const rows = Array.from({ length: Math.min(MAX_TITLE_ROWS + 1, end - start) }, (_, at) => grid.columnsAt(start + at));
  if (rows.length === 1 && isLone(grid, start)) return 1;
  for (let at = rows.length - 1; at > 0; at--) {
    const header = rows[at]!;
    const isSetOff = followsGap(grid, start + at);
    const isTitle = (columns: readonly number[]): boolean =>
      isSetOff
        ? columns.length <= 2 && columns.length < header.length
        : columns.length === 1 && header.length > 1 && columns[0]! <= header[0]!;
    if (rows.slice(0, at).every(isTitle)) return at;
  }
  return 0;
}

function* piecesOf(grid: Grid, sections: readonly Section[]): Generator<Piece> {
  for (const section of sections) {
    for (let at = section.start; at < section.header; at++) {
      const hrefs = grid.columnsAt(at).map((column) => grid.notesAt(at)?.get(column)?.href);
      const cells = grid.textsAt(at).map((text, x) => linkHtml(hrefs[x], linesHtml(text)));
      yield { html: `<p>${cells.join(' ')}</p>` };
    }
    yield* tablePieces(grid, section);
  }
}

/** A long table is cut between rows that no merged cell joins. */
function* tablePieces(grid: Grid, { header, end, columns }: Section): Generator<Piece> {
  // For each column, the first row that no merged cell covers; and the first for all of them.
  const freeFrom = columns.map(() => 0);
  let allFreeFrom = 0;
  let rows: TableCell[][] = [];
  let length = 0;
  let hasMerges = false;

  const rowAt = (y: number): TableCell[] => {
    const [texts, filled, notes] = [grid.textsAt(y), grid.columnsAt(y), grid.notesAt(y)];
    for (const text of texts) length += text.length;
    length += CELL_LENGTH * columns.length;
    if (texts.length === columns.length && !notes && allFreeFrom <= y) return texts;
    const row: TableCell[] = [];
    for (let x = 0, next = 0; x < columns.length; x++) {
      const text = filled[next] === columns[x] ? texts[next++]! : '';
      if (freeFrom[x]! > y) continue;
      const note = text ? notes?.get(columns[x]!) : undefined;
      if (!note) {
        row.push(text);
        continue;
      }
      let [width, height] = [1, 1];
      while ((columns[x + width] ?? Infinity) <= (note.lastColumn ?? -1)) width++;
      while (y + height < end && grid.indexAt(y + height) <= (note.lastRow ?? -1)) height++;
      freeFrom.fill(y + height, x, x + width);
      allFreeFrom = Math.max(allFreeFrom, y + height);
      hasMerges ||= width * height > 1;
      row.push({ html: linkHtml(note.href, linesHtml(text)), columns: width, rows: height });
    }
    return row;
  };

  for (let y = header, isFirst = true; y < end; y++) {
    rows.push(rowAt(y));
    // The writer tells a title from a header by the rows below it.
    const isFull = isFirst ? length >= PIECE_LENGTH && rows.length > 3 : length >= LATER_PIECE_LENGTH;
    if (y + 1 < end && (!isFull || allFreeFrom > y + 1)) continue;
    yield isFirst ? { html: tableHtml(rows) } : laterPiece(rows, columns.length, hasMerges);
    [rows, length, hasMerges, isFirst] = [[], 0, false, false];
  }
}

function laterPiece(rows: readonly TableCell[][], width: number, hasMerges: boolean): Piece {
  return {
    get html() {
      return tableHtml([Array<string>(width).fill(LEAD_IN), ...rows]);
    },
    continues: 'table',
    rows: hasMerges ? undefined : rows,
  };
}
