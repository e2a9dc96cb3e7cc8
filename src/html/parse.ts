import { isTag, isText, type Document, type Element } from 'domhandler';
import { html, Parser, type Token, type TreeAdapter } from 'parse5';
import { adapter, type Htmlparser2TreeAdapterMap } from 'parse5-htmlparser2-tree-adapter';
import { createComment, createDocument, createElement, createText, emptyAttributes } from './node.js';
import { RunTokenizer } from './run-tokenizer.js';

function addAttributes(element: Element, attributes: readonly Token.Attribute[]): void {
  for (const { name, value } of attributes) element.attribs[name] ??= value;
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
  insertText(parent, text) {
    const last = parent.children.at(-1);
    if (last && isText(last)) last.data += text;
    else adapter.appendChild(parent, createText(text));
  },
  insertTextBefore(parent, text, next) {
    if (next.prev && isText(next.prev)) next.prev.data += text;
    else adapter.insertBefore(parent, createText(text), next);
  },
  // All that matters of a doctype is the mode that it sets.
  setDocumentType() {},
  setDocumentMode(document, mode) {
    if (mode === html.DOCUMENT_MODE.QUIRKS) quirkyDocuments.add(document);
  },
  getDocumentMode: (document) => html.DOCUMENT_MODE[quirkyDocuments.has(document) ? 'QUIRKS' : 'NO_QUIRKS'],
};

/** Parses as a browser does, bad markup included. */
export function parseHtml(source: string): Document {
  const parser = new Parser({ treeAdapter });
  parser.tokenizer = new RunTokenizer(parser);
  parser.tokenizer.write(source, true);
  return parser.document;
}

/** The `<body>` or `<frameset>`, one of which `parseHtml` gives every document. */
export function bodyOf(document: Document): Element {
  const parts = document.children.find(isTag)!.children.filter(isTag);
  return parts.find(({ name }) => name === 'body' || name === 'frameset')!;
}
