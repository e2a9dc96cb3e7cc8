/** The blocks from `start` up to, but not including, `end`. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** Running sums of one measure over a page's blocks, so that any range of them adds up in one step. */
export class Totals {
  /** For each block, and for the page's end, the sum of all before it. */
  readonly before: Float64Array;

  constructor(length: number) {
    this.before = new Float64Array(length + 1);
  }

  static of<Item>(items: ArrayLike<Item>, measure: (item: Item, at: number) => number): Totals {
    const totals = new Totals(items.length);
    for (let at = 0; at < items.length; at++) totals.put(at, measure(items[at]!, at));
    return totals;
  }

  /** Takes each block's measure, in order. */
  put(at: number, measure: number): void {
    this.before[at + 1] = this.before[at]! + measure;
  }

  get all(): number {
    return this.before[this.before.length - 1]!;
  }

  /** The sum from block `start` up to `end`, within the page. It is negative when `end` comes first. */
  between(start: number, end: number): number {
    const { before } = this;
    const last = before.length - 1;
    return before[end < 0 ? 0 : end > last ? last : end]! - before[start < 0 ? 0 : start > last ? last : start]!;
  }

  within(range: Range): number {
    return this.before[range.end]! - this.before[range.start]!;
  }
}

export const ratio = (part: number, whole: number): number => (whole > 0 ? part / whole : 0);
