import type { ChildNode, ParentNode } from 'domhandler';

/** Detaches the nodes, passing over each parent's children once however many of them go. */
export function detach(nodes: readonly ChildNode[]): void {
  const parents = new Set<ParentNode>();
  for (const node of nodes) {
    if (node.parent) parents.add(node.parent);
    if (node.prev) node.prev.next = node.next;
    if (node.next) node.next.prev = node.prev;
    node.parent = node.prev = node.next = null;
  }
  for (const parent of parents) parent.children = parent.children.filter((child) => child.parent);
}
