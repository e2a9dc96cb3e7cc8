/** How to read a tree of nodes, so that the server's HTML and the browser's page are judged by the same code. */
export interface Tree<Node> {
  /** Undefined for all but elements. */
  tagOf(node: Node): string | undefined;
  /** Undefined for all but text. */
  dataOf(node: Node): string | undefined;
  attributeOf(element: Node, name: string): string | undefined;
  childrenOf(element: Node): readonly Node[];
  parentOf(node: Node): Node | undefined;
}

const UNREAD = /^(script|style|template|noscript|select|svg)$/;
/** An address that leads nowhere by itself. */
const NO_ADDRESS = /^\s*(#?!?\s*$|javascript:)/i;

/** An element's classes, id and label. */
export function namesOf<Node>(element: Node, tree: Tree<Node>): string {
  return ['class', 'id', 'aria-label', 'title', 'rel'].map((name) => tree.attributeOf(element, name) ?? '').join(' ');
}

export function isLink<Node>(element: Node, tree: Tree<Node>): boolean {
  return tree.tagOf(element) === 'a' && !NO_ADDRESS.test(tree.attributeOf(element, 'href') ?? '');
}

/**
 * Visits `root` and its descendants in order; returning false skips a node's children.
 * Gives up after `limit` nodes, and returns whether it came to the end.
 */
export function walkWithin<Node>(
  root: Node,
  limit: number,
  tree: Tree<Node>,
  visit: (node: Node, tag: string | undefined) => boolean | void,
): boolean {
  let left = limit;
  const enter = (node: Node): boolean => {
    if (left-- <= 0) return false;
    const tag = tree.tagOf(node);
    if (tag !== undefined && UNREAD.test(tag)) return true;
    return visit(node, tag) === false || tag === undefined || tree.childrenOf(node).every(enter);
  };
  return enter(root);
}
