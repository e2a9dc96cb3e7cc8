import { linesOf, type Line, type Span } from './span.js';

/** A running head or foot stands at least this many ems from the text. */
const MIN_GAP = 1.7;
const MIN_REPEATS = 3;
const MAX_SIZE_OVER_BODY = 1.12;
const MAX_LINES = 2;
const PAGE_NUMBER = /^[-–—\s]*(page\s+)?(\d{1,4}|[ivx]{1,6})(\s*(\/|of)\s*\d{1,4})?[-–—\s]*$/i;
const EDGE_NUMBER = /^\d{1,4}\b|\b\d{1,4}$/g;

/**
 * The spans of page numbers, and of heads and feet that repeat from page to page.
 * A repeated line without a page number is kept where it first stands, in case it is content.
 */
export function findFurniture(pages: readonly (readonly Span[])[], bodySize: number): Set<Span> {
  const groups = new Map<string, Line[]>();
  const furniture: Line[] = [];
  const note = (key: string, line: Line): void => void (groups.get(key)?.push(line) ?? groups.set(key, [line]));
  for (const [page, spans] of pages.entries()) {
    const lines = linesOf(spans.filter(({ isImage }) => !isImage));
    for (const line of new Set([...edgeOf(lines), ...edgeOf(lines.toReversed())])) {
      if (line.size > bodySize * MAX_SIZE_OVER_BODY) continue;
      const place = Math.round(line.baseline / 4);
      if (PAGE_NUMBER.test(line.text) && Number(/\d+/.exec(line.text) ?? 0) <= page + 1) furniture.push(line);
      note(`text ${place} ${line.text.replace(new RegExp(`\\b${page + 1}\\b`), '#')}`, line);
      // The words of a head change with the chapter, but its number keeps step with the pages.
      for (const [number] of line.text.matchAll(EDGE_NUMBER))
        if (line.spans.some(({ text }) => PAGE_NUMBER.test(text)))
          note(`number ${place} ${Number(number) - page}`, line);
    }
  }
  const enough = Math.max(2, Math.min(MIN_REPEATS, pages.length));
  for (const [key, lines] of groups)
    if (lines.length >= enough) for (const line of lines.slice(key.startsWith('text') ? 1 : 0)) furniture.push(line);
  return new Set(furniture.flatMap(({ spans }) => spans));
}

/** The first lines, when a gap sets them off from the rest. */
function edgeOf(lines: readonly Line[]): Line[] {
  for (let count = Math.min(MAX_LINES, lines.length - 1); count > 0; count--) {
    const [last, next] = [lines[count - 1]!, lines[count]!];
    if (Math.abs(next.baseline - last.baseline) > MIN_GAP * last.size) return lines.slice(0, count);
  }
  return [];
}
