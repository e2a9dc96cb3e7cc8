import { holds, NO_HEADING, type Box } from '../box.js';
import type { Verdicts } from '../verdicts.js';
import type { PageStatistics } from '../page-statistics.js';
import { BOILERPLATE, LANDMARK, Role } from '../roles.js';
import { isTeaser } from './teasers.js';

const STRUCTURES = Role.list | Role.definitions | Role.table | Role.figure | Role.quote | Role.panel;
/** With more blocks than this to an item or cell, a list or table lays out cards or a whole page. */
const MAX_BLOCKS_PER_PART = 2.5;
const MAX_UNPARTED_BLOCKS = 8;
/** Between kept blocks, a structure with few links needs only this score. */
const INSET_SCORE = 0.2;
const INSET_LINK_SHARE = 0.5;
/** So much text stays on its own score, though its structure goes. */
const MIN_PASSAGE_SIZE = 40;
/** The training labels are text, and undervalue a caption that brings an image with it. */
const FIGURE_SCORE = 0.07;
/** The least score of a heading over kept text, there in news, which has many labels, and of one over none. */
const LEADING_HEADING_SCORE = 0.05;
const LEADING_NEWS_HEADING_SCORE = 0.18;
const LONE_HEADING_SCORE = 0.6;

/** Tables, lists, figures and quotations stay or go as a whole. */
export function keepStructuresWhole(verdicts: Verdicts, page: PageStatistics): void {
  const { blocks, boxes } = verdicts.layout;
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
  const { first, last } = verdicts.keptEnds();
  for (const box of verdicts.outermost(isWhole)) {
    const isInset =
      !isTeaser(box, page) &&
      box.start > first &&
      box.end <= last &&
      (box.roles & Role.figure || page.linkSize.within(box) < page.size.within(box) * INSET_LINK_SHARE);
    const insetScore = isInset ? (box.roles & Role.figure ? FIGURE_SCORE : INSET_SCORE) : 1;
    const stays = verdicts.scoreOf(box) > Math.min(insetScore, verdicts.threshold);
    // A table that lays out a post has more around its text than in it.
    for (let at = box.start; at < box.end; at++)
      if (stays || blocks[at]!.size - blocks[at]!.linkSize < MIN_PASSAGE_SIZE) verdicts.set(at, stays);
  }
}

/** Code between two kept blocks belongs to them, however little it looks like prose. */
export function keepCodeBetween(verdicts: Verdicts, { layout: { boxes, blocks } }: PageStatistics): void {
  const { first, last } = verdicts.keptEnds();
  for (let at = first + 1; at < last; at++) if (boxes[blocks[at]!.box]!.roles & Role.code) verdicts.set(at, true);
}

/** A heading stays when the text right under it does, and goes when nothing of its section is left. */
export function followSections(verdicts: Verdicts, page: PageStatistics): void {
  const { blocks, boxes } = verdicts.layout;
  // A heading of this level or lower has nothing kept between here and the end of its section.
  let emptyLevel = 1;
  let next = -1;
  for (let at = blocks.length - 1; at >= 0; at--) {
    if (blocks[at]!.words === 0) continue;
    const { headingLevel: level, context } = boxes[blocks[at]!.box]!;
    const isHeading = level !== NO_HEADING;
    const holder = boxes[page.wider[blocks[at]!.box]!]!;
    const opensPanel =
      blocks[at]!.controlSize === blocks[at]!.size && next >= 0 && blocks[next]!.context & ~context & Role.panel;
    const isLabel = context & Role.label || opensPanel;
    if (isHeading || isLabel) {
      const leadsKept = next >= 0 && verdicts.keep[next] === 1 && (next < holder.end || isLabel);
      const least = page.head.linkedTypes.news ? LEADING_NEWS_HEADING_SCORE : isHeading ? LEADING_HEADING_SCORE : -1;
      const leadsAway = !isHeading && isTeaser({ start: at, end: at + 1 }, page);
      if (leadsKept && !leadsAway && verdicts.scores[at]! > least) verdicts.set(at, true);
      else if (isHeading && level >= emptyLevel && verdicts.scores[at]! < LONE_HEADING_SCORE) verdicts.set(at, false);
    }
    if (verdicts.keep[at]) emptyLevel = NO_HEADING;
    emptyLevel = Math.min(emptyLevel, level);
    next = at;
  }
}

/** Images, formulas, players and rules have no words to be judged by, so they follow the text around them. */
export function followText(verdicts: Verdicts, page: PageStatistics): void {
  const { blocks, boxes } = verdicts.layout;
  const kept = verdicts.keptSize();
  if (kept.all === 0 || page.textBlocks.length === blocks.length) return;
  // The nearest box around each that has any text.
  const holders = new Int32Array(boxes.length);
  for (let at = 1; at < boxes.length; at++)
    holders[at] = page.texts.within(boxes[at]!) > 0 ? at : holders[boxes[at]!.parent]!;
  const { first, last } = verdicts.keptEnds();

  for (let start = 0, end = 0; start < blocks.length; start = ++end) {
    while (end < blocks.length && blocks[end]!.words === 0) end++;
    for (let at = start; at < end; at++) {
      const holder = boxes[holders[blocks[at]!.box]!]!;
      const before = start > holder.start && verdicts.keep[start - 1] === 1;
      const after = end < holder.end && verdicts.keep[end] === 1;
      const isAmongKept = at > first && at < last && kept.within(holder) > 0;
      const roles = blocks[at]!.context & ~holder.context;
      const isBoilerplate = roles & BOILERPLATE & ~(holder.context & LANDMARK ? Role.header : 0);
      const isInset = roles & Role.figure && isAmongKept;
      verdicts.set(at, Boolean(isInset) || (!isBoilerplate && (before || after || isAmongKept)));
    }
  }
}
