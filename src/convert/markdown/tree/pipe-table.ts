import { placeCells, type Placement } from '../../html/tables.js';
import { Node } from './node.js';

type Slot = Placement<Node> | undefined;

const ONE_SLOT = { columns: 1, rows: 1 };
const MAX_COLUMNS = 500;
const MAX_HEADER_ROWS = 3;
/** Spelling spans out may multiply a table's cells, or its text, by this much; beyond it HTML is shorter. */
const MAX_GROWTH = 8;
const SMALL_TABLE = { slots: 400, length: 4000 };
/** A value that spans columns is repeated under each; a longer text is a remark, and is written once. */
const MAX_REPEATED_LENGTH = 60;

const lengthOf = (node: Node): number =>
  node.childNodes.reduce((sum, child) => sum + lengthOf(child), node.text.length);
const isFilled = (slot: Slot): slot is Placement<Node> => !!slot && slot.cell.childNodes.length > 0;

function gridOf(table: Node): Slot[][] | undefined {
  const groups = table.childNodes.map((group) => group.childNodes.map((row) => row.childNodes));
  const placements = placeCells(groups, (cell) => cell.details.span ?? ONE_SLOT);
  if (!placements.every(({ cell }) => cell.childNodes.every((block) => block.is('P')))) return undefined;
  // Columns in which no cell starts, as after colspan="100", take no room.
  const width = placements.reduce((widest, { column }) => Math.max(widest, column + 1), 0);
  const height = groups.reduce((sum, rows) => sum + rows.length, 0);
  if (width > MAX_COLUMNS || width * height > Math.max(SMALL_TABLE.slots, placements.length * MAX_GROWTH))
    return undefined;
  if (placements.some(({ rows }) => rows > 1)) {
    const total = placements.reduce((sum, { cell, rows }) => sum + lengthOf(cell) * rows, 0);
    if (total > Math.max(SMALL_TABLE.length, lengthOf(table) * MAX_GROWTH)) return undefined;
  }
  const grid = Array.from({ length: height }, () => new Array<Slot>(width).fill(undefined));
  for (const placement of placements) {
    const { row, rows, column, columns } = placement;
    for (const slots of grid.slice(row, row + rows)) slots.fill(placement, column, column + columns);
  }
  return grid.filter((slots) => slots.some(isFilled));
}

const spansAll = (slots: readonly Slot[]): boolean => slots.length > 1 && slots.every((slot) => slot === slots[0]);
const isBold = (cell: Node): boolean =>
  cell.childNodes.every((line) => line.childNodes.every((node) => node.is('STRONG')));

/** Editors that have no header cells set the first row in bold, or leave its corner empty above the rows' names. */
function looksLikeHeader([first = [], second]: readonly Slot[][]): boolean {
  if (!second) return false;
  if (first.length > 2 && !isFilled(first[0]) && isFilled(second[0]) && first.slice(1).every(isFilled)) return true;
  const standsOut = (slot: Slot): boolean => !slot || slot.cell.is('TH') || isBold(slot.cell);
  return first.every(standsOut) && !second[0]?.cell.is('TH');
}

function countHeaderRows(grid: readonly Slot[][]): number {
  const isHeader = (slots: readonly Slot[]): boolean =>
    slots.filter(isFilled).every(({ cell }) => cell.is('TH') || cell.parentNode?.parentNode?.is('THEAD'));
  if (!isHeader(grid[0] ?? [])) return looksLikeHeader(grid) ? 1 : 0;
  let count = 1;
  while (
    count < Math.min(MAX_HEADER_ROWS, grid.length - 1) &&
    isHeader(grid[count] ?? []) &&
    !spansAll(grid[count] ?? [])
  )
    count++;
  return count;
}

function cellOf(name: 'TH' | 'TD', sources: readonly Node[], align?: string): Node {
  const cell = new Node(name, '', { align });
  for (const source of sources)
    for (const line of source.childNodes) cell.append(new Node('P')).childNodes = line.childNodes;
  return cell;
}

function headerRow(rows: readonly Slot[][], width: number): Node {
  const row = new Node('TR');
  for (let column = 0; column < width; column++) {
    const cells = [...new Set(rows.flatMap((slots) => slots[column]?.cell ?? []))];
    row.append(cellOf('TH', cells, cells.at(-1)?.details.align));
  }
  return row;
}

function bodyRow(slots: readonly Slot[]): Node {
  const row = new Node('TR');
  const isBanner = spansAll(slots);
  slots.forEach((slot, column) => {
    const isShown = slot && (slot.column === column || (!isBanner && lengthOf(slot.cell) <= MAX_REPEATED_LENGTH));
    row.append(cellOf('TD', isShown ? [slot.cell] : []));
  });
  return row;
}

/**
 * Gives a finished table the one shape that pipes can write: a header row, then rows of equal length with spans
 * spelled out. A table that does not fit it is marked to stay HTML.
 */
export function shapeTable(table: Node): void {
  const grid = gridOf(table);
  const parent = table.parentNode;
  if (!parent) return;
  parent.removeLast();
  if (!grid) return keepAsHtml(table, parent);
  // A first row that spans the table is its title.
  const title = grid.length > 1 && spansAll(grid[0] ?? []) && grid[0]?.[0]?.rows === 1 ? grid.shift()?.[0] : undefined;
  for (const line of title?.cell.childNodes ?? []) parent.append(line);

  const shaped = parent.append(new Node('TABLE'));
  const headerRows = countHeaderRows(grid);
  shaped.append(new Node('THEAD')).append(headerRow(grid.slice(0, headerRows), grid[0]?.length ?? 0));
  const body = shaped.append(new Node('TBODY'));
  for (const slots of grid.slice(headerRows)) body.append(bodyRow(slots));
}

function keepAsHtml(table: Node, parent: Node): void {
  parent.append(new Node('HTML-TABLE', '', { table }));
  // Markdown is not read inside HTML, and a footnote that nothing refers to is not shown.
  const labels = new Set<string | undefined>();
  for (const node of table.descendants()) if (node.is('NOTE-REFERENCE')) labels.add(node.details.label);
  if (labels.size === 0) return;
  const line = parent.append(new Node('P'));
  for (const label of labels) line.append(new Node('NOTE-REFERENCE', '', { label }));
}
