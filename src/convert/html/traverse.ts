import type { AnyNode } from 'domhandler';

/** False skips the node's children; a function is called once they have been visited. */
export type NodeHandler = (node: AnyNode) => false | (() => void) | undefined;

/** Visits `root` and its descendants in document order, without recursion. */
export function traverse(root: AnyNode, visit: NodeHandler): void {
  const leavers: ((() => void) | undefined)[] = [];
  let node = root;
  for (;;) {
    const leave = visit(node);
    const child = leave !== false && 'children' in node ? node.children[0] : undefined;
    if (child) {
      leavers.push(leave || undefined);
      node = child;
      continue;
    }
    if (leave) leave();
    while (node !== root && !node.next && node.parent) {
      node = node.parent;
      leavers.pop()?.();
    }
    if (node === root || !node.next) return;
    node = node.next;
  }
}
