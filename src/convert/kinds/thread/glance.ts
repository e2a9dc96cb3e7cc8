import type { Element } from 'domhandler';
import { isBlockTag, Role } from '../../extract/roles.js';
import { parentOf } from '../../html/markup.js';
import { hasDate, TIME_TAGS } from '../dates.js';
import type { Evidence } from '../reading.js';
import { isNamedForComments, type Claims } from './claims.js';

/** A longer block is a sentence that mentions a date. */
const MAX_HEADER_SIZE = 30;
const MAX_WORDED_SIZE = 15;
/** In a thread that has a date of publication, this share of the selected text stands between like dates. */
const MIN_SPAN_SHARE = 0.25;
const NO_POST = Role.code | Role.navigation | Role.dialog | Role.hidden;

function boxAround(element: Element): Element | undefined {
  let box = parentOf(element);
  while (box && !isBlockTag(box)) box = parentOf(box);
  return box;
}

/** Spares most pages a closer look, by the blocks that extraction has already measured. */
export function glanceAt(
  { page, selection, metadata }: Evidence,
  { isClaimed, isForum, isWork }: Claims,
  worded: RegExp,
): { mayBeThread: boolean; mayHaveComments: boolean } {
  const { blocks, boxes, elements } = selection.layout;
  // The dated lines, by the names of their boxes. Nesting changes the names further up.
  const lines = new Map<string, number[]>();
  let mayHaveComments = false;
  const seen = new Set<number>();
  const timed = new Set(page.all(...TIME_TAGS).map(boxAround));
  blocks.forEach(({ digits, size, text, context, box }, at) => {
    if (size > MAX_HEADER_SIZE || context & NO_POST) return;
    const isDated = digits > 0 && (hasDate(text) || (size <= MAX_WORDED_SIZE && worded.test(text)));
    if (!isDated && !timed.has(elements[box])) return;
    const key = boxes[box]!.tokens.slice(0, 2).join();
    (lines.get(key) ?? lines.set(key, []).get(key)!).push(at);
    for (let up = box; up > 0 && !mayHaveComments && !seen.has(up); up = boxes[up]!.parent) {
      seen.add(up);
      mayHaveComments = isNamedForComments(elements[up]!);
    }
  });
  const repeated = [...lines.values()].filter(({ length }) => length > 1);
  if (isClaimed || repeated.length === 0 || (isWork && !isForum)) return { mayBeThread: isClaimed, mayHaveComments };
  if (isForum || !metadata.publishedAt) return { mayBeThread: true, mayHaveComments };
  const kept = selection.verdicts.keptSize();
  const holdsText = (line: number[]): boolean =>
    kept.within({ start: line[0]!, end: line.at(-1)! }) >= MIN_SPAN_SHARE * kept.all;
  return { mayBeThread: repeated.some(holdsText), mayHaveComments };
}
