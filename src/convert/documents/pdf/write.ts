import { escapeHtml, flowHtml, type FlowItem } from '../markup.js';
import type { Block, Style } from './blocks.js';
import { markerOf } from './lists.js';
import { leftOf, type Line } from './span.js';

const MIN_HEADING_SIZE = 1.12;
const MAX_HEADING_LINES = 4;
const MAX_HEADING_LENGTH = 200;
const MAX_BOLD_HEADING_LENGTH = 90;
const MAX_HEADING_LEVEL = 6;
/** Code lines further apart than this many ems have an empty one between them. */
const BLANK_LINE_PITCH = 1.8;
const SECTION_NUMBER = /^(?:(?:\d{1,2}|[A-Z])((?:\.\d{1,2})*)|[IVX]+)\.?\s+\p{Lu}/u;
const NOT_A_HEADING = /(\. ?){5}|[,;]$|^(fig(ure|\.)|table)\s*\d/i;

/** Writes the blocks. `bookmarks` are the titles in the file's outline, which mark headings that no font sets off. */
export function blocksHtml(blocks: readonly Block[], style: Style, bookmarks: readonly string[]): string {
  const titles = new Set(bookmarks.map(keyOf));
  const openRanks: number[] = [];
  const indents: number[] = [];

  return flowHtml(
    blocks.map((block): FlowItem => {
      if (block.kind === 'markup') return block;
      if (block.kind === 'code') return { html: `<pre><code>${escapeHtml(codeOf(block.lines))}</code></pre>` };
      const html = style.join(block.lines);
      const rank = headingRank(block.lines, style, titles);
      const level = rank === undefined ? 0 : levelOf(rank, openRanks);
      const marker = level > 0 ? undefined : markerOf(html);
      if (!marker || (!marker.isBullet && marker.number === undefined)) {
        indents.length = 0;
        return { html: level > 0 ? `<h${level}>${html}</h${level}>` : `<p>${html}</p>` };
      }
      const depth = depthOf(block.lines[0]!, indents);
      return { html: marker.rest, list: { ordered: !marker.isBullet, depth, start: marker.number } };
    }),
  );
}

function keyOf(title: string): string {
  return title
    .replace(SECTION_NUMBER, (start) => start.at(-1)!)
    .replace(/[^\p{L}\p{N}]/gu, '')
    .toLowerCase();
}

/** A number that is greater for a higher heading; undefined for other text. */
function headingRank(lines: readonly Line[], { bodySize }: Style, titles: ReadonlySet<string>): number | undefined {
  const text = lines.map((line) => line.text).join(' ');
  const { size, spans } = lines[0]!;
  if (lines.length > MAX_HEADING_LINES || text.length > MAX_HEADING_LENGTH || NOT_A_HEADING.test(text))
    return undefined;
  // A line of a table of contents ends in a page number that stands apart.
  if (!/\p{L}{2}/u.test(text) || (spans.length > 1 && /^[\divx]+$/.test(spans.at(-1)!.text))) return undefined;
  const number = SECTION_NUMBER.exec(text);
  // At one size, 2.1 ranks below 2.
  const depth = number ? (number[1]?.split('.').length ?? 1) : 1;
  const rank = Math.round(size) - depth / 10;
  if (size >= bodySize * MIN_HEADING_SIZE) return /[^.]\.$/.test(text) && lines.length > 1 ? undefined : rank;
  if (text.length > MAX_BOLD_HEADING_LENGTH || (number ? /\p{Ll}\.$/u : /[.:]$/).test(text) || markerOf(text)?.isBullet)
    return undefined;
  const isBold = lines.every(({ bold }) => bold) && size > bodySize - 1.1 && spans.length <= (number ? 2 : 1);
  const isNumberedCapitals = number && /\p{Lu}{4}/u.test(text) && !/\p{Ll}/u.test(text);
  const isBookmarked = titles.has(keyOf(text)) && !markerOf(text)?.number;
  return isBold || isNumberedCapitals || isBookmarked
    ? Math.round(bodySize) - (number ? depth : MAX_HEADING_LEVEL) / 10
    : undefined;
}

/** One level below the last heading that outranks this one. `openRanks` holds the ranks of the open sections. */
function levelOf(rank: number, openRanks: number[]): number {
  while (openRanks.length > 0 && openRanks.at(-1)! <= rank) openRanks.pop();
  return Math.min(openRanks.push(rank), MAX_HEADING_LEVEL);
}

/** How deep a list item nests. `indents` holds the left edges of the items that are open. */
function depthOf({ left, size }: Line, indents: number[]): number {
  // An item far to the right is at the top of the next column.
  if (left - (indents.at(-1) ?? left) > 6 * size) indents.length = 0;
  while (indents.length > 0 && indents.at(-1)! > left - size * 0.8) indents.pop();
  return indents.push(left) - 1;
}

/** Puts each span of code at its column, counted in characters. */
function codeOf(lines: readonly Line[]): string {
  const margin = leftOf(lines);
  const sample = lines[0]!.spans[0]!;
  const characterWidth = Math.max((sample.right - sample.left) / sample.text.length, sample.size / 3);
  return lines
    .map(({ spans, baseline, size }, at) => {
      let code = '';
      for (const { left, text } of spans)
        code = (code && `${code} `).padEnd(Math.round((left - margin) / characterWidth)) + text;
      return at > 0 && baseline - lines[at - 1]!.baseline > BLANK_LINE_PITCH * size ? `\n${code}` : code;
    })
    .join('\n');
}
