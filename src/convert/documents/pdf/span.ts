import type { CellTag } from './tags.js';

/** Text on one baseline with no wide gap in it. Points count from the top left of the page as it is read. */
export interface Span {
  text: string;
  html: string;
  readonly left: number;
  right: number;
  baseline: number;
  size: number;
  /** Whether all of its words are so. */
  bold: boolean;
  monospace: boolean;
  isFormula?: boolean;
  /** Its place in the order of drawing, which is often that of reading. */
  readonly order: number;
  readonly tag?: CellTag;
  readonly isImage?: true;
}

/** The spans that stand side by side. */
export interface Line extends Readonly<Omit<Span, 'order' | 'tag' | 'isFormula'>> {
  readonly spans: readonly Span[];
}

/** Baselines closer than this share of the font size are one line. */
const SAME_LINE = 0.6;

export function linesOf(spans: readonly Span[]): Line[] {
  const groups: Span[][] = [];
  for (const span of spans.toSorted((a, b) => a.baseline - b.baseline)) {
    const first = groups.at(-1)?.[0];
    const isBeside = first && span.baseline - first.baseline < SAME_LINE * Math.min(first.size, span.size);
    if (isBeside && !first.isImage && !span.isImage) groups.at(-1)!.push(span);
    else groups.push([span]);
  }
  return groups.map((group) => lineOf(group.sort((a, b) => a.left - b.left)));
}

function lineOf(spans: readonly Span[]): Line {
  const { baseline, size, isImage } = spans.reduce((longest, span) =>
    span.text.length > longest.text.length ? span : longest,
  );
  return {
    spans,
    baseline,
    size,
    isImage,
    text: spans.map(({ text }) => text).join(' '),
    html: spans.map(({ html }) => html).join(' '),
    left: spans[0]!.left,
    right: rightOf(spans),
    bold: spans.every(({ bold }) => bold),
    monospace: spans.every(({ monospace }) => monospace),
  };
}

export function leftOf(items: readonly { left: number }[]): number {
  return items.reduce((least, { left }) => Math.min(least, left), Infinity);
}

export function rightOf(items: readonly { right: number }[]): number {
  return items.reduce((most, { right }) => Math.max(most, right), -Infinity);
}

/** The values, the one with the greatest total weight first. */
export function commonest(weighted: readonly (readonly [value: number, weight: number])[]): number[] {
  const totals = new Map<number, number>();
  for (const [value, weight] of weighted) totals.set(value, (totals.get(value) ?? 0) + weight);
  return [...totals].sort((a, b) => b[1] - a[1]).map(([value]) => value);
}

/** Splits a list before each item that `startsRun`. */
export function runsOf<Item>(items: readonly Item[], startsRun: (item: Item, before: Item) => boolean): Item[][] {
  const runs: Item[][] = [];
  for (const [at, item] of items.entries()) {
    if (at === 0 || startsRun(item, items[at - 1]!)) runs.push([]);
    runs.at(-1)!.push(item);
  }
  return runs;
}
