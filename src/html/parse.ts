import type { Document } from 'domhandler';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';

/** Parses as a browser does, bad markup included. */
export function parseHtml(html: string): Document {
  return parse(html, { treeAdapter: adapter });
}
