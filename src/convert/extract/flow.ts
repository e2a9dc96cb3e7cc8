import { Term } from '../vocabulary.js';
import { holds, type Box } from './box.js';
import type { Choice } from './choice.js';
import type { PageStatistics } from './page-statistics.js';
import { FRAME, Role } from './roles.js';
import { Totals } from './totals.js';

/** A box is an article's body when its own paragraphs are this much of what is kept. */
const MIN_BODY_SHARE = 0.5;
const MAX_LINK_SHARE = 0.5;
/** A wrapper adds at most a title or a caption to each listing, cell or panel. */
const MIN_PIECE_SHARE = 0.5;
const LEAD_IN = /[:：]\s*$/;
/** What authors set among their paragraphs, and templates seldom do. */
const SET_PIECES = Role.table | Role.definitions | Role.quote | Role.panel;
/** Templates use these too, for galleries and menus. */
const TEMPLATE_PIECES = Role.figure | Role.list;

/** The index of the box whose paragraphs make up most of what is kept, or -1. */
function findBody(choice: Choice): number {
  const { blocks, boxes } = choice.layout;
  const sizes = new Float32Array(boxes.length);
  blocks.forEach(({ box, size }, at) => {
    const { roles, parent } = boxes[box]!;
    if (choice.keep[at] && roles & Role.paragraph) sizes[parent]! += size;
  });
  const least = choice.keptSize().all * MIN_BODY_SHARE;
  return sizes.findIndex((size) => size > least);
}

/** Makes the test of whether a child of the body is the author's, and not the template's. */
function authorshipIn(body: Box, choice: Choice, page: PageStatistics): (box: Box) => boolean {
  const { blocks, boxes } = choice.layout;
  const last = choice.keep.lastIndexOf(1);
  const isUnder = (at: number, roles: number): number => Math.sign(choice.contextOf(at) & ~body.context & roles);
  const cells = new Totals(blocks.length, (at) => isUnder(at, Role.cell));
  const pieces = new Totals(blocks.length, (at) => isUnder(at, Role.cell | Role.code | Role.panel));

  return (box) => {
    if (box.roles & (Role.paragraph | Role.heading)) return false;
    const length = box.end - box.start;
    if (cells.within(box) === length && page.linkSize.within(box) === 0) return true;
    if (box.roles & FRAME & ~Role.aside) return false;
    if (box.terms & Term.note) return true;
    // Templates name their parts; what an author typed has only its tag.
    const isUnnamed = box.tokens.length === 1 && !(box.roles & FRAME);
    if (page.linkSize.within(box) >= page.size.within(box) * MAX_LINK_SHARE)
      return isUnnamed && (box.end <= last || box.tag === 'a' || LEAD_IN.test(blocks[box.start - 1]!.text));
    if (box.roles & SET_PIECES || pieces.within(box) >= length * MIN_PIECE_SHARE) return true;
    if (box.roles & Role.figure && box.start > last && page.texts.within(box) === 1) return true;
    return isUnnamed && Boolean(box.roles & TEMPLATE_PIECES || boxes[blocks[box.start]!.box]!.roles & Role.heading);
  };
}

/**
 * Keeps the code, tables, lists and notes that stand among an article's paragraphs or close it. The model learned from
 * labels that often leave these out, and takes those at the end for the start of the footer.
 */
export function settleFlow(choice: Choice, page: PageStatistics): void {
  const { boxes } = choice.layout;
  const body = findBody(choice);
  if (body < 0) return;
  const isAuthored = authorshipIn(boxes[body]!, choice, page);
  let followsKept = false;
  let heading: Box | undefined;
  for (const box of boxes) {
    if (box.parent !== body || page.texts.within(box) === 0) continue;
    if (followsKept && !holds(box, page.title) && isAuthored(box)) {
      choice.set(box.start, box.end, true);
      if (heading) choice.set(heading.start, heading.end, true);
    }
    heading = box.roles & Role.heading ? box : undefined;
    if (!heading) followsKept = choice.keep.subarray(box.start, box.end).includes(1);
  }
}
