// Most cells of a sheet mean nothing in Markdown, so they need neither the writer nor a read-back. The others get both.
import { LEAD_IN, type Piece } from './documents/index.js';
import { tableHtml, type TableCell } from './documents/markup.js';
import { withoutInvisibles } from './html/markup.js';
import { oneLine } from './text/spaces.js';

/** All that CommonMark, GFM or TeX can take for markup inside a cell, and white space that a reader would not see. */
const SIGN = /[\\`*~<[|]|[^\S ]| {2}|_(?:(?<![\p{L}\p{N}]_)|(?![\p{L}\p{N}]))|&#?\w+;|\$.*\$|\]\(/u;
const HTML_SIGN = /[&>]/;
/** The marked cells go to the writer in rows of this many. */
const BATCH_WIDTH = 16;

/** What the cell shows, if that is its Markdown too. */
function plainTextOf(cell: TableCell): string | undefined {
  if (typeof cell !== 'string') return undefined;
  const visible = withoutInvisibles(cell);
  if (visible === cell && !SIGN.test(cell)) return cell;
  const line = oneLine(visible);
  return /[\n\r]/.test(visible) || SIGN.test(line) ? undefined : line;
}

/** Rows that go on with a table, parted into plain cells and marked ones. Each form opens with a row of lead-ins. */
export class PlainRows {
  /** Undefined stands for a marked cell. */
  private readonly texts: (string | undefined)[][];
  private readonly marked: TableCell[] = [];

  constructor(rows: NonNullable<Piece['rows']>) {
    this.texts = rows.map((row) => row.map((cell) => plainTextOf(cell) ?? void this.marked.push(cell)));
  }

  /** A table of the marked cells alone, if there are any. Each row opens with a lead-in, so that none is empty. */
  markedTable(): Piece | undefined {
    if (this.marked.length === 0) return undefined;
    const rows: TableCell[][] = [];
    for (let at = 0; at < this.marked.length; at += BATCH_WIDTH)
      rows.push([LEAD_IN, ...this.marked.slice(at, at + BATCH_WIDTH)]);
    return { html: tableHtml([rows[0]!.map(() => LEAD_IN), ...rows]) };
  }

  /** @param markedTable as the writer wrote it. Unless that was with pipes, there is no result. */
  asPipes(markedTable = ''): string | undefined {
    // A pipe inside a cell has a backslash before it.
    const written = markedTable
      .split('\n')
      .slice(2)
      .flatMap((line) => (line.startsWith(`| ${LEAD_IN} | `) ? line.slice(2, -2).split(' | ').slice(1) : []));
    if (written.length < this.marked.length) return undefined;
    let next = 0;
    const rows = written.length > 0 ? this.texts.map((row) => row.map((text) => text ?? written[next++])) : this.texts;
    const lines = [this.rowOf(LEAD_IN), this.rowOf('---'), ...rows].map((row) => row.join(' | '));
    return `| ${lines.join(' |\n| ')} |`;
  }

  /** For a table that pipes could not express. There is a result only if all cells are plain in HTML too. */
  asHtml(): string | undefined {
    if (this.marked.length > 0 || HTML_SIGN.test(this.texts.join())) return undefined;
    const lines = [this.rowOf(LEAD_IN), ...this.texts].map((row) => row.join('</td><td>'));
    return `<table>\n<tbody>\n<tr><td>${lines.join('</td></tr>\n<tr><td>')}</td></tr>\n</tbody>\n</table>`;
  }

  private rowOf(text: string): string[] {
    return this.texts[0]!.map(() => text);
  }
}
