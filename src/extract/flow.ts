import { holds, type Box } from './box.js';
import type { Choice } from './choice.js';
import type { PageStatistics } from './page-statistics.js';
import { FRAME, Role } from './roles.js';
import { Seed, tokenOf } from './tokens.js';
import { Totals } from './totals.js';

/** A box is an article's body when its own paragraphs are this much of what is kept. */
const MIN_BODY_SHARE = 0.5;
const MAX_LINK_SHARE = 0.5;
/** What authors set among their paragraphs, and templates seldom do. */
const SET_PIECES = Role.table | Role.definitions | Role.quote | Role.panel;
/** Templates use these too, for galleries and menus. */
const TEMPLATE_PIECES = Role.figure | Role.list;
const NOTE_NAMES = new Set(
  'footnote footnotes endnotes admonition callout note warning caution'
    .split(' ')
    .map((name) => tokenOf(name, Seed.name)),
);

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

/**
 * Keeps the code, tables, lists and notes that stand among an article's paragraphs or close it. The model learned from
 * labels that often leave these out, and takes those at the end for the start of the footer.
 */
export function settleFlow(choice: Choice, page: PageStatistics): void {
  const { blocks, boxes } = choice.layout;
  const body = findBody(choice);
  if (body < 0) return;
  const [first, last] = [choice.keep.indexOf(1), choice.keep.lastIndexOf(1)];
  const code = new Totals(blocks.length, (at) => Math.sign(boxes[blocks[at]!.box]!.roles & Role.code));
  const cells = new Totals(blocks.length, (at) => Math.sign(choice.contextOf(at) & ~boxes[body]!.context & Role.cell));

  const isAuthored = (box: Box): boolean => {
    if (box.roles & (Role.paragraph | Role.heading)) return false;
    const length = box.end - box.start;
    if (cells.within(box) === length && page.linkSize.within(box) === 0) return true;
    if (box.roles & FRAME & ~Role.aside) return false;
    if (code.within(box) === length || box.tokens.some((token) => NOTE_NAMES.has(token))) return true;
    // Templates name their parts; what an author typed has only its tag.
    const isUnnamed = box.tokens.length === 1 && !(box.roles & FRAME);
    if (page.linkSize.within(box) >= page.size.within(box) * MAX_LINK_SHARE) return isUnnamed && box.end <= last;
    return (box.roles & (isUnnamed ? SET_PIECES | TEMPLATE_PIECES : SET_PIECES)) !== 0;
  };

  let followsKept = false;
  let heading: Box | undefined;
  for (const box of boxes) {
    if (box.parent !== body || box.start < first || page.texts.within(box) === 0 || holds(box, page.title)) continue;
    if (followsKept && isAuthored(box)) {
      choice.set(box.start, box.end, true);
      if (heading) choice.set(heading.start, heading.end, true);
    }
    heading = box.roles & Role.heading ? box : undefined;
    if (!heading) followsKept = choice.keep.subarray(box.start, box.end).includes(1);
  }
}
