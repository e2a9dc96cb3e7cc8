/** The blocks from `start` up to, but not including, `end`. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** Running sums of one measure over a page's blocks, so that any range of them adds up in one step. */
export class Totals {
  private constructor(private readonly sums: Float64Array) {}

  static of<Item>(items: ArrayLike<Item>, measure: (item: Item, at: number) => number): Totals {
    const sums = new Float64Array(items.length + 1);
    for (let at = 0; at < items.length; at++) sums[at + 1] = sums[at]! + measure(items[at]!, at);
    return new Totals(sums);
  }

  get all(): number {
    return this.sums[this.sums.length - 1]!;
  }

  /** The sum from block `start` up to `end`, within the page. It is negative when `end` comes first. */
  between(start: number, end: number): number {
    const last = this.sums.length - 1;
    return this.sums[end < 0 ? 0 : end > last ? last : end]! - this.sums[start < 0 ? 0 : start > last ? last : start]!;
  }

  within(range: Range): number {
    return this.sums[range.end]! - this.sums[range.start]!;
  }
}

export const ratio = (part: number, whole: number): number => (whole > 0 ? part / whole : 0);
