import { commonest, leftOf, linesOf, rightOf, runsOf, type Line, type Span } from './span.js';

const MAX_GUTTERS_TRIED = 5;
const MAX_DEPTH = 4;
/** White space this many ems high, across the whole page, may part a table from the columns around it. */
const BAND_GAP = 2.2;
/** A line of prose is at least this many ems wide, which few table cells are. */
const PROSE_WIDTH = 11;
const MIN_PROSE_LINES = 2;
/** Lists of short entries, such as an index, count as columns from this length. */
const MIN_LIST_LINES = 15;
/** A table is drawn row by row, so it changes sides of the gutter in more runs than this. */
const MAX_RUNS = 4;
const ALIKE = 0.75;

/** Splits a page into regions of one column each, in reading order. */
export function regionsOf(spans: readonly Span[], depth = 0): Line[][] {
  if (spans.length === 0) return [];
  const sorted = spans.toSorted((a, b) => a.baseline - b.baseline);
  const margin = leftOf(spans);
  const indented = spans.filter(({ left, size }) => left - margin > (PROSE_WIDTH / 2) * size);
  const gutters = depth < MAX_DEPTH ? commonest(indented.map(({ left }) => [Math.floor(left), 1])) : [];

  let best = { parts: [sorted], score: 0 };
  for (const gutter of gutters.slice(0, MAX_GUTTERS_TRIED)) {
    const split = splitAt(sorted, gutter);
    if (split.score > best.score) best = split;
  }
  return best.score > 0 ? best.parts.flatMap((part) => regionsOf(part, depth + 1)) : [linesOf(spans)];
}

/** Cuts the page where it has columns at this gutter. The score is the amount of text in them. */
function splitAt(sorted: readonly Span[], edge: number): { parts: Span[][]; score: number } {
  const isRight = ({ left, size }: Span): boolean => left >= edge - size / 2;
  const crosses = (span: Span): boolean => !isRight(span) && span.right > edge - span.size / 2;
  const isOneRow = ([first, ...rest]: readonly Span[]): boolean =>
    !!first!.tag && !isRight(first!) && rest.some((span) => isRight(span) && span.tag?.row === first!.tag?.row);
  const lines = linesOf(sorted).map(({ spans, baseline, size }) => ({
    spans,
    baseline,
    size,
    wide: spans.some(crosses) || isOneRow(spans),
  }));
  const bands = runsOf(
    lines,
    (line, before) => line.wide !== before.wide || line.baseline - before.baseline > BAND_GAP * line.size,
  ).map((band) => {
    const spans = band.flatMap((line) => line.spans);
    const readsAcross =
      band[0]!.wide || (drawnRunsOf(spans, isRight).length > MAX_RUNS && !isTwinProse(spans, isRight));
    return { spans, readsAcross };
  });

  const parts: Span[][] = [[]];
  let score = 0;
  for (const group of runsOf(bands, (band, before) => band.readsAcross !== before.readsAcross)) {
    const spans = group.flatMap((band) => band.spans);
    const columns = group[0]!.readsAcross ? undefined : columnsOf(spans, isRight);
    if (columns) {
      parts.push(...columns, []);
      score += spans.reduce((sum, { text }) => sum + text.length, 0);
    } else parts.push(parts.pop()!.concat(spans));
  }
  return { parts, score };
}

/** The runs in which the spans were drawn, each on one side of the gutter. */
function drawnRunsOf(spans: readonly Span[], isRight: (span: Span) => boolean): Span[][] {
  const drawn = spans.filter(({ isImage }) => !isImage).sort((a, b) => a.order - b.order);
  return runsOf(drawn, (span, before) => isRight(span) !== isRight(before));
}

function columnsOf(spans: readonly Span[], isRight: (span: Span) => boolean): Span[][] | undefined {
  const [left, right] = [spans.filter((span) => !isRight(span)), spans.filter(isRight)];
  if (left.length < MIN_PROSE_LINES || right.length === 0) return undefined;
  const runs = drawnRunsOf(spans, isRight);
  if (runs.length > MAX_RUNS) return isTwinProse(spans, isRight) ? [left, right] : undefined;
  if (Math.min(left.length, right.length) >= MIN_LIST_LINES && runs.length === 2) return [left, right];
  const hasProse = (side: readonly Span[]): boolean =>
    proseOf(side).length >= Math.max(MIN_PROSE_LINES, side.length / 8);
  // Something follows the columns, or stands above them, without crossing the gutter.
  if (runs.length > 2)
    return hasProse(left) && hasProse(right) ? [...runs, spans.filter(({ isImage }) => isImage)] : undefined;
  // A lone date at the right margin belongs to the line beside it.
  const isColumn = linesOf(right).length >= MIN_PROSE_LINES || proseOf(right).length > 0;
  const isBeside = right[0]!.baseline <= left.at(-1)!.baseline && left[0]!.baseline <= right.at(-1)!.baseline;
  return (hasProse(left) || hasProse(right)) && isColumn && isBeside ? [left, right] : undefined;
}

function proseOf(spans: readonly Span[]): Span[] {
  return spans.filter(({ left, right, size, isImage, tag }) => !isImage && !tag && right - left >= PROSE_WIDTH * size);
}

/** Whether both sides are mostly full lines of about one width, in whatever order they were drawn. */
function isTwinProse(spans: readonly Span[], isRight: (span: Span) => boolean): boolean {
  const sides = [spans.filter((span) => !isRight(span)), spans.filter(isRight)];
  const widthOf = ({ left, right }: Span): number => right - left;
  const width = rightOf(sides[0]!) - leftOf(sides[0]!);
  return sides.every((side) => {
    const full = proseOf(side).filter((span) => widthOf(span) > ALIKE * width && ALIKE * widthOf(span) < width);
    return full.length > MIN_PROSE_LINES && full.length >= ALIKE * side.length;
  });
}
