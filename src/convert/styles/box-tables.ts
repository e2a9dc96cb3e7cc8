import { isTag, isText, type Element } from 'domhandler';
import { findNear } from '../html/markup.js';
import { adopt, wrap } from '../html/node.js';
import type { Cascade } from './cascade.js';

const NEAR = 200;

/** The children that show, unless text stands between them. */
export function boxesIn(parent: Element): Element[] | undefined {
  if (parent.children.some((node) => isText(node) && /\S/.test(node.data))) return undefined;
  return parent.children.filter(isTag);
}

/** Plans a real table in a box with `display: table`, if it holds a grid of cells and is not a page's columns. */
export function planTable(box: Element, cascade: Cascade): (() => void) | undefined {
  const displayOf = (element: Element): string => cascade.styleOf(element).display ?? '';
  const parts = boxesIn(box) ?? [];
  const captions = parts.filter((part) => displayOf(part) === 'table-caption');
  const rows = parts
    .filter((part) => !captions.includes(part) && !displayOf(part).startsWith('table-column'))
    .flatMap((part) => (displayOf(part).endsWith('-group') ? (boxesIn(part) ?? [part]) : [part]));
  const cells = rows.map((row) => (displayOf(row) === 'table-row' && row.name !== 'a' && boxesIn(row)) || []);
  const isCell = (cell: Element): boolean => /^(?:table-cell|none)$/.test(displayOf(cell));
  const isGrid = rows.length > 1 && cells.every((row) => row.length > 0 && row.every(isCell));
  if (!isGrid || cells.every((row) => row.length < 2) || box.attribs.role === 'presentation') return undefined;
  if (findNear(box, NEAR, ({ name }) => /^(?:h1|h2|main|nav|article)$/.test(name))) return undefined;

  const isHeader = rows.map((row) => displayOf(row.parent as Element) === 'table-header-group');
  return () => {
    rows.forEach((row, at) => {
      const name = isHeader[at] || (at === 0 && /head/i.test(row.attribs.class ?? '')) ? 'th' : 'td';
      const asCell = (cell: Element): Element =>
        cell.name === 'a' ? wrap(name, [cell]) : Object.assign(cell, { name });
      adopt(Object.assign(row, { name: 'tr' }), cells[at]!.map(asCell));
    });
    if (/^(?:[ou]l|dl|span)$/.test(box.name)) box.name = 'div';
    // The box stays, for the user's selectors.
    delete box.attribs.role;
    adopt(box, [...captions, wrap('table', [wrap('tbody', rows)])]);
  };
}
