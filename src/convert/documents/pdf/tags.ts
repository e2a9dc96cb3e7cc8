import type { PDFPageProxy } from 'pdfjs-dist';
import type { StructTreeContent, StructTreeNode } from 'pdfjs-dist/types/src/display/api.js';

/** Where a tagged PDF says that some text stands. The objects serve only to tell one from another. */
export interface CellTag {
  readonly table?: object;
  readonly row?: object;
  readonly cell?: object;
}

/** What a page's tags say of its marked content, by id. */
interface Tags {
  readonly cells: Map<string | undefined, CellTag>;
  /** The markers of list items. */
  readonly labels: Set<string | undefined>;
}

/** Word, Chrome and Google Docs all tag their tables. */
export async function tagsOf(page: PDFPageProxy): Promise<Tags> {
  const tags: Tags = { cells: new Map(), labels: new Set() };
  const root = (await page.getStructTree()) as StructTreeNode | null;
  const pending: [StructTreeNode | StructTreeContent, CellTag][] = root ? [[root, {}]] : [];
  for (const [node, outer] of pending) {
    if ('id' in node) {
      if (outer.cell) tags.cells.set(node.id, outer);
      continue;
    }
    let tag = outer;
    if (node.role === 'Table') tag = { table: node };
    else if (node.role === 'TR') tag = { table: outer.table, row: node };
    else if (node.role === 'TD' || node.role === 'TH') tag = { ...outer, cell: node };
    else if (node.role === 'Lbl' && !outer.cell)
      for (const inner of node.children ?? []) if ('id' in inner) tags.labels.add(inner.id);
    for (const inner of node.children ?? []) pending.push([inner, tag]);
  }
  return tags;
}
