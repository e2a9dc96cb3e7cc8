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
  private readonly size: Totals;
  private readonly expected: Totals;

  /** @param scores For each block, the model's chance that it is content. */
  constructor(
    readonly layout: Layout,
    readonly scores: Float32Array,
  ) {
    const { length } = layout.blocks;
    this.keep = new Uint8Array(length).fill(1);
    this.decidedBy = new Array<string>(length).fill(this.rule);
    this.barred = new Uint8Array(length);
    this.inGap = new Uint8Array(length);
    this.size = Totals.of(layout.blocks, ({ size }) => size);
    this.expected = Totals.of(layout.blocks, ({ size }, at) => size * scores[at]!);
  }

  /** The share of the box's text that the model takes for content. */
  scoreOf(box: Box): number {
    return ratio(this.expected.within(box), this.size.within(box));
  }

  /** The sizes of the blocks kept so far. */
  keptSize(): Totals {
    return Totals.of(this.layout.blocks, ({ size }, at) => this.keep[at]! * size);
  }

  /** Keeps or drops a block, unless it is barred. */
  set(at: number, keep: boolean): void {
    if (this.barred[at] || this.keep[at] === +keep) return;
    this.keep[at] = +keep;
    this.decidedBy[at] = this.rule;
  }

  setAll({ start, end }: Range, keep: boolean): void {
    for (let at = start; at < end; at++) this.set(at, keep);
  }

  bar({ start, end }: Range): void {
    for (let at = start; at < end; at++) if (!this.barred[at]) this.decidedBy[at] = this.rule;
    this.barred.fill(1, start, end);
    this.keep.fill(0, start, end);
  }

  /** Keeps a block even where a rule took it for boilerplate. What is out of sight stays as it is. */
  restore(at: number): void {
    if (!(this.layout.blocks[at]!.context & (Role.hidden | Role.dialog))) this.barred[at] = 0;
    this.set(at, true);
  }

  /** The boxes that match and are not inside another that does. Empty ones are passed over. */
  outermost(matches: (box: Box, index: number) => boolean | number): Box[] {
    let end = 0;
    return this.layout.boxes.filter((box, index) => {
      if (box.end <= end || box.start === box.end || !matches(box, index)) return false;
      end = box.end;
      return true;
    });
  }
}
