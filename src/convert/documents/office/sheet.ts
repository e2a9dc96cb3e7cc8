import { Grid } from '../packed-grid.js';
import { formatNumber } from './number-format.js';
import type { OfficePackage, Part } from './package.js';
import { child, children, descendants, isOn, prefixed, type Xml } from './xml.js';

const LETTER_A = 'A'.charCodeAt(0);

/** What the sheets of one file share. */
export interface Workbook {
  readonly strings: readonly string[];
  readonly formats: readonly (string | undefined)[];
  readonly countsFrom1904: boolean;
}

export interface Sheet {
  readonly part: Part;
  readonly grid: Grid;
  /** How many formulas have no stored result, as when a library wrote the file. */
  readonly uncalculated: number;
  /** Whether rows or columns that hold something are hidden, filtered out or folded away. */
  readonly hasHiddenCells: boolean;
}

export async function readSheet(file: OfficePackage, name: string, workbook: Workbook): Promise<Sheet> {
  const rows = new Grid();
  let index = 0;
  let uncalculated = 0;
  let hasHiddenRows = false;
  const part = await file.part(name, (row) => {
    if (row.name !== 'row') return false;
    index = Number(row.attributes.r ?? index + 1);
    const texts: string[] = [];
    const columns: number[] = [];
    let column = 0;
    for (const cell of children(row, 'c')) {
      column = cell.attributes.r ? columnOf(cell.attributes.r) : column + 1;
      let text = valueOf(cell, workbook);
      const formula = child(cell, 'f');
      if (formula && !child(cell, 'v')?.text && cell.attributes.t !== 'str') {
        text = `=${formula.text}`;
        uncalculated++;
      }
      // Some libraries write a row's cells in any order, and a cell again to change it.
      const at = columns.findLastIndex((before) => before < column) + 1;
      if (at === columns.length || columns[at] === column) [columns[at], texts[at]] = [column, text];
      else {
        columns.splice(at, 0, column);
        texts.splice(at, 0, text);
      }
    }
    if (rows.add(index, texts, columns)) hasHiddenRows ||= isOn(row.attributes.hidden);
    return true;
  });

  const grid = rows.sorted();
  for (const { attributes } of descendants(part.xml, 'mergeCell')) {
    const [first = '', last = ''] = attributes.ref?.split(':') ?? [];
    const { row: lastRow, column: lastColumn } = addressOf(last);
    grid.note(addressOf(first), { lastRow, lastColumn });
  }
  for (const link of descendants(part.xml, 'hyperlink')) {
    const href = part.relations.get(prefixed(link, 'id'))?.target;
    grid.note(addressOf(link.attributes.ref ?? ''), { href });
  }
  return { part, grid, uncalculated, hasHiddenCells: hasHiddenRows || hidesAny(part.xml, grid.columnsIn()) };
}

function hidesAny(sheet: Xml, columns: readonly number[]): boolean {
  return descendants(sheet, 'col').some(
    ({ attributes: { hidden, min, max } }) =>
      isOn(hidden) && columns.some((column) => column >= Number(min) && column <= Number(max)),
  );
}

function addressOf(reference: string): { row: number; column: number } {
  return { row: Number(/\d+/.exec(reference)?.[0]), column: columnOf(reference.replace(/^\$/, '')) };
}

/** The number of the letters with which a reference such as `AB12` opens. */
function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= LETTER_A; at++)
    column = column * 26 + reference.charCodeAt(at) - LETTER_A + 1;
  return column;
}

function valueOf(cell: Xml, { strings, formats, countsFrom1904 }: Workbook): string {
  const stored = child(cell, 'v')?.text ?? '';
  switch (cell.attributes.t ?? 'n') {
    case 'n':
      return formatNumber(stored, formats[Number(cell.attributes.s ?? 0)], countsFrom1904);
    case 's':
      return strings[parseInt(stored)] ?? '';
    case 'inlineStr':
      return stringOf(child(cell, 'is'));
    case 'b':
      return stored && (isOn(stored) ? 'TRUE' : 'FALSE');
    case 'd':
      return stored.replace(/T00:00:00(\.0+)?Z?$/, '');
    default:
      return stored;
  }
}

/** The text of a string item, without the reading aids that Japanese text carries in `rPh`. */
export function stringOf(item: Xml | undefined): string {
  let text = '';
  for (const part of item?.children ?? [])
    text += (part.name === 't' ? part : part.name === 'r' ? child(part, 't') : undefined)?.text ?? '';
  if (!text.includes('_x')) return text;
  return text.replace(/_x([\dA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}
