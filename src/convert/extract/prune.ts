import type { ChildNode, ParentNode } from 'domhandler';
import type { Choice } from './choice.js';
import type { MappedLayout } from './layout.js';
import { Role } from './roles.js';
import { Totals } from './totals.js';
import { reasonFor } from './trace.js';

/** Nodes that leave the tree, each with its reason. */
export type Cuts = Map<ChildNode, string>;

/** Hidden in this way, an element still takes up its room. */
const KEEPS_ITS_PLACE = /visibility\s*:\s*hidden/i;

/** The largest nodes that hold nothing of what is kept. */
export function cutsFor(choice: Choice, { blocks, boxes, elements, runs, hiddenInline }: MappedLayout): Cuts {
  const cuts: Cuts = new Map();
  const kept = new Totals(blocks.length, (at) => choice.keep[at]!);
  const gone = new Uint8Array(boxes.length);
  for (let at = 1; at < boxes.length; at++) {
    const box = boxes[at]!;
    gone[at] = gone[box.parent]!;
    if (gone[at] || box.start === box.end || kept.within(box) > 0) continue;
    // A cell is emptied and stays, or its neighbours would shift column.
    if (
      box.roles & Role.cell &&
      (!(box.roles & Role.hidden) || KEEPS_ITS_PLACE.test(elements[at]!.attribs.style ?? ''))
    )
      continue;
    gone[at] = 1;
    cuts.set(elements[at]!, reasonFor(choice, box.start));
  }
  blocks.forEach(({ box }, at) => {
    if (!choice.keep[at] && !gone[box]) for (const node of runs[at]!) cuts.set(node, reasonFor(choice, at));
  });
  for (const element of hiddenInline) cuts.set(element, 'hidden');
  return cuts;
}

/** Detaches the nodes, passing over each parent's children once however many of them go. */
export function detach(nodes: Iterable<ChildNode>): void {
  const parents = new Set<ParentNode>();
  for (const node of nodes) {
    if (node.parent) parents.add(node.parent);
    if (node.prev) node.prev.next = node.next;
    if (node.next) node.next.prev = node.prev;
    node.parent = node.prev = node.next = null;
  }
  for (const parent of parents) parent.children = parent.children.filter((child) => child.parent);
}
