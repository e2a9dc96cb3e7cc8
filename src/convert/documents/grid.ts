import { TooLargeError } from './content.js';
import { tableHtml, type TableCell } from './markup.js';

/** Scattered cells can imply a table of billions. */
const MAX_TABLE_CELLS = 10_000_000;
const MAX_TITLE_ROWS = 6;
const FIGURE = /^[^\p{L}]*\d[^\p{L}]*$/u;

/** A cell that holds something. `lastRow` and `lastColumn` end its merged range. */
export interface GridCell {
  html: string;
  readonly column: number;
  lastRow?: number;
  lastColumn?: number;
}

/** A row with at least one cell, in order of column. */
export interface GridRow {
  readonly index: number;
  readonly cells: readonly GridCell[];
}

/** Lays out a sheet as people fill one: titles above a header, empty rows and columns, tables below each other. */
export function gridHtml(rows: readonly GridRow[]): string {
  const starts = rows.flatMap((_, at) => (at === 0 || startsTable(rows, at) ? at : []));
  return starts.map((start, at) => sectionHtml(rows.slice(start, starts[at + 1]))).join('');
}

const followsGap = (rows: readonly GridRow[], at: number): boolean => rows[at]!.index > rows[at - 1]!.index + 1;
const hasFigure = (row: GridRow): boolean => row.cells.some(({ html }) => FIGURE.test(html));

/** An empty row alone only spaces a table out. A title, a note or a new header after it starts another. */
function startsTable(rows: readonly GridRow[], at: number): boolean {
  if (!followsGap(rows, at)) return false;
  const [before, row, after] = [rows[at - 1]!, rows[at]!, rows[at + 1]];
  if (before.cells.length === 1) return false;
  if (row.cells.length === 1)
    return !after || after.cells.length === 1 || followsGap(rows, at + 1) || !hasFigure(after);
  return hasFigure(before) && !hasFigure(row) && after !== undefined && hasFigure(after);
}

function sectionHtml(rows: readonly GridRow[]): string {
  const titles = countTitleRows(rows);
  const paragraphs = rows.slice(0, titles).map(({ cells }) => `<p>${cells.map(({ html }) => html).join(' ')}</p>`);
  return paragraphs.join('') + (titles < rows.length ? tableHtml(tableOf(rows.slice(titles))) : '');
}

function countTitleRows(rows: readonly GridRow[]): number {
  if (rows.length === 1 && rows[0]!.cells.length === 1) return 1;
  for (let at = Math.min(MAX_TITLE_ROWS, rows.length - 1); at > 0; at--) {
    const header = rows[at]!.cells;
    const isSetOff = followsGap(rows, at);
    const isTitle = ({ cells }: GridRow): boolean =>
      isSetOff
        ? cells.length <= 2 && cells.length < header.length
        : cells.length === 1 && header.length > 1 && cells[0]!.column <= header[0]!.column;
    if (rows.slice(0, at).every(isTitle)) return at;
  }
  return 0;
}

function tableOf(rows: readonly GridRow[]): TableCell[][] {
  const used = new Set<number>();
  for (const { cells } of rows) for (const { column } of cells) used.add(column);
  const columns = [...used].sort((a, b) => a - b);
  if (columns.length * rows.length > MAX_TABLE_CELLS)
    throw new TooLargeError(`A table has more than ${MAX_TABLE_CELLS.toLocaleString('en')} cells`);

  // For each column, the first row that no merged cell covers.
  const freeFrom = columns.map(() => 0);
  return rows.map(({ cells }, y) => {
    const row: TableCell[] = [];
    let next = 0;
    for (const [x, column] of columns.entries()) {
      const cell = cells[next]?.column === column ? cells[next++] : undefined;
      if (freeFrom[x]! > y) continue;
      let [width, height] = [1, 1];
      while ((columns[x + width] ?? Infinity) <= (cell?.lastColumn ?? -1)) width++;
      while ((rows[y + height]?.index ?? Infinity) <= (cell?.lastRow ?? -1)) height++;
      freeFrom.fill(y + height, x, x + width);
      row.push({ html: cell?.html ?? '', columns: width, rows: height });
    }
    return row;
  });
}
