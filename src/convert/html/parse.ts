import { isTag, isText, type Document, type Element, type ChildNode, type ParentNode } from 'domhandler';
import { html, Parser, type Token, type TreeAdapter } from 'parse5';
import { adapter, type Htmlparser2TreeAdapterMap } from 'parse5-htmlparser2-tree-adapter';
import { createComment, createDocument, createElement, createText, emptyAttributes } from './node.js';
import { RunTokenizer } from './run-tokenizer.js';
import { findElements } from './walk.js';

/** A tree, and an index that spares its readers a walk. */
export interface ParsedPage {
  readonly document: Document;
  readonly body: Element;
  readonly url: string | undefined;
  /** What relative links start from. */
  readonly baseUrl: string | undefined;
  /** In document order. */
  readonly elements: readonly Element[];
  /** The URLs of the style sheets that it uses. */
  readonly sheets?: readonly string[];
  /** Text that its styles hide, and that is no gain when the browser's copy has it. */
  readonly asides?: readonly string[];
  /** Its article was taken from JSON-LD. */
  readonly isMounted?: boolean;
  /** The elements with these tag names, a name at a time. */
  readonly all: (...names: string[]) => Element[];
}

function addAttributes(element: Element, attributes: readonly Token.Attribute[]): void {
  for (const { name, value } of attributes) element.attribs[name] ??= value;
}

function appendChild(parent: ParentNode, node: ChildNode): void {
  const { children } = parent;
  node.parent = parent;
  // Most elements have one child, and a first push would make room for seventeen.
  if (children.length === 0) parent.children = [node];
  else {
    node.prev = children[children.length - 1]!;
    node.prev.next = node;
    children.push(node);
  }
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

/** The elements of the parse under way, until the parser moves one and their order is no longer the document's. */
let made: Element[] | undefined;

const treeAdapter: TreeAdapter<Htmlparser2TreeAdapterMap> = {
  ...adapter,
  appendChild,
  createDocument,
  createDocumentFragment: createDocument,
  createCommentNode: createComment,
  createElement(name, namespace, attributes) {
    const element = createElement(name, emptyAttributes(), namespace);
    // Only in SVG and MathML do two names become one, and asking for an absent attribute is slow.
    if (namespace !== html.NS.HTML) addAttributes(element, attributes);
    else for (const attribute of attributes) element.attribs[attribute.name] = attribute.value;
    made?.push(element);
    return element;
  },
  detachNode(node) {
    made = undefined;
    adapter.detachNode(node);
  },
  adoptAttributes: addAttributes,
  getAttrList: ({ attribs }) => Object.entries(attribs).map(([name, value]) => ({ name, value })),
  insertBefore(parent, node, next) {
    made = undefined;
    insertBefore(parent, node, next);
  },
  insertText(parent, text) {
    const last = parent.children.at(-1);
    if (last && isText(last)) last.data += text;
    else appendChild(parent, createText(text));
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
    for (const child of donor.children.splice(0)) appendChild(recipient, child);
  }
}

/** Parses as a browser does, bad markup included. */
export function parseHtml(source: string): Document {
  const parser = new PageParser({ treeAdapter });
  const tokenizer = (parser.tokenizer = new RunTokenizer(parser));
  tokenizer.read(source);
  return parser.document;
}

/** Parses, and indexes the elements as they are made. */
export function parseIndexed(source: string, url?: string): ParsedPage {
  made = [];
  try {
    return indexPage(parseHtml(source), url, made);
  } finally {
    made = undefined;
  }
}

export function indexPage(document: Document, url?: string, elements = findElements(document, () => true)): ParsedPage {
  const byName = new Map<string, Element[]>();
  for (const element of elements) if (!byName.get(element.name)?.push(element)) byName.set(element.name, [element]);
  const all = (...names: string[]): Element[] => {
    let found: Element[] = [];
    for (const name of names) {
      const named = byName.get(name);
      if (named) found = found.length > 0 ? found.concat(named) : named.slice();
    }
    return found;
  };
  const stated = all('base').find(({ attribs }) => attribs.href !== undefined)?.attribs.href;
  const base = stated === undefined ? null : URL.parse(stated, url);
  const baseUrl = base && /^https?:$/.test(base.protocol) ? base.href : url;
  return { document, body: bodyOf(document), url, baseUrl, elements, all };
}

/** The `<body>` or `<frameset>`, one of which `parseHtml` gives every document. */
export function bodyOf(document: Document): Element {
  const parts = document.children.find(isTag)?.children.filter(isTag);
  return parts?.find(({ name }) => name === 'body' || name === 'frameset') ?? createElement('body');
}
