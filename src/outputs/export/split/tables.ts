import { isTag, type Element } from 'domhandler';
import { parseDocument } from 'htmlparser2';
import { splitWrapped, pack, type Fits, type Split } from './pack.js';
import { splitLiteral, splitProse } from './text.js';

const CELL_EDGE = /(?<!\\)\|/;

/** Splits between rows, and gives each piece the header. */
export function splitPipeTable(table: string, fits: Fits): string[] | undefined {
  const [names, rule, ...rows] = table.split('\n');
  const byRow: Split = (text, fitsBelowHeader) => pack(text.split('\n'), '\n', fitsBelowHeader, splitRow);
  return underHeader(rows.join('\n'), (piece) => `${names}\n${rule}\n${piece}`, fits, byRow);
}

/** A row that is too long becomes several, in which each cell keeps its column. */
function splitRow(row: string, fits: Fits): string[] {
  const cells = row
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(CELL_EDGE);
  const rowOf = (from: number, text: string): string => `|${' |'.repeat(from)} ${text.trim()} |`;
  const rows: string[][] = [];
  for (let from = 0, to = 1; from < cells.length; from = to++) {
    const run = (end: number): string => rowOf(from, cells.slice(from, end).join('|'));
    while (to < cells.length && fits(run(to + 1))) to++;
    const cell = cells[from]!.trim();
    if (fits(run(to))) rows.push([run(to)]);
    else rows.push(splitWrapped(cell, (piece) => rowOf(from, piece), fits, splitProse) ?? splitProse(cell, fits));
  }
  return rows.flat();
}

/** The same for a table that only HTML can express. Undefined for any other HTML. */
export function splitHtmlTable(html: string, fits: Fits): string[] | undefined {
  const [table, ...others] = parseDocument(html, { withStartIndices: true, withEndIndices: true }).children;
  if (!table || !isTag(table) || table.name !== 'table' || others.length > 0) return undefined;
  const sourceOf = ({ startIndex, endIndex }: Element): string => html.slice(startIndex!, endIndex! + 1);
  const parts = table.children
    .filter(isTag)
    .flatMap((part) => (part.name === 'tbody' ? part.children.filter(isTag) : part));
  const found = parts.findIndex((part) => part.name === 'tr' && !isHeaderRow(part));
  const firstRow = found < 0 ? parts.length : found;
  const header = parts
    .slice(0, firstRow)
    .map((part) => `${sourceOf(part)}\n`)
    .join('');
  const rows = parts.slice(firstRow).map(sourceOf);
  const byRow: Split = (_, fitsBelowHeader) => pack(rows, '\n', fitsBelowHeader, splitLiteral);
  return underHeader(
    rows.join('\n'),
    (piece) => `<table>\n${header}<tbody>\n${piece}\n</tbody>\n</table>`,
    fits,
    byRow,
  );
}

function isHeaderRow(row: Element): boolean {
  return row.children.filter(isTag).every(({ name }) => name === 'th');
}

function underHeader(rows: string, wrap: (rows: string) => string, fits: Fits, byRow: Split): string[] | undefined {
  // A header that took nearly all the room would leave its rows in splinters.
  const header = wrap('');
  return rows && fits(header + header.slice(0, header.length / 4)) ? splitWrapped(rows, wrap, fits, byRow) : undefined;
}
