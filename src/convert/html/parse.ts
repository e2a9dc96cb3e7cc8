import { isTag, isText, type Document, type Element, type ChildNode, type ParentNode } from 'domhandler';
import { html, Parser, type Token, type TreeAdapter } from 'parse5';
import { adapter, type Htmlparser2TreeAdapterMap } from 'parse5-htmlparser2-tree-adapter';
import { createComment, createDocument, createElement, createText, emptyAttributes } from './node.js';
import { RunTokenizer } from './run-tokenizer.js';

function addAttributes(element: Element, attributes: readonly Token.Attribute[]): void {
  for (const { name, value } of attributes) element.attribs[name] ??= value;
}

/** What strays out of a table goes before it, and the table is at or near the end of its parent. */
function insertBefore(parent: ParentNode, node: ChildNode, next: ChildNode): void {
  parent.children.splice(parent.children.lastIndexOf(next), 0, node);
  node.parent = parent;
  node.prev = next.prev;
  node.next = next;
  if (next.prev) next.prev.next = node;
  next.prev = node;
}

const quirkyDocuments = new WeakSet<Document>();

const treeAdapter: TreeAdapter<Htmlparser2TreeAdapterMap> = {
  ...adapter,
  createDocument,
  createDocumentFragment: createDocument,
  createCommentNode: createComment,
  createElement(name, namespace, attributes) {
    const element = createElement(name, emptyAttributes(), namespace);
    addAttributes(element, attributes);
    return element;
  },
  adoptAttributes: addAttributes,
  getAttrList: ({ attribs }) => Object.entries(attribs).map(([name, value]) => ({ name, value })),
  insertBefore,
  insertText(parent, text) {
    const last = parent.children.at(-1);
    if (last && isText(last)) last.data += text;
    else adapter.appendChild(parent, createText(text));
  },
  insertTextBefore(parent, text, next) {
    if (next.prev && isText(next.prev)) next.prev.data += text;
    else insertBefore(parent, createText(text), next);
  },
  // All that matters of a doctype is the mode that it sets.
  setDocumentType() {},
  setDocumentMode(document, mode) {
    if (mode === html.DOCUMENT_MODE.QUIRKS) quirkyDocuments.add(document);
  },
  getDocumentMode: (document) => html.DOCUMENT_MODE[quirkyDocuments.has(document) ? 'QUIRKS' : 'NO_QUIRKS'],
};

class PageParser extends Parser<Htmlparser2TreeAdapterMap> {
  // For misnested tags. parse5 takes the children from the front one by one, which is quadratic.
  override _adoptNodes(donor: ParentNode, recipient: ParentNode): void {
    for (const child of donor.children.splice(0)) adapter.appendChild(recipient, child);
  }
}

/** Parses as a browser does, bad markup included. */
export function parseHtml(source: string): Document {
  const parser = new PageParser({ treeAdapter });
  parser.tokenizer = new RunTokenizer(parser);
  parser.tokenizer.write(source, true);
  return parser.document;
}

/** The `<body>` or `<frameset>`, one of which `parseHtml` gives every document. */
export function bodyOf(document: Document): Element {
  const parts = document.children.find(isTag)!.children.filter(isTag);
  return parts.find(({ name }) => name === 'body' || name === 'frameset')!;
}
