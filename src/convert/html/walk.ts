import { isTag, isText, type AnyNode, type Element, type ParentNode } from 'domhandler';

export function firstChildOf(node: AnyNode): AnyNode | null {
  const { children } = node as Partial<ParentNode>;
  return children !== undefined && children.length > 0 ? children[0]! : null;
}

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
  let node = firstChildOf(root);
  while (node) node = (visit(node) !== false && firstChildOf(node)) || (node.next ?? nextOutside(node, root));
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
