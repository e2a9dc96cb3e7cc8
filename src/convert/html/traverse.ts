import type { AnyNode } from 'domhandler';
import { firstChildOf } from './walk.js';

/** What to do once a node's children have been visited. */
export type Leave = (() => void) | undefined;

/** False skips the node's children. */
type NodeHandler = (node: AnyNode) => Leave | false;

/** Visits `root` and its descendants in document order, without recursion. */
export function traverse(root: AnyNode, visit: NodeHandler): void {
  const leavers: Leave[] = [];
  let node = root;
  for (;;) {
    const leave = visit(node);
    const child = leave !== false && firstChildOf(node);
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
