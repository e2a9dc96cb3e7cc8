import type { Block } from './block.js';
import type { Head } from './head.js';
import type { Layout } from './layout.js';
import { AROUND_CONTENT, Role } from './roles.js';
import { ratio, type Totals } from './totals.js';

const OFF_STAGE = AROUND_CONTENT | Role.hidden;
/** Text shorter than this is a label, not prose. */
const PROSE_SIZE = 10;

/** How much running text a block has: long, unlinked and in view. */
export function proseOf({ size, linkSize, context }: Block): number {
  const plain = size - linkSize;
  return plain < PROSE_SIZE ? 0 : context & OFF_STAGE ? plain / 5 : plain;
}

/** The share of the block's opening words that are among `tokens`. */
export function overlap({ wordTokens }: Block, tokens: ReadonlySet<number>): number {
  let shared = 0;
  if (tokens.size > 0) for (let at = 0; at < wordTokens.length; at++) if (tokens.has(wordTokens[at]!)) shared++;
  return ratio(shared, wordTokens.length);
}

/** The heading that most looks like the page's own title, or -1. */
export function findTitle({ boxes, blocks }: Layout, head: Head): number {
  const titleTokens = new Set(head.titleTokens);
  let best = -1;
  for (let index = 0, bestScore = 0; index < boxes.length; index++) {
    const { tag, roles, context, start, end } = boxes[index]!;
    if (!(roles & (Role.heading | Role.namedTitle)) || start === end) continue;
    const at = blocks[start]!.words === 0 ? start + 1 : start;
    if (at >= end || blocks[at]!.words === 0) continue;
    const block = blocks[at]!;
    const share = overlap(block, titleTokens);
    const score =
      (tag === 'h1' ? 2 : roles & Role.heading ? -1 : -2) +
      // A title names the page first and the site after it.
      (share > 0.5 && block.wordTokens[0] === head.titleTokens[0] ? 1 : 0) +
      share * (1 + 2 * Math.min(1, ratio(block.wordTokens.length, titleTokens.size))) +
      (context & (Role.main | Role.article) ? 0.5 : 0) -
      (context & OFF_STAGE ? 1.9 : 0) -
      (block.linkSize === block.size && block.anchorLinks === 0 ? 1.5 : 0);
    if (score <= bestScore) continue;
    best = at;
    bestScore = score;
  }
  return best;
}

/** The box whose children and grandchildren hold the most prose. */
export function findDensest({ boxes, blocks }: Layout, wider: Int32Array): number {
  const density = new Float32Array(boxes.length);
  for (let at = 0; at < blocks.length; at++) {
    const block = blocks[at]!;
    const { context, start, end } = boxes[block.box]!;
    const prose = proseOf(block) * (context & Role.namedComments ? 0.3 : 1);
    const holder = end - start > 1 ? block.box : wider[block.box]!;
    density[holder]! += prose;
    if (holder > 0) density[wider[holder]!]! += prose / 2;
  }
  let densest = 0;
  for (let at = 1; at < boxes.length; at++) if (density[at]! > density[densest]!) densest = at;
  return densest;
}

/** For each box, the nearest ancestor that holds more blocks than it does. Mere wrappers say nothing of structure. */
export function findWider({ boxes }: Layout): Int32Array {
  const wider = new Int32Array(boxes.length);
  for (let at = 1; at < boxes.length; at++) {
    const { parent, start, end } = boxes[at]!;
    wider[at] = boxes[parent]!.end - boxes[parent]!.start > end - start ? parent : wider[parent]!;
  }
  return wider;
}

/** For each box, where its line of ancestors meets that of `target`, and the last box before that. */
export function findJoints({ boxes }: Layout, target: number): { joint: Int32Array; branch: Int32Array } {
  const joint = new Int32Array(boxes.length);
  const branch = new Int32Array(boxes.length);
  for (let at = target; at > 0; at = boxes[at]!.parent) joint[at] = branch[at] = at;
  for (let at = 1; at < boxes.length; at++) {
    if (joint[at] === at) continue;
    const { parent } = boxes[at]!;
    joint[at] = joint[parent]!;
    branch[at] = joint[parent] === parent ? at : branch[parent]!;
  }
  return { joint, branch };
}

/** A record is a box of several texts that has siblings like it. `nearest` is 0 for a box in none. */
export function findRecords(
  { boxes }: Layout,
  texts: Totals,
  firstTwins: Int32Array,
): { nearest: Int32Array; counts: Int32Array } {
  const nearest = new Int32Array(boxes.length);
  const counts = new Int32Array(boxes.length);
  const firsts = new Int32Array(boxes.length);
  const lastTwins = new Int32Array(boxes.length);
  for (let at = 1; at < boxes.length; at++) {
    const box = boxes[at]!;
    if (texts.within(box) < 2) continue;
    const last = lastTwins[firstTwins[at]!]!;
    firsts[at] = boxes[last]!.parent === box.parent ? firsts[last]! : at;
    counts[firsts[at]!]!++;
    lastTwins[firstTwins[at]!] = at;
  }
  for (let at = 1; at < boxes.length; at++) {
    counts[at] = counts[firsts[at]!]!;
    nearest[at] = counts[at]! > 1 ? at : nearest[boxes[at]!.parent]!;
  }
  return { nearest, counts };
}

/** The host that most links name, which is taken for the page's own. 0 stands for relative links. */
export function findHost({ blocks }: Layout): number {
  let leader = 0;
  for (let at = 0, lead = 0; at < blocks.length; at++) {
    const { links, anchorLinks, host } = blocks[at]!;
    if (links === anchorLinks) continue;
    if (lead === 0) leader = host;
    lead += host === leader ? 1 : -1;
  }
  return leader;
}
