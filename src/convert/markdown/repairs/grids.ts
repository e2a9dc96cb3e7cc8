import { isTag, isText, type Element } from 'domhandler';
import { withClass } from '../../html/markup.js';
import { cellsOf, childrenNamed } from '../../html/tables.js';
import { walk } from '../../html/walk.js';
import { create, moveOut, rewrite } from './edit.js';

const CELL_TAGS: ReadonlyMap<string | undefined, string> = new Map([
  ['cell', 'td'],
  ['gridcell', 'td'],
  ['columnheader', 'th'],
  ['rowheader', 'th'],
]);
const hasJavadocClass = withClass('summary-table details-table');
const hasHeaderClass = withClass('table-header');

/** The outermost descendants that match; undefined when there is text outside them, which a table would lose. */
function partsOf(whole: Element, matches: (element: Element) => boolean): Element[] | undefined {
  const parts: Element[] = [];
  let isClean = true;
  walk(whole, (node) => {
    if (isTag(node) && matches(node)) {
      parts.push(node);
      return false;
    }
    if (isTag(node) ? isAriaTable(node) : isText(node) && node.data.trim()) isClean = false;
    return isClean;
  });
  return isClean && parts.length > 0 ? parts : undefined;
}

function isAriaTable({ name, attribs }: Element): boolean {
  return name !== 'table' && (attribs.role === 'table' || attribs.role === 'grid');
}

function ariaRows(table: Element): Element[][] | undefined {
  const rows = partsOf(table, ({ attribs }) => attribs.role === 'row')?.map((row) =>
    partsOf(row, ({ attribs }) => CELL_TAGS.has(attribs.role)),
  );
  if (!rows?.every((cells) => cells !== undefined)) return undefined;
  return rows.map((cells) =>
    cells.map(({ attribs, children }) =>
      create(CELL_TAGS.get(attribs.role) ?? 'td', children, {
        colspan: attribs['aria-colspan'] ?? '1',
        rowspan: attribs['aria-rowspan'] ?? '1',
      }),
    ),
  );
}

/** Javadoc sets all cells side by side, and lets a style sheet wrap them after as many as there are headers. */
function javadocRows(table: Element): Element[][] | undefined {
  const cells = partsOf(table, () => true) ?? [];
  const width = cells.filter(hasHeaderClass).length;
  if (width === 0) return undefined;
  return Array.from({ length: Math.ceil(cells.length / width) }, (_, row) =>
    cells
      .slice(row * width, (row + 1) * width)
      .map((cell) => create(hasHeaderClass(cell) ? 'th' : 'td', cell.children)),
  );
}

/** Makes a real table of one that is built from boxes. */
export function repairGrid(element: Element): void {
  const rows = isAriaTable(element)
    ? ariaRows(element)
    : element.name === 'div' && hasJavadocClass(element) && javadocRows(element);
  if (!rows) return;
  const body = rows.map((cells) => create('tr', cells));
  rewrite(element, 'table', [create('tbody', body)]);
}

/** Unwraps a table that only lays things out. In one that holds data, puts the parts in the order they are shown. */
export function repairTable(table: Element, isLayout: boolean): void {
  if (isLayout) {
    for (const part of [table, ...cellsOf(table).flat(2)]) part.name = 'div';
    return;
  }
  const captions = childrenNamed(table, 'caption');
  const parts = [['thead'], ['tbody', 'tr'], ['tfoot']].flatMap((names) => childrenNamed(table, ...names));
  rewrite(table, '#table', parts);
  if (captions.length > 0) rewrite(table, 'div', [create('div', captions), moveOut(table)]);
}
