import { isTag, isText, type AnyNode, type Element } from 'domhandler';

/** The node after `node` and all of its descendants, in document order, within `root`. */
export function nextOutside(node: AnyNode, root: AnyNode): AnyNode | null {
  for (let at: AnyNode | null = node; at && at !== root; at = at.parent) if (at.next) return at.next;
  return null;
}

/**
 * Visits the descendants of `root` in document order; returning false skips a node's children.
 * It uses no stack, because pages nest thousands of levels deep.
 */
export function walk(root: AnyNode, visit: (node: AnyNode) => boolean | void): void {
  let node: AnyNode | null = 'children' in root ? (root.children[0] ?? null) : null;
  while (node) {
    const firstChild: AnyNode | undefined = visit(node) !== false && 'children' in node ? node.children[0] : undefined;
    node = firstChild ?? nextOutside(node, root);
  }
}

export function findElements(root: AnyNode, matches: (element: Element) => boolean): Element[] {
  const found: Element[] = [];
  walk(root, (node) => {
    if (isTag(node) && matches(node)) found.push(node);
  });
  return found;
}

export function textOf(root: AnyNode): string {
  if (isText(root)) return root.data;
  let text = '';
  walk(root, (node) => {
    if (isText(node)) text += node.data;
  });
  return text;
}
