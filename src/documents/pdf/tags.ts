import type { PDFPageProxy } from 'pdfjs-dist';
import type { StructTreeContent, StructTreeNode } from 'pdfjs-dist/types/src/display/api.js';

/** Where a tagged PDF says that some text stands. The objects serve only to tell one from another. */
export interface CellTag {
  readonly table?: object;
  readonly row?: object;
  readonly cell?: object;
}

/** The table cells of a page, by the id of their marked content. Word, Chrome and Google Docs all tag their tables. */
export async function cellTagsOf(page: PDFPageProxy): Promise<Map<string | undefined, CellTag>> {
  const tags = new Map<string | undefined, CellTag>();
  const root = (await page.getStructTree()) as StructTreeNode | null;
  const pending: [StructTreeNode | StructTreeContent, CellTag][] = root ? [[root, {}]] : [];
  for (const [node, outer] of pending) {
    if ('id' in node) {
      if (outer.cell) tags.set(node.id, outer);
      continue;
    }
    let tag = outer;
    if (node.role === 'Table') tag = { table: node };
    else if (node.role === 'TR') tag = { table: outer.table, row: node };
    else if (node.role === 'TD' || node.role === 'TH') tag = { ...outer, cell: node };
    for (const inner of node.children ?? []) pending.push([inner, tag]);
  }
  return tags;
}
