import { isTag, type Element } from 'domhandler';
import { cellsOf, isLayoutTable } from '../../html/tables.js';
import { create, moveOut, rewrite, setChildren } from './edit.js';

const named =
  (name: string) =>
  (node: Element['children'][number]): node is Element =>
    isTag(node) && node.name === name;

/** Unwraps a table that only lays things out. In one that holds data, puts the parts in the order they are shown. */
export function repairTable(table: Element): void {
  if (table.name !== 'table') return;
  if (isLayoutTable(table)) {
    for (const cell of cellsOf(table).flat(2)) cell.name = 'div';
    table.name = 'div';
    return;
  }
  const captions = table.children.filter(named('caption'));
  const body = table.children.filter((child) => named('tbody')(child) || named('tr')(child));
  setChildren(table, [...table.children.filter(named('thead')), ...body, ...table.children.filter(named('tfoot'))]);
  table.name = '#table';
  table.attribs = {};
  if (captions.length > 0) rewrite(table, 'div', [create('div', captions), moveOut(table)]);
}
