import type { AnyNode } from 'domhandler';
import { selectionOf, type Selection } from './index.js';
import type { MappedLayout } from './layout.js';
import { Role } from './roles.js';
import type { Range } from './totals.js';
import { Verdicts } from './verdicts.js';

/** Changes to a selection, by nodes of its `body`. Where they nest the innermost decides, and a line goes as a whole. */
export interface Amendment {
  /** What stays, whatever the model thought of it. What is hidden within it stays out. */
  readonly keeps?: Iterable<AnyNode>;
  /** What is known to be no content, so that dropping it raises no doubt. */
  readonly drops?: Iterable<AnyNode>;
  /** All else goes too, and counts as doubt as far as the model took it for content. */
  readonly dropsRest?: boolean;
}

/** Gives the blocks that a node holds or, for a part of a line, the block that holds it. */
export function rangesIn({ boxes, elements, runs }: MappedLayout): (node: AnyNode) => Range | undefined {
  const boxOf = new Map<AnyNode, Range>(elements.map((element, at) => [element, boxes[at]!]));
  const blockOf = new Map<AnyNode, number>();
  runs.forEach((run, at) => run.forEach((node) => blockOf.set(node, at)));
  return (node) => {
    if (boxOf.has(node)) return boxOf.get(node);
    for (let at: AnyNode | null = node; at && !boxOf.has(at); at = at.parent) {
      const start = blockOf.get(at);
      if (start !== undefined) return { start, end: start + 1 };
    }
    return undefined;
  };
}

/** A new selection, in which `rule` has had the last word. */
export function amend(selection: Selection, { keeps, drops, dropsRest }: Amendment, rule: string): Selection {
  if (!keeps && !drops && !dropsRest) return selection;
  const { layout, verdicts: before } = selection;
  const verdicts = Object.assign(new Verdicts(layout, before.scores.slice()), { rule, kind: before.kind });
  for (const marks of ['keep', 'barred', 'inGap'] as const) verdicts[marks].set(before[marks]);
  before.decidedBy.forEach((name, at) => (verdicts.decidedBy[at] = name));
  if (dropsRest) verdicts.setAll(layout.boxes[0]!, false);

  const rangeOf = rangesIn(layout);
  const changesOf = (nodes: Iterable<AnyNode> = [], keep: boolean): (Range & { keep: boolean })[] =>
    [...nodes].flatMap((node) => rangeOf(node) ?? []).map(({ start, end }) => ({ start, end, keep }));
  const changes = [...changesOf(drops, false), ...changesOf(keeps, true)];
  for (const { start, end, keep } of changes.sort((a, b) => b.end - b.start - (a.end - a.start)))
    for (let at = start; at < end; at++) {
      verdicts.inGap[at] = 0;
      verdicts.barred[at] = 0;
      verdicts.set(at, keep && !(layout.blocks[at]!.context & Role.hidden));
      if (!keep) verdicts.scores[at] = 0;
    }
  return selectionOf(verdicts, selection);
}
