import { holds, type Box } from './box.js';
import type { Choice } from './choice.js';
import { barMarkedFrame, findFrames } from './boilerplate.js';
import { isBare, isSmall } from './page-kind.js';
import type { PageStatistics } from './page-statistics.js';
import { FRAME, LANDMARK, Role } from './roles.js';

/** The content's box holds at least this much of what the model keeps; a `<main>` need only hold half. */
const CORE_SHARE = 0.9;
const MAIN_SHARE = 0.5;
/** The score that text needs outside a `<main>`, and outside the core of a page that marks none. */
const OUTSIDE_MAIN_SCORE = 0.75;
const UNMARKED_SCORE = 0.3;
/** The score that the last parts of such a core need. */
const EDGE_SCORE = 0.1;

/** The landmark around most of what is kept, or else the smallest box around it and the title. */
function findCore(choice: Choice, title: number): Box {
  const { boxes } = choice.layout;
  const kept = choice.keptSize();
  if (kept.all === 0) return boxes[0]!;
  const around = boxes.filter((box) => kept.within(box) >= kept.all * CORE_SHARE);
  return (
    around.findLast(({ roles }) => roles & LANDMARK) ??
    boxes.findLast((box) => box.roles & Role.main && kept.within(box) >= kept.all * MAIN_SHARE) ??
    around.findLast((box) => title < 0 || holds(box, title))!
  );
}

function keepLandmark(choice: Choice, core: Box): void {
  choice.set(core.start, core.end, true);
  if (!(core.context & Role.main)) return;
  choice.scores.forEach((score, at) => {
    if (!(choice.contextOf(at) & Role.main) && score < OUTSIDE_MAIN_SCORE) choice.keep[at] = 0;
  });
}

/** A core that is no landmark may be the whole page, with unmarked banners among its first and last children. */
function keepUnmarked(choice: Choice, core: Box, title: number): void {
  const children = choice.outermost(({ depth, start }) => depth === core.depth + 1 && holds(core, start));
  const isContent = (box: Box): boolean =>
    holds(box, title) || choice.scoreOf(box) >= (box.end <= title ? UNMARKED_SCORE : EDGE_SCORE);
  const [first, last] = [children.findIndex(isContent), children.findLastIndex(isContent)];
  const start = children[first - 1]?.end ?? core.start;
  choice.set(start, first < 0 ? core.end : (children[last + 1]?.start ?? core.end), true);

  const isFramed = (at: number): boolean => (choice.contextOf(at) & ~core.context & FRAME) !== 0;
  choice.scores.forEach((score, at) => {
    if (score > UNMARKED_SCORE && !isFramed(at)) choice.set(at, at + 1, true);
  });
  // A title may stand in a box of its own, just above.
  if (start > 0 && choice.contextOf(start - 1) & Role.namedTitle && !isFramed(start - 1))
    choice.set(start - 1, start, true);
}

/** Where markup gives no hint of a frame, the model has little to go on, and all stays. */
function keepUnnamed(choice: Choice, core: Box): void {
  const { blocks, boxes } = choice.layout;
  const named = new Uint8Array(boxes.length);
  for (let at = 1; at < boxes.length; at++) {
    const { parent, tokens, roles, start, end } = boxes[at]!;
    const isAroundCore = start <= core.start && end >= core.end;
    named[at] = named[parent]! | +(!isAroundCore && (tokens.length > 1 || (roles & FRAME) !== 0));
  }
  blocks.forEach(({ box }, at) => {
    if (!named[box]) choice.set(at, at + 1, true);
  });
}

/** Where nothing else stands under the title, the navigation there is the page's content: an index. */
function keepLoneIndex(choice: Choice, { title, size }: PageStatistics): void {
  if (title < 0 || choice.keptSize().all > size.between(title, title + 1)) return;
  for (let at = title + 1; at < choice.keep.length; at++)
    if ((choice.contextOf(at) & (FRAME | Role.hidden) & ~Role.namedFrame) === Role.navigation) choice.keep[at] = 1;
}

/** Outside the core, a dropped part that the markup calls frame is as settled as one inside it. */
function barOuterFrame(choice: Choice, core: Box, title: number): void {
  for (let at = 0; at < choice.keep.length; at++)
    if (!choice.keep[at] && at !== title && !holds(core, at) && choice.contextOf(at) & ~core.context & FRAME)
      choice.bar(at, at + 1);
}

/** Keeps all that stands in the content's box, however short, unless it is the site's frame. */
export function keepManualWhole(choice: Choice, page: PageStatistics): void {
  barMarkedFrame(choice, page);
  const core = findCore(choice, page.title);
  for (const box of findFrames(choice, page, core)) choice.bar(box.start, box.end);
  const isMarked = (core.context & LANDMARK) !== 0;
  if (isMarked) keepLandmark(choice, core);
  else keepUnmarked(choice, core, page.title);
  if (isSmall(choice.layout) || (!isMarked && isBare(choice.layout))) keepUnnamed(choice, core);
  if (!isMarked) keepLoneIndex(choice, page);
  barOuterFrame(choice, core, page.title);
}
