import type { AnyNode } from 'domhandler';
import type { MappedLayout } from './layout.js';
import { onceEach } from './once-each.js';
import { Role } from './roles.js';
import { Selection } from './selection.js';
import type { Range } from './totals.js';

/** A node of a selection's `body`, or the number of a block. */
export type Target = AnyNode | number;

/** Changes to a selection. Where they nest the innermost decides, and a line goes as a whole. */
export interface Amendment {
  /** What stays, whatever the model thought of it. What is hidden within it stays out. */
  readonly keeps?: Iterable<Target>;
  /** What is known to be no content, so that dropping it raises no doubt. */
  readonly drops?: Iterable<Target>;
  /** All else goes too, and counts as doubt as far as the model took it for content. */
  readonly dropsRest?: boolean;
}

/** The box of each element that is one, and the block of each node that stands right in a box. */
const rangesOf = onceEach(({ boxes, elements, runs }: MappedLayout) => {
  const ranges = new Map<AnyNode, Range | number>();
  elements.forEach((element, at) => ranges.set(element, boxes[at]!));
  runs.forEach((run, at) => run.forEach((node) => ranges.set(node, at)));
  return ranges;
});

/** The blocks that a node holds or, for a part of a line, the block that holds it. */
export function rangeOf(target: Target, layout: MappedLayout): Range | undefined {
  if (typeof target === 'number') return { start: target, end: target + 1 };
  const ranges = rangesOf(layout);
  for (let at: AnyNode | null = target; at; at = at.parent) {
    const found = ranges.get(at);
    if (typeof found === 'number') return rangeOf(found, layout);
    if (found) return at === target ? found : undefined;
  }
  return undefined;
}

/** A new selection, in which `rule` has had the last word. */
export function amend(selection: Selection, { keeps, drops, dropsRest }: Amendment, rule: string): Selection {
  if (!keeps && !drops && !dropsRest) return selection;
  const { layout } = selection;
  const verdicts = selection.verdicts.copy();
  verdicts.rule = rule;
  if (dropsRest) verdicts.setAll(layout.boxes[0]!, false);

  const changes: (Range & { keep: boolean })[] = [];
  const note = (target: Target, keep: boolean): void => {
    const range = rangeOf(target, layout);
    if (range) changes.push({ start: range.start, end: range.end, keep });
  };
  for (const target of drops ?? []) note(target, false);
  for (const target of keeps ?? []) note(target, true);
  for (const { start, end, keep } of changes.sort((a, b) => b.end - b.start - (a.end - a.start)))
    for (let at = start; at < end; at++) {
      verdicts.inGap[at] = 0;
      verdicts.barred[at] = 0;
      verdicts.set(at, keep && !(layout.blocks[at]!.context & Role.hidden));
      if (!keep) verdicts.scores[at] = 0;
    }
  return new Selection(verdicts, selection);
}
