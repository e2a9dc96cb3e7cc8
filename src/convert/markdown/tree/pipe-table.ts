import { ONE_SLOT, placeCells, type Placement } from '../../html/tables.js';
import { childrenOf, nodesOf, type Block, type Node, type NodeOf, type TableCell, type TableRow } from './node.js';

type Table = NodeOf<'htmlTable'>;
type Slot = Placement<TableCell> | undefined;

const MAX_COLUMNS = 500;
const MAX_HEADER_ROWS = 3;
/** Spelling spans out may multiply a table's cells, or its text, by this much; beyond it HTML is shorter. */
const MAX_GROWTH = 8;
const SMALL_TABLE = { slots: 400, length: 4000 };
/** A value that spans columns is repeated under each; a longer text is a remark, and is written once. */
const MAX_REPEATED_LENGTH = 60;

const lengthOf = (node: Node): number =>
  'value' in node
    ? node.value.length
    : 'alt' in node
      ? node.alt.length
      : childrenOf(node).reduce((sum, child) => sum + lengthOf(child), 0);
const isFilled = (slot: Slot): slot is Placement<TableCell> => !!slot && slot.cell.children.length > 0;

function gridOf(table: Table): Slot[][] | undefined {
  const groups = table.children.map((group) => group.children.map((row) => row.children));
  const placements = placeCells(groups, (cell) => cell.span ?? ONE_SLOT);
  if (!placements.every(({ cell }) => cell.children.every(({ type }) => type === 'paragraph'))) return undefined;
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
const isBold = (cell: TableCell): boolean => cell.children.flatMap(childrenOf).every(({ type }) => type === 'strong');

/** Editors that have no header cells set the first row in bold, or leave its corner empty above the rows' names. */
function looksLikeHeader([first = [], second]: readonly Slot[][]): boolean {
  if (!second) return false;
  if (first.length > 2 && !isFilled(first[0]) && isFilled(second[0]) && first.slice(1).every(isFilled)) return true;
  const standsOut = (slot: Slot): boolean => !slot || slot.cell.isHeader || isBold(slot.cell);
  return first.every(standsOut) && !second[0]?.cell.isHeader;
}

function countHeaderRows(table: Table, grid: readonly Slot[][]): number {
  const inHead = new Set(table.children.flatMap((group) => (group.isHeader ? group.children.flatMap(childrenOf) : [])));
  const isHeader = (slots: readonly Slot[]): boolean =>
    slots.filter(isFilled).every(({ cell }) => cell.isHeader || inHead.has(cell));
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

function cellOf(sources: readonly TableCell[], isHeader: boolean): TableCell {
  return {
    type: 'tableCell',
    isHeader,
    align: sources.at(-1)?.align,
    children: sources.length === 1 ? sources[0]!.children : sources.flatMap((cell) => cell.children),
  };
}

function bodyRow(slots: readonly Slot[]): TableRow {
  const isBanner = spansAll(slots);
  const children = slots.map((slot, column) => {
    const isShown = slot && (slot.column === column || (!isBanner && lengthOf(slot.cell) <= MAX_REPEATED_LENGTH));
    return cellOf(isShown ? [slot.cell] : [], false);
  });
  return { type: 'tableRow', children };
}

/**
 * The blocks that stand for a finished table. Pipes can write one shape: a header row, then rows of equal length with
 * spans spelled out. A table that does not fit it stays HTML.
 */
export function shapeTable(table: Table): Block[] {
  const grid = gridOf(table);
  if (!grid) return [table, ...referencesIn(table)];
  // A first row that spans the table is its title.
  const title = grid.length > 1 && spansAll(grid[0] ?? []) && grid[0]?.[0]?.rows === 1 ? grid.shift()?.[0] : undefined;
  const columns = grid[0] ?? [];
  const head = grid.splice(0, countHeaderRows(table, grid));
  const header = columns.map((_, column) =>
    cellOf([...new Set(head.flatMap((slots) => slots[column]?.cell ?? []))], true),
  );
  const rows: TableRow[] = [{ type: 'tableRow', children: header }, ...grid.map(bodyRow)];
  return [...(title?.cell.children ?? []), { type: 'table', children: rows }];
}

/** Markdown is not read inside HTML, and a footnote that nothing refers to is not shown. */
function referencesIn(table: Table): Block[] {
  const references = nodesOf(table).filter((node) => node.type === 'footnoteReference');
  const children = [...new Map(references.map((node) => [node.label, node])).values()];
  return children.length > 0 ? [{ type: 'paragraph', children }] : [];
}
