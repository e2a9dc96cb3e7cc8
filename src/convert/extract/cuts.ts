import type { ChildNode } from 'domhandler';
import type { MappedLayout } from './layout.js';
import { Role } from './roles.js';
import type { Verdicts } from './verdicts.js';

/** Nodes that are left out, each with the name of the rule that decided. */
export type Cuts = Map<ChildNode, string>;

/** Stands for a rule on scripts, styles and comments. */
export const UNSEEN = 'unseen';

/** Hidden in this way, an element still takes up its room. */
const KEEPS_ITS_PLACE = /visibility\s*:\s*hidden/i;

/** The largest nodes that hold nothing of what is kept. */
export function cutsFor({ keep, decidedBy }: Verdicts, layout: MappedLayout, unwanted: Cuts): Cuts {
  const { blocks, boxes, elements, runs } = layout;
  const cuts = new Map(unwanted);
  const gone = new Uint8Array(boxes.length);
  for (let at = 1, nextKept = 0; at < boxes.length; at++) {
    const box = boxes[at]!;
    gone[at] = gone[box.parent]!;
    // Boxes start in order, so the first kept block from each one's start only moves on.
    while (nextKept < box.start || (nextKept < box.end && !keep[nextKept])) nextKept++;
    if (gone[at] || nextKept < box.end) continue;
    if (box.start === box.end) {
      // A hidden frame, such as a tracker's, has no block to be judged by.
      if (box.roles & Role.hidden && box.roles & Role.media) cuts.set(elements[at]!, 'hidden');
      continue;
    }
    // A cell is emptied and stays, or its neighbours would shift column.
    const keepsPlace = !(box.roles & Role.hidden) || KEEPS_ITS_PLACE.test(elements[at]!.attribs.style ?? '');
    if (box.roles & Role.cell && keepsPlace) continue;
    gone[at] = 1;
    cuts.set(elements[at]!, decidedBy[box.start]!);
  }
  blocks.forEach(({ box }, at) => {
    if (!keep[at] && !gone[box]) for (const node of runs[at]!) cuts.set(node, decidedBy[at]!);
  });
  for (const element of layout.hiddenInline) cuts.set(element, 'hidden');
  for (const node of layout.unseen) cuts.set(node, UNSEEN);
  return cuts;
}
