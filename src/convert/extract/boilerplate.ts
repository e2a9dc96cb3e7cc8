import { holds, type Box } from './box.js';
import type { Choice } from './choice.js';
import type { Layout } from './layout.js';
import type { PageStatistics } from './page-statistics.js';
import { FRAME, LANDMARK, Role } from './roles.js';
import { Totals } from './totals.js';

/** A part that is named as frame stays when it scores this much. */
const FRAME_SCORE = 0.5;
/** A `<nav>` in the content with this many entries, and no more than an introduction beside it, is an index. */
const MIN_INDEX_ENTRIES = 5;
const MAX_INTRODUCTION_SIZE = 40;
/** "On this page" and the like. */
const MAX_CAPTION_SIZE = 5;
/** Inside the content, notes, footnotes and the heads of sections use these tags too. */
const SECTION_PARTS = Role.aside | Role.header | Role.footer;

/** Drops what the page itself marks as standing around its content, unless most of the prose is there. */
export function barMarkedFrame(choice: Choice, page: PageStatistics): void {
  const { blocks } = choice.layout;
  const inside = new Totals(blocks.length, (at) => (choice.contextOf(at) & LANDMARK ? blocks[at]!.size : 0));
  const frames = choice.outermost(
    (box) =>
      (box.roles & (Role.navigation | SECTION_PARTS)) !== 0 && inside.within(box) === 0 && !holds(box, page.title),
  );
  const prose = frames.reduce((sum, box) => sum + page.prose.within(box), 0);
  const hasContent = blocks.some(({ size, media }, at) => size + media > 0 && choice.contextOf(at) & LANDMARK);
  if (hasContent && prose <= inside.all) for (const box of frames) choice.bar(box.start, box.end);
}

/** Code blocks and the labels of tabs are content, whatever is wrapped around them. */
function isVital({ blocks, boxes }: Layout, at: number): boolean {
  const { box, links, anchorLinks } = blocks[at]!;
  const { roles, context } = boxes[box]!;
  const isTab = context & Role.label && !(context & Role.panel) && links === anchorLinks;
  return Boolean(roles & Role.code || isTab);
}

/** The parts inside `core` that both markup and model call the site's frame. */
export function findFrames(choice: Choice, page: PageStatistics, core: Box): Box[] {
  const { blocks, boxes } = choice.layout;
  const kept = choice.keptSize();
  const vital = new Totals(blocks.length, (at) => +isVital(choice.layout, at));
  const isIndex = (box: Box): boolean =>
    (core.context & LANDMARK) !== 0 &&
    box.start > page.title &&
    page.texts.within(box) >= MIN_INDEX_ENTRIES &&
    page.size.within(core) - page.size.within(box) < Math.min(page.size.within(box), MAX_INTRODUCTION_SIZE);
  // A table of contents that leads to no other page only repeats the headings.
  const outwardLinks = new Totals(blocks.length, (at) => blocks[at]!.links - blocks[at]!.anchorLinks);
  const isOutline = (box: Box): boolean =>
    (box.roles & Role.namedContents) !== 0 &&
    outwardLinks.within(box) === 0 &&
    page.size.within(box) - page.linkSize.within(box) <= MAX_CAPTION_SIZE &&
    !(box.roles & (Role.heading | Role.paragraph));

  // A restaurant's "menu" or a policy's "consent" has a heading over text, with nothing to click.
  const isSection = (box: Box): boolean =>
    (box.roles & FRAME) === Role.namedFrame &&
    box.start > page.title &&
    (choice.contextOf(box.start) & Role.heading) !== 0 &&
    (page.texts.within(box) > page.headings.within(box) || choice.keep[box.end] === 1) &&
    page.linkSize.within(box) + page.controls.within(box) === 0;

  return choice.outermost((box) => {
    const isEnclosed = box.context & (LANDMARK | Role.quote | Role.figure) || boxes[box.parent]?.tag === 'section';
    const roles = isEnclosed ? box.roles & ~SECTION_PARTS : box.roles;
    if (isSection(box)) return false;
    if (!(roles & FRAME || isOutline(box)) || box.depth <= core.depth || box.context & Role.label) return false;
    if (vital.within(box) > 0 || holds(box, page.title) || (roles & Role.navigation && isIndex(box))) return false;
    return kept.within(box) <= kept.all / 2 && (isOutline(box) || choice.scoreOf(box) < FRAME_SCORE);
  });
}
