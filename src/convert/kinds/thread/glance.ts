import type { Element } from 'domhandler';
import type { Block } from '../../extract/block.js';
import { isBlockTag, Role } from '../../extract/roles.js';
import { TOKEN_SLOTS } from '../../extract/tokens.js';
import { parentOf } from '../../html/markup.js';
import { isDated, isStamp, TIME_TAGS } from '../dates.js';
import { isLabel } from '../parts.js';
import type { Evidence } from '../reading.js';
import { isNamedForComments, type Claims } from './claims.js';

/** A longer block is a sentence that mentions a date. */
const MAX_HEADER_SIZE = 30;
const MIN_POST_SIZE = 3;
const COMMENT_DATE_NAME = /comment[-_]*(?:date|time)/i;
/** In a thread that has a date of publication, this share of the selected text stands between like dates. */
const MIN_SPAN_SHARE = 0.25;
const NO_POST = Role.code | Role.navigation | Role.dialog | Role.hidden;

function boxAround(element: Element): Element | undefined {
  let box = parentOf(element);
  while (box && !isBlockTag(box)) box = parentOf(box);
  return box;
}

/** Neither code nor a long run of plain text is read for dates. */
const mayHoldDate = ({ digits, size, codeSize, elements, text }: Block): boolean =>
  digits > 0 && codeSize < size && (elements > 0 || isLabel(text.trim()));

/** Spares most pages a closer look, by the blocks that extraction has already measured. */
export function glanceAt(
  { page, selection, metadata }: Evidence,
  { isClaimed, isForum, isWork }: Claims,
): { mayBeThread: boolean; mayHaveComments: boolean } {
  const { blocks, boxes, elements } = selection.layout;
  // The dated lines, by the names of their boxes. Nesting changes the names further up.
  const lines = new Map<number, number[]>();
  let mayHaveComments = false;
  const seen = new Set<number>();
  const timed = new Set(
    page
      .all(...TIME_TAGS)
      .concat(page.all('a').filter(isStamp))
      .map(boxAround),
  );
  blocks.forEach((block, at) => {
    const { size, text, context, box } = block;
    if (size > MAX_HEADER_SIZE || context & NO_POST) return;
    const isStamped =
      mayHoldDate(block) &&
      (isDated(text, metadata.language) || COMMENT_DATE_NAME.test(elements[box]!.attribs.class ?? ''));
    if (!isStamped && !timed.has(elements[box])) return;
    const { tokens } = boxes[box]!;
    const key = tokens[0]! * TOKEN_SLOTS + (tokens.length > 1 ? tokens[1]! : 0);
    (lines.get(key) ?? lines.set(key, []).get(key)!).push(at);
    for (let up = box; up > 0 && !mayHaveComments && !seen.has(up); up = boxes[up]!.parent) {
      seen.add(up);
      mayHaveComments = isNamedForComments(elements[up]!);
    }
  });
  // Between the dates of posts stands prose, and between those of teasers a heading that leads away.
  const partsPosts = (line: number[]): boolean => {
    const gaps = line.slice(1).map((end, at) => blocks.slice(line[at], end + 1));
    const hasProse = gaps.some((gap) => gap.some(({ size, linkSize }) => size - linkSize >= MIN_POST_SIZE));
    const isTitle = ({ context, size, linkSize, anchorLinks }: Block): boolean =>
      !!(context & Role.heading) && linkSize === size && size > MIN_POST_SIZE + 1 && anchorLinks === 0;
    return hasProse && (isForum || !gaps.every((gap) => gap.some(isTitle)));
  };
  if (isClaimed || lines.size === 0 || (isWork && !isForum)) return { mayBeThread: isClaimed, mayHaveComments };
  const repeated = [...lines.values()].filter(partsPosts);
  if (isForum || !metadata.publishedAt) return { mayBeThread: repeated.length > 0, mayHaveComments };
  const kept = selection.verdicts.keptSize();
  const holdsText = (line: number[]): boolean =>
    kept.within({ start: line[0]!, end: line.at(-1)! }) >= MIN_SPAN_SHARE * kept.all;
  return { mayBeThread: repeated.some(holdsText), mayHaveComments };
}
