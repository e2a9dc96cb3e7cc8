import { isTag, isText, type Element } from 'domhandler';
import { tagSet } from './markup.js';
import { walk } from './walk.js';

export interface Span {
  readonly columns: number;
  /** 0 reaches the last row. */
  readonly rows: number;
}

export interface Placement<Cell> extends Span {
  readonly cell: Cell;
  readonly row: number;
  readonly column: number;
}

/** HTML's own limit for one cell. Cells that span rows are followed this far too, which keeps placing linear. */
const MAX_COLUMN_SPAN = 1000;

export const ONE_SLOT: Span = { columns: 1, rows: 1 };

export function spanOf({ attribs }: Element): Span {
  if (attribs.colspan === undefined && attribs.rowspan === undefined) return ONE_SLOT;
  const columns = Math.min(parseInt(attribs.colspan ?? '1'), MAX_COLUMN_SPAN);
  const rows = parseInt(attribs.rowspan ?? '1');
  return { columns: columns > 0 ? columns : 1, rows: rows >= 0 ? rows : 1 };
}

/** Gives each cell its place as a browser does. No span reaches past its group of rows. */
export function placeCells<Cell>(
  groups: readonly (readonly (readonly Cell[])[])[],
  span: (cell: Cell) => Span,
): Placement<Cell>[] {
  const placements: Placement<Cell>[] = [];
  const takenUntil: number[] = [];
  let row = 0;
  for (const group of groups) {
    const end = row + group.length;
    for (const cells of group) {
      let column = 0;
      for (const cell of cells) {
        while ((takenUntil[column] ?? 0) > row) column++;
        const { columns, rows: wanted } = span(cell);
        const rows = Math.min(wanted || Infinity, end - row);
        placements.push({ cell, row, column, columns, rows });
        const reach = rows > 1 ? Math.min(column + columns, MAX_COLUMN_SPAN) : 0;
        for (let at = column; at < reach; at++) takenUntil[at] = row + rows;
        column += columns;
      }
      row++;
    }
  }
  return placements;
}

export const childrenNamed = (parent: Element, ...names: string[]): Element[] =>
  parent.children.filter((child): child is Element => isTag(child) && names.includes(child.name));

/** The table's own cells, by group and row. */
export function cellsOf(table: Element): Element[][][] {
  return [table, ...childrenNamed(table, 'thead', 'tbody', 'tfoot')].map((group) =>
    childrenNamed(group, 'tr').map((row) => childrenNamed(row, 'td', 'th')),
  );
}

const STRUCTURE_TAGS = tagSet('blockquote div dl form h1 h2 h3 h4 h5 h6 hr ol pre table ul');
/** A cell with this much text, and most of the table's, is a page's body between its menus. */
const BODY_CELL = { minLength: 500, minShare: 0.7 };

interface CellContent {
  length: number;
  isStructured: boolean;
  holdsPage: boolean;
  holdsTable: boolean;
}

function contentOf(cell: Element): CellContent {
  const content = { length: 0, isStructured: false, holdsPage: false, holdsTable: false };
  let paragraphs = 0;
  walk(cell, (node) => {
    if (isText(node)) content.length += node.data.trim().length;
    if (!isTag(node)) return false;
    if (STRUCTURE_TAGS.has(node.name) || (node.name === 'p' && ++paragraphs > 1)) content.isStructured = true;
    if (node.name === 'h1' || node.name === 'h2') content.holdsPage = true;
    if (node.name === 'table') content.holdsTable = true;
    return node.name !== 'table';
  });
  return content;
}

/** Whether a table only arranges things on the page, so that its rows and columns mean nothing. */
export function isLayoutTable(table: Element): boolean {
  if (table.attribs.role === 'presentation' || table.attribs.role === 'none') return true;
  if (table.attribs.role === 'table' || table.attribs.role === 'grid') return false;
  const rows = cellsOf(table).flat();
  const [icon, title] = rows[0] ?? [];
  // DocBook's warning: an icon beside a title and a text.
  if (
    rows.length === 2 &&
    icon?.attribs.rowspan === '2' &&
    title &&
    rows.flat().length === 3 &&
    !contentOf(icon).length
  )
    return true;
  const isHeaded = rows.some((cells) => cells.some(({ name }) => name === 'th'));
  if (isHeaded || childrenNamed(table, 'thead', 'caption').length > 0)
    return rows.length === 1 && rows[0]?.length === 1;

  const filled = rows
    .map((cells) => cells.map(contentOf).filter(({ length, holdsTable }) => length > 0 || holdsTable))
    .filter((row) => row.length > 0);
  const cells = filled.flat();
  const isGrid = rows.length > 1 && rows.every((row) => row.length > 1 && row.length === rows[0]?.length);
  if (cells.length <= 1 || (cells.length === filled.length && !isGrid)) return true;
  if (cells.some(({ holdsPage }) => holdsPage)) return true;
  if (filled.length === 1 && cells.some(({ isStructured }) => isStructured)) return true;
  const total = cells.reduce((sum, { length }) => sum + length, 0);
  const isBody = ({ length }: CellContent): boolean =>
    length >= Math.max(BODY_CELL.minLength, total * BODY_CELL.minShare);
  return !isGrid && cells.some((cell) => cell.holdsTable || isBody(cell));
}
