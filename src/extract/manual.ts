import { holds, type Box } from './box.js';
import type { Choice } from './choice.js';
import type { PageStatistics } from './page-statistics.js';
import { FRAME, LANDMARK, Role } from './roles.js';
import { ratio, Totals } from './totals.js';

const MANUAL_GENERATOR = /doc|sphinx|v(?:ite|ue)press|starlight|antora|nextra|mintlify|book|doxygen|wiki|texi|quarto/i;
const MIN_CODE_SHARE = 0.03;
/** A page with fewer blocks, or with fewer class names to a box, is plain. */
const PLAIN_BLOCKS = 40;
const PLAIN_NAMES_PER_BOX = 1.5;
const BARE_NAMES_PER_BOX = 0.1;
/** A `<nav>` in the content with this many entries, and more text than the rest, is what the page is for. */
const MIN_INDEX_ENTRIES = 5;
/** The content's box holds at least this much of what the model keeps; a `<main>` need only hold half. */
const CORE_SHARE = 0.9;
const MAIN_SHARE = 0.5;
/** The least scores of what stays in a part named as frame, outside a `<main>`, and at the ends of an unmarked page. */
const FRAME_SCORE = 0.6;
const OUTSIDE_SCORE = 0.75;
const EDGE_SCORE = 0.1;

const namesPerBox = (boxes: readonly Box[]): number =>
  boxes.reduce((sum, { tokens }) => sum + tokens.length - 1, 0) / boxes.length;

/** True for documentation and for plain pages, whose content has no advertisements or teasers mixed in. */
export function isManual(choice: Choice, { head, layout: { blocks, boxes } }: PageStatistics): boolean {
  if (blocks.length < PLAIN_BLOCKS || MANUAL_GENERATOR.test(head.generator)) return true;
  const code = blocks.reduce((sum, block, at) => sum + block.codeSize * choice.keep[at]!, 0);
  if (ratio(code, choice.keptSize().all) >= MIN_CODE_SHARE) return true;
  return head.socialTags === 0 && namesPerBox(boxes) < PLAIN_NAMES_PER_BOX;
}

/** Where markup gives no hint of a frame, the model has little to go on, and all stays. */
function keepUnnamed(choice: Choice, core: Box): void {
  const { blocks, boxes } = choice.layout;
  const isBare = namesPerBox(boxes) < BARE_NAMES_PER_BOX && !(core.context & LANDMARK);
  if (blocks.length >= PLAIN_BLOCKS && !isBare) return;
  const named = new Uint8Array(boxes.length);
  for (let at = 1; at < boxes.length; at++) {
    const { parent, tokens, roles } = boxes[at]!;
    const isAroundCore = boxes[at]!.start <= core.start && boxes[at]!.end >= core.end;
    named[at] = named[parent]! | +(!isAroundCore && (tokens.length > 1 || (roles & FRAME) !== 0));
  }
  blocks.forEach(({ box }, at) => {
    if (!named[box]) choice.set(at, at + 1, true);
  });
}

/** Drops what the page itself marks as standing around its content, unless the content is there too. */
function barMarkedFrame(choice: Choice, page: PageStatistics): void {
  const { blocks } = choice.layout;
  const marked = Role.navigation | Role.footer | Role.aside | Role.header;
  const inside = new Totals(blocks.length, (at) => (choice.contextOf(at) & LANDMARK ? blocks[at]!.size : 0));
  const frames = choice.outermost(
    (box) => (box.roles & marked) !== 0 && inside.within(box) === 0 && !holds(box, page.title),
  );
  const prose = frames.reduce((sum, box) => sum + page.prose.within(box), 0);
  if (inside.all === 0 || prose > inside.all) return;
  for (const box of frames) choice.bar(box.start, box.end);
}

/** The landmark around most of what is kept, or else the smallest box around it and the title. */
function findCore({ boxes }: Choice['layout'], kept: Totals, title: number): Box {
  if (kept.all === 0) return boxes[0]!;
  const around = boxes.filter((box) => kept.within(box) >= kept.all * CORE_SHARE);
  return (
    around.findLast(({ roles }) => roles & LANDMARK) ??
    boxes.findLast((box) => box.roles & Role.main && kept.within(box) >= kept.all * MAIN_SHARE) ??
    around.findLast((box) => title < 0 || holds(box, title))!
  );
}

/** Marks the parts inside the core that both markup and model call the site's frame. */
function findFrame(choice: Choice, page: PageStatistics, core: Box, kept: Totals): Uint8Array {
  const { blocks, boxes } = choice.layout;
  const code = new Totals(blocks.length, (at) => boxes[blocks[at]!.box]!.roles & Role.code);
  const isFrame = (box: Box): boolean => {
    // Inside the content, notes, footnotes and the heads of sections use these tags too.
    const roles = box.context & LANDMARK ? box.roles & ~(Role.aside | Role.header | Role.footer) : box.roles;
    if (!(roles & FRAME) || box.depth <= core.depth || box.context & Role.label || code.within(box) > 0) return false;
    const isIndex = page.texts.within(box) >= MIN_INDEX_ENTRIES && page.size.within(box) > page.size.within(core) / 2;
    if (isIndex && core.context & LANDMARK && box.start > page.title && roles & Role.navigation) return false;
    return kept.within(box) <= kept.all / 2 && !holds(box, page.title) && choice.scoreOf(box) < FRAME_SCORE;
  };
  const framed = new Uint8Array(blocks.length);
  for (const box of choice.outermost(isFrame)) framed.fill(1, box.start, box.end);
  return framed;
}

/** Keeps all that stands in the content's box, however short, unless it is the site's frame. */
export function keepManualWhole(choice: Choice, page: PageStatistics): void {
  barMarkedFrame(choice, page);
  const { keep, scores, layout } = choice;
  const kept = choice.keptSize();
  const core = findCore(layout, kept, page.title);
  const framed = findFrame(choice, page, core, kept);
  let { start, end } = core;
  if (core.context & LANDMARK) {
    for (let at = 0; at < keep.length; at++) if (!holds(core, at) && scores[at]! < OUTSIDE_SCORE) keep[at] = 0;
  } else if (kept.all > 0) {
    // The box may be the whole page, with unmarked banners at its two ends.
    const isEdge = (at: number): boolean => at !== page.title && (framed[at] === 1 || scores[at]! < EDGE_SCORE);
    if (holds(core, page.title)) while (start < page.title && !keep[start]) start++;
    while (start < end && isEdge(start)) start++;
    while (end > start && isEdge(end - 1)) end--;
  }
  for (let at = start; at < end; at++) choice.set(at, at + 1, !framed[at]);
  keepUnnamed(choice, core);
}
