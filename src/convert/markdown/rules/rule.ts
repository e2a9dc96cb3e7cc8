import type { Node, NodeName } from '../tree/node.js';

/** A Turndown rule over our own nodes. `content` is the Markdown of the node's children. */
export interface Rule {
  readonly names: readonly NodeName[];
  readonly write: (content: string, node: Node) => string;
}

/** Whether a block may follow the one before it in a tight list item with no blank line between. */
function followsClosely(block: Node, before: Node): boolean {
  const isHeading = (node: Node): boolean => /^H\d/.test(node.nodeName);
  if (before.is('TABLE', 'HTML-TABLE')) return false;
  if (before.is('PRE') || isHeading(before) || block.is('PRE') || isHeading(block)) return !block.is('HTML-TABLE');
  if (!before.is('P')) return false;
  // Only a list that starts at 1 may interrupt a paragraph.
  return block.is('UL', 'BLOCKQUOTE') || (block.is('OL') && (block.childNodes[0]?.details.number ?? 1) === 1);
}

/** Sets a block's Markdown off from the block before it. */
export function asBlock(markdown: string, node: Node): string {
  const before = node.previousSibling;
  if (!before || (before.is('INPUT') && node.is('P'))) return markdown;
  const isTight = node.parentNode?.is('LI') && !node.parentNode.parentNode?.isLoose;
  return (isTight && followsClosely(node, before) ? '\n' : '\n\n') + markdown;
}

/** Indents every line but the first, and leaves blank lines empty. */
export function hang(content: string, width: number): string {
  return content.replace(/\n(?!\n)/g, `\n${' '.repeat(width)}`);
}
