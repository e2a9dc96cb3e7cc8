import { oneLine } from '../text/spaces.js';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** A number, a date or a price: digits, and no letter. */
export const FIGURE = /^[^\p{L}\d]*\d[^\p{L}]*$/u;

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ENTITIES[character]!);
}

/** Text whose line breaks matter, such as a cell's. */
export function linesHtml(text: string): string {
  return escapeHtml(text.trim()).replace(/\r\n?|\n/g, '<br>');
}

export function linkHtml(href: string | undefined, html: string): string {
  return href ? `<a href="${escapeHtml(href)}">${html}</a>` : html;
}

/** An image that is not saved leaves its description, so that nothing refers to a missing file. */
export function imageHtml(src: string | undefined, description: string): string {
  const alt = escapeHtml(oneLine(description));
  return src ? `<img src="${escapeHtml(src)}" alt="${alt}">` : alt;
}

/** A string is the cell's text. */
export type TableCell = string | { readonly html: string; readonly columns?: number; readonly rows?: number };

export function tableHtml(rows: readonly (readonly TableCell[])[]): string {
  const span = (name: string, count = 1): string => (count > 1 ? ` ${name}="${count}"` : '');
  const rowHtml = (cells: readonly TableCell[], index: number): string => {
    const tag = index === 0 ? 'th' : 'td';
    return cells
      .map((cell) => (typeof cell === 'string' ? { html: linesHtml(cell) } : cell))
      .map((c) => `<${tag}${span('colspan', c.columns)}${span('rowspan', c.rows)}>${c.html}</${tag}>`)
      .join('');
  };
  // The role tells the writer that this is data, whatever its shape.
  return `<table role="table">${rows.map((cells, index) => `<tr>${rowHtml(cells, index)}</tr>`).join('')}</table>`;
}

export interface FlowItem {
  readonly html: string;
  /** Set for an item of a list; an item with a greater `depth` nests in the one before it. */
  readonly list?: { readonly ordered: boolean; readonly depth: number; readonly start?: number };
}

/** Joins blocks, gathering runs of list items into nested lists. */
export function flowHtml(items: readonly FlowItem[]): string {
  const open: { tag: string; depth: number }[] = [];
  let html = '';
  const closeWhile = (closes: (list: { tag: string; depth: number }) => boolean): void => {
    while (open.length > 0 && closes(open.at(-1)!)) html += `</li></${open.pop()!.tag}>`;
  };
  for (const { html: content, list } of items) {
    const tag = list?.ordered ? 'ol' : 'ul';
    closeWhile((last) => !list || last.depth > list.depth || (last.depth === list.depth && last.tag !== tag));
    if (list && open.at(-1)?.depth === list.depth) html += '</li><li>';
    else if (list) {
      html += `<${tag}${list.ordered ? ` start="${list.start ?? 1}"` : ''}><li>`;
      open.push({ tag, depth: list.depth });
    }
    html += content;
  }
  closeWhile(() => true);
  return html;
}
