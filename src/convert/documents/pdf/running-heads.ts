import { linesOf, type Line, type Span } from './span.js';

/** A running head or foot stands at least this many ems from the text. */
const MIN_GAP = 1.7;
const MAX_SIZE_OVER_BODY = 1.12;
const MAX_ROW_PITCH = 2.6;
const MAX_LINES = 2;
/** A height on the page belongs to heads or feet when this share of the lines there repeat. */
const MIN_REPEATING_SHARE = 0.6;
const PLACE_POINTS = 4;
const PAGE_NUMBER = /^[-–—\s]*(?:page\s+)?(?:(\d{1,4})|[ivx]{1,6})(?:\s*(?:\/|of)\s*\d{1,4})?[-–—\s]*$/i;

interface Candidate {
  readonly line: Line;
  readonly page: number;
  /** The same for lines that repeat each other. */
  readonly keys: readonly string[];
  readonly headsTable: boolean;
}

const placeOf = ({ baseline }: Line): number => Math.round(baseline / PLACE_POINTS);

/** The spans of page numbers, and of heads and feet that repeat from page to page. */
export function findRunningHeads(pages: readonly (readonly Span[])[], bodySize: number): Set<Span> {
  const pageLines = pages.map((spans) => linesOf(spans.filter(({ isImage }) => !isImage)));
  const candidates = pageLines.flatMap((lines, at) => candidatesOf(lines, at + 1, bodySize));
  const keyCounts = countsOf(candidates.flatMap(({ keys }) => keys));
  const repeating = candidates.filter(({ keys }) => keys.some((key) => keyCounts.get(key)! > 1));
  const repeatsAt = countsOf(repeating.map(({ line }) => placeOf(line)));
  const linesAt = countsOf(pageLines.flat().map(placeOf));

  const heads = candidates.filter(({ line, page }) => isBareNumber(line, page));
  const seen = new Set<string>();
  for (const candidate of repeating) {
    const { line, page, headsTable } = candidate;
    if (repeatsAt.get(placeOf(line))! < MIN_REPEATING_SHARE * linesAt.get(placeOf(line))!) continue;
    // A letterhead or a table's header is content where it first stands.
    const isContent = (page === 1 || headsTable) && !seen.has(line.text) && keyCounts.get(candidate.keys[0]!)! > 1;
    seen.add(line.text);
    if (!isContent) heads.push(candidate);
  }
  return new Set(heads.flatMap(({ line }) => line.spans));
}

function isBareNumber({ text }: Line, page: number): boolean {
  const match = PAGE_NUMBER.exec(text);
  return match !== null && Number(match[1] ?? 0) <= page;
}

function candidatesOf(lines: readonly Line[], page: number, bodySize: number): Candidate[] {
  const edges = new Set([...edgeOf(lines), ...edgeOf(lines.toReversed())]);
  return [...edges]
    .filter(({ size }) => size <= bodySize * MAX_SIZE_OVER_BODY)
    .map((line) => {
      const { spans, text } = line;
      const at = lines.indexOf(line);
      const isLike = (other?: Line): boolean =>
        other?.spans.length === spans.length && Math.abs(other.baseline - line.baseline) < MAX_ROW_PITCH * line.size;
      const headsTable = spans.length > 1 && isLike(lines[at + 1]);
      // The first cell of a row is no page number, even where it counts up.
      const isRow = headsTable || (spans.length > 1 && isLike(lines[at - 1]));
      // The words of a head change with the chapter, but its number keeps step with the pages.
      const numbers = (isRow ? [] : [spans[0]!, spans.at(-1)!]).flatMap(
        (span) => PAGE_NUMBER.exec(span.text)?.[1] ?? [],
      );
      const stated = /\bpage (\d{1,4})\b|[|·•–-] (\d{1,4})$/i.exec(text)?.slice(1).join('');
      const offsets = new Set([...numbers, ...(stated ? [stated] : [])].map((number) => Number(number) - page));
      const keys = [`text ${text}`, ...[...offsets].map((offset) => `number ${offset}`)];
      return { line, page, keys: keys.map((key) => `${placeOf(line)} ${key}`), headsTable };
    });
}

/** The first lines, when a gap sets them off from the rest. */
function edgeOf(lines: readonly Line[]): Line[] {
  for (let count = Math.min(MAX_LINES, lines.length - 1); count > 0; count--) {
    const [last, next] = [lines[count - 1]!, lines[count]!];
    if (Math.abs(next.baseline - last.baseline) > MIN_GAP * last.size) return lines.slice(0, count);
  }
  return [];
}

function countsOf<Key>(keys: readonly Key[]): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
