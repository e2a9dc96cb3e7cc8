import { holds, type Box } from './box.js';
import type { Choice } from './choice.js';
import type { PageStatistics } from './page-statistics.js';
import { FRAME, LANDMARK, Role } from './roles.js';
import { Totals } from './totals.js';

const STRUCTURES = Role.list | Role.definitions | Role.table | Role.figure | Role.quote | Role.panel;
/** With more blocks than this to an item or cell, a list or table lays out cards or a whole page. */
const MAX_BLOCKS_PER_PART = 2.5;
const MAX_UNPARTED_BLOCKS = 8;
/** Between kept blocks, a structure with few links needs only this score. */
const INSET_SCORE = 0.2;
const INSET_LINK_SHARE = 0.5;
/** The training labels are text, and undervalue a caption that brings an image with it. */
const FIGURE_SCORE = 0.1;
/** The least score of a heading over kept text, and of one over none. */
const LEADING_HEADING_SCORE = 0.05;
const LONE_HEADING_SCORE = 0.6;

/** Tables, lists, figures and quotations stay or go as a whole. */
export function settleStructures(choice: Choice, page: PageStatistics, threshold: number): void {
  const { boxes, blocks } = choice.layout;
  const parts = new Int32Array(boxes.length);
  const holdsTable = new Uint8Array(boxes.length);
  for (let at = boxes.length - 1; at > 0; at--) {
    const { parent, roles } = boxes[at]!;
    parts[parent]! += parts[at]! + Math.sign(roles & (Role.item | Role.cell));
    holdsTable[parent]! |= holdsTable[at]! | Math.sign(roles & Role.table);
  }
  const isWhole = (box: Box, at: number): boolean => {
    if (!(box.roles & STRUCTURES) || (box.roles & Role.table && holdsTable[at])) return false;
    if (holds(box, page.title)) return false;
    return page.texts.within(box) <= (parts[at] ? parts[at] * MAX_BLOCKS_PER_PART : MAX_UNPARTED_BLOCKS);
  };
  const [first, last] = [choice.keep.indexOf(1), choice.keep.lastIndexOf(1)];
  for (const box of choice.outermost(isWhole)) {
    const isInset =
      box.start > first &&
      box.end <= last &&
      (box.roles & Role.figure || page.linkSize.within(box) < page.size.within(box) * INSET_LINK_SHARE);
    choice.set(
      box.start,
      box.end,
      choice.scoreOf(box) >
        (isInset ? Math.min(box.roles & Role.figure ? FIGURE_SCORE : INSET_SCORE, threshold) : threshold),
    );
  }

  // Code between two kept blocks belongs to them, however little it looks like prose.
  for (let at = first + 1; at < last; at++) if (boxes[blocks[at]!.box]!.roles & Role.code) choice.set(at, at + 1, true);
}

/** A heading stays when the text right under it does, and goes when nothing of its section is left. */
export function settleHeadings(choice: Choice, page: PageStatistics): void {
  const { blocks, boxes } = choice.layout;
  // For each level, whether anything is kept between here and the next heading of that level or above.
  const sectionKept = new Array<boolean>(7).fill(false);
  let next = -1;
  for (let at = blocks.length - 1; at >= 0; at--) {
    if (blocks[at]!.words === 0) continue;
    const { tag, roles, context } = boxes[blocks[at]!.box]!;
    const level = roles & Role.heading ? Number(tag[1]) : 0;
    const holder = boxes[page.wider[blocks[at]!.box]!]!;
    if (level || context & Role.label) {
      const leadsKept = choice.keep[next] === 1 && (next < holder.end || context & Role.label);
      if (leadsKept && (!level || choice.scores[at]! > LEADING_HEADING_SCORE)) choice.set(at, at + 1, true);
      else if (level && !sectionKept[level] && choice.scores[at]! < LONE_HEADING_SCORE) choice.keep[at] = 0;
    }
    if (choice.keep[at]) sectionKept.fill(true);
    if (level) sectionKept.fill(false, level);
    next = at;
  }
}

/** Images, formulas, players and rules have no words to be judged by, so they follow the text around them. */
export function settleWordless(choice: Choice, page: PageStatistics): void {
  const { blocks, boxes } = choice.layout;
  const keptTexts = new Totals(blocks.length, (at) => (blocks[at]!.words > 0 ? choice.keep[at]! : 0));
  // The nearest box around each that has any text.
  const holders = new Int32Array(boxes.length);
  for (let at = 1; at < boxes.length; at++)
    holders[at] = page.texts.within(boxes[at]!) > 0 ? at : holders[boxes[at]!.parent]!;
  const [first, last] = [choice.keep.indexOf(1), choice.keep.lastIndexOf(1)];

  for (let start = 0, end = 0; start < blocks.length; start = ++end) {
    while (blocks[end]?.words === 0) end++;
    for (let at = start; at < end; at++) {
      const holder = boxes[holders[blocks[at]!.box]!]!;
      const before = start > holder.start && choice.keep[start - 1] === 1;
      const after = end < holder.end && choice.keep[end] === 1;
      const isAmongKept = at > first && at < last && keptTexts.within(holder) > 0;
      const isFrame = choice.contextOf(at) & ~holder.context & FRAME & ~(holder.context & LANDMARK ? Role.header : 0);
      const isInset = choice.contextOf(at) & ~holder.context & Role.figure && isAmongKept;
      choice.set(at, at + 1, Boolean(isInset) || (!isFrame && (before || after || isAmongKept)));
    }
  }
}
