import type { Span } from '../../html/tables.js';

// What Markdown can say, in the nesting that it allows, with mdast's names and fields wherever mdast has the thing.
// A tree is plain data. Its white space is final, and no value in it is escaped.

type Of<Type, Fields = unknown> = { readonly type: Type } & Fields;
type Parent<Type, Children, Fields = unknown> = Of<Type, { readonly children: Children } & Fields>;
type Target = { readonly url: string; readonly title: string };

export type Mark =
  | Parent<'emphasis', Phrasing[]>
  | Parent<'strong', Phrasing[]>
  | Parent<'delete', Phrasing[]>
  | Parent<'superscript', Phrasing[]>
  | Parent<'subscript', Phrasing[]>
  | Parent<'link', Phrasing[], Target>;
export type Style = Exclude<Mark['type'], 'link'>;
export type Phrasing =
  | Mark
  | Of<'text', { value: string }>
  | Of<'inlineCode', { value: string }>
  | Of<'inlineMath', { readonly value: string; readonly display: boolean }>
  | Of<'image', Target & { readonly alt: string }>
  | Of<'footnoteReference', { readonly label: string }>
  | Of<'break'>;

export type Line = Parent<'paragraph', Phrasing[]> | Parent<'heading', Phrasing[], { readonly depth: number }>;
export type Block =
  | Line
  | Of<'thematicBreak'>
  | Of<'code', { readonly value: string; readonly lang: string }>
  | Parent<'blockquote', Block[], { readonly alert?: string }>
  | Parent<'list', ListItem[], { readonly ordered: boolean; spread: boolean }>
  | Parent<'footnoteDefinition', Block[], { readonly label: string }>
  // A header row, then rows as long, of cells that hold only paragraphs.
  | Parent<'table', TableRow[]>
  // A table that pipes cannot express.
  | Parent<'htmlTable', RowGroup[]>;

export type ListItem = Parent<'listItem', Block[], { readonly number: number; checked?: boolean }>;
export type RowGroup = Parent<'rowGroup', TableRow[], { readonly isHeader: boolean }>;
export type TableRow = Parent<'tableRow', TableCell[]>;
export type TableCell = Parent<'tableCell', Block[], { readonly isHeader: boolean; span?: Span; align?: string }>;

export type MarkdownTree = Parent<'root', Block[]>;
export type Node = MarkdownTree | Block | ListItem | RowGroup | TableRow | TableCell | Phrasing;
export type NodeOf<Type extends Node['type']> = Extract<Node, { type: Type }>;

export const childrenOf = (node: Node): readonly Node[] => ('children' in node ? node.children : []);

/** The node and all that it holds, in document order. A tree's depth is bounded, so this may recurse. */
export function nodesOf(node: Node, nodes: Node[] = []): Node[] {
  nodes.push(node);
  for (const child of childrenOf(node)) nodesOf(child, nodes);
  return nodes;
}
