import type { Box } from './box.js';
import type { Layout } from './layout.js';
import { Role } from './roles.js';
import { ratio, Totals } from './totals.js';

/** The verdict on each block of a page, as it is refined from the model's scores. */
export class Choice {
  readonly keep: Uint8Array;
  /** Marks the blocks that a rule has dropped for good. */
  readonly barred: Uint8Array;
  /** Marks the blocks that stand inside the content, and were dropped with no sign of being the site's frame. */
  readonly inGap: Uint8Array;
  /** Marks the blocks that were dropped because their text is kept elsewhere. */
  readonly isCopy: Uint8Array;
  private readonly size: Totals;
  private readonly expected: Totals;

  constructor(
    readonly layout: Layout,
    readonly scores: Float32Array,
  ) {
    const { blocks } = layout;
    this.keep = new Uint8Array(blocks.length);
    this.barred = new Uint8Array(blocks.length);
    this.inGap = new Uint8Array(blocks.length);
    this.isCopy = new Uint8Array(blocks.length);
    this.size = new Totals(blocks.length, (at) => blocks[at]!.size);
    this.expected = new Totals(blocks.length, (at) => blocks[at]!.size * scores[at]!);
  }

  contextOf(block: number): number {
    return this.layout.boxes[this.layout.blocks[block]!.box]!.context;
  }

  /** The share of the box's text that the model takes for content. */
  scoreOf(box: Box): number {
    return ratio(this.expected.within(box), this.size.within(box));
  }

  /** The sizes of the blocks kept so far. */
  keptSize(): Totals {
    return new Totals(this.keep.length, (at) => this.keep[at]! * this.layout.blocks[at]!.size);
  }

  set(start: number, end: number, keep: boolean): void {
    for (let at = start; at < end; at++) this.keep[at] = +(keep && !this.barred[at]);
  }

  bar(start: number, end: number): void {
    this.barred.fill(1, start, end);
    this.keep.fill(0, start, end);
  }

  /** Keeps the blocks even where a rule took them for the site's frame. What is out of sight stays as it is. */
  restore(start: number, end: number): void {
    for (let at = start; at < end; at++) {
      if (this.barred[at] && this.contextOf(at) & (Role.hidden | Role.dialog)) continue;
      this.barred[at] = 0;
      this.keep[at] = 1;
    }
  }

  /** The boxes that match and are not inside another that does. Empty ones are passed over. */
  outermost(matches: (box: Box, index: number) => boolean): Box[] {
    let end = 0;
    return this.layout.boxes.filter((box, index) => {
      if (box.end <= end || box.start === box.end || !matches(box, index)) return false;
      end = box.end;
      return true;
    });
  }
}
