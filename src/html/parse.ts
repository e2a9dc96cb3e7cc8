import { isTag, type Document, type Element } from 'domhandler';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';

/** Parses as a browser does, bad markup included. */
export function parseHtml(html: string): Document {
  return parse(html, { treeAdapter: adapter });
}

/** The `<body>` or `<frameset>`, one of which `parseHtml` gives every document. */
export function bodyOf(document: Document): Element {
  const parts = document.children.find(isTag)!.children.filter(isTag);
  return parts.find(({ name }) => name === 'body' || name === 'frameset')!;
}
