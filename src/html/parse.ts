import { Element, isTag, type Document } from 'domhandler';
import { Parser, type Token, type TreeAdapter } from 'parse5';
import { adapter, type Htmlparser2TreeAdapterMap } from 'parse5-htmlparser2-tree-adapter';
import { RunTokenizer } from './run-tokenizer.js';

/** Keeps names such as `constructor` from being inherited. An object with no prototype at all is slow to read. */
const NO_ATTRIBUTES = Object.create(null) as object;

function addAttributes(element: Element, attributes: readonly Token.Attribute[]): void {
  for (const { name, value } of attributes) element.attribs[name] ??= value;
}

// The stock adapter gives every element two more tables, for attribute namespaces that nothing here reads.
const treeAdapter: TreeAdapter<Htmlparser2TreeAdapterMap> = {
  ...adapter,
  adoptAttributes: addAttributes,
  createElement(name, namespace, attributes) {
    const element = new Element(name, Object.create(NO_ATTRIBUTES) as Element['attribs'], []);
    element.namespace = namespace;
    addAttributes(element, attributes);
    return element;
  },
};

/** Parses as a browser does, bad markup included. */
export function parseHtml(html: string): Document {
  const parser = new Parser({ treeAdapter });
  parser.tokenizer = new RunTokenizer(parser.options, parser);
  parser.tokenizer.write(html, true);
  return parser.document;
}

/** The `<body>` or `<frameset>`, one of which `parseHtml` gives every document. */
export function bodyOf(document: Document): Element {
  const parts = document.children.find(isTag)!.children.filter(isTag);
  return parts.find(({ name }) => name === 'body' || name === 'frameset')!;
}
