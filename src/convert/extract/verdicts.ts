import type { Box } from './box.js';
import type { Layout } from './layout.js';
import { Role } from './roles.js';
import { ratio, Totals, type Range } from './totals.js';

/** Whether each block of a page stays, and which rule decided that. At first all stay. */
export class Verdicts {
  readonly keep: Uint8Array;
  /** The last rule that changed each block's verdict. */
  readonly decidedBy: string[];
  /** Marks the blocks that a rule has dropped for good. */
  readonly barred: Uint8Array;
  /** Marks the blocks that stand inside the content, and were dropped with no sign of being boilerplate. */
  readonly inGap: Uint8Array;
  /** The rule that is being applied. */
  rule = 'visible';
  /** Some rules are for one kind of page. */
  kind: 'manual' | 'other' = 'other';
  /** The score that a block has to pass. */
  threshold = 0.5;
  /** The box that holds a manual's content, once a rule has asked for it. */
  core: Box | undefined;
  private expected: Totals | undefined;
  /** Holds until a verdict changes. */
  private kept: Totals | undefined;

  /** @param scores For each block, the model's chance that it is content. */
  constructor(
    readonly layout: Layout,
    readonly scores: Float32Array,
    private readonly size = Totals.of(layout.blocks, ({ size }) => size),
  ) {
    const { length } = layout.blocks;
    this.keep = new Uint8Array(length).fill(1);
    this.decidedBy = new Array<string>(length).fill(this.rule);
    this.barred = new Uint8Array(length);
    this.inGap = new Uint8Array(length);
  }

  copy(): Verdicts {
    const copy = new Verdicts(this.layout, this.scores.slice(), this.size);
    copy.kind = this.kind;
    copy.keep.set(this.keep);
    copy.barred.set(this.barred);
    copy.inGap.set(this.inGap);
    this.decidedBy.forEach((rule, at) => (copy.decidedBy[at] = rule));
    return copy;
  }

  /** The share of the box's text that the model takes for content. */
  scoreOf(box: Box): number {
    this.expected ??= this.sizeBy(this.scores);
    return ratio(this.expected.within(box), this.size.within(box));
  }

  /** The sizes of the blocks kept so far. */
  keptSize(): Totals {
    return (this.kept ??= this.sizeBy(this.keep));
  }

  /** The first and the last block kept so far, or -1. */
  keptEnds(): { first: number; last: number } {
    return { first: this.keep.indexOf(1), last: this.keep.lastIndexOf(1) };
  }

  private sizeBy(weights: Float32Array | Uint8Array): Totals {
    const { blocks } = this.layout;
    const totals = new Totals(blocks.length);
    for (let at = 0; at < blocks.length; at++) totals.put(at, blocks[at]!.size * weights[at]!);
    return totals;
  }

  /** Keeps or drops a block, unless it is barred. */
  set(at: number, keep: boolean): void {
    if (this.barred[at] || (this.keep[at] === 1) === keep) return;
    this.keep[at] = keep ? 1 : 0;
    this.kept = undefined;
    this.decidedBy[at] = this.rule;
  }

  setAll({ start, end }: Range, keep: boolean): void {
    for (let at = start; at < end; at++) this.set(at, keep);
  }

  bar({ start, end }: Range): void {
    for (let at = start; at < end; at++) {
      if (!this.barred[at]) this.decidedBy[at] = this.rule;
      this.barred[at] = 1;
      this.keep[at] = 0;
    }
    this.kept = undefined;
  }

  /** Keeps a block even where a rule took it for boilerplate. What is out of sight stays as it is. */
  restore(at: number): void {
    if (!(this.layout.blocks[at]!.context & (Role.hidden | Role.dialog))) this.barred[at] = 0;
    this.set(at, true);
  }

  /** The boxes that match and are not inside another that does. Empty ones are passed over. */
  outermost(matches: (box: Box, index: number) => boolean | number): Box[] {
    const { boxes } = this.layout;
    const found: Box[] = [];
    for (let at = 0; at < boxes.length; at++) {
      const box = boxes[at]!;
      if (box.start === box.end || !matches(box, at)) continue;
      found.push(box);
      at = box.next - 1;
    }
    return found;
  }
}
