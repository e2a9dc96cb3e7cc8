// A manual keeps all that stands in its core, the box of its content, however short, unless it is boilerplate.
import type { Block } from '../block.js';
import { holds, type Box } from '../box.js';
import type { PageStatistics } from '../page-statistics.js';
import { BOILERPLATE, LANDMARK, Role } from '../roles.js';
import { Totals } from '../totals.js';
import type { Verdicts } from '../verdicts.js';
import { isBare, isSmall } from './page-kind.js';

/** The core holds at least this much of what the model keeps; a `<main>` need only hold half. */
const CORE_SHARE = 0.9;
const MAIN_SHARE = 0.5;
/** What a part needs around a core that is no landmark, at the end of one, and when it is named as boilerplate, or is so named and ends the page with links. */
const LEAST_SCORE = { unmarked: 0.3, end: 0.1, boilerplate: 0.5, atEdge: 0.7 };
/** A `<nav>` in the content with this many entries, and no more than an introduction beside it, is an index. */
const MIN_INDEX_ENTRIES = 5;
const MAX_INTRODUCTION_SIZE = 40;
/** "On this page" and the like. */
const MAX_CAPTION_SIZE = 5;
/** Inside the content, notes, footnotes and the heads of sections use these tags too. */
const SECTION_PARTS = Role.aside | Role.header | Role.footer;

/** The landmark around most of what is kept, or else the smallest box around it and the title. */
function coreOf(verdicts: Verdicts, { title, layout: { boxes } }: PageStatistics): Box {
  if (verdicts.core) return verdicts.core;
  const kept = verdicts.keptSize();
  const around = boxes.filter((box) => kept.within(box) >= kept.all * CORE_SHARE);
  return (verdicts.core =
    (kept.all === 0 ? boxes[0] : around.findLast(({ roles }) => roles & LANDMARK)) ??
    boxes.findLast((box) => box.roles & Role.main && kept.within(box) >= kept.all * MAIN_SHARE) ??
    around.findLast((box) => title < 0 || holds(box, title))!);
}

const isBoilerplate = ({ context }: Block, core: Box): boolean => (context & ~core.context & BOILERPLATE) !== 0;

/** A restaurant's "menu" or a policy's "consent" has a heading over text, with nothing to click. */
const isSection = (box: Box, { keep }: Verdicts, page: PageStatistics): boolean =>
  !(box.roles & BOILERPLATE & ~Role.namedBoilerplate) &&
  box.start > page.title &&
  (page.layout.blocks[box.start]!.context & Role.heading) !== 0 &&
  (page.texts.within(box) > page.headings.within(box) || keep[box.end] === 1) &&
  page.linkSize.within(box) + page.controls.within(box) === 0;

/** Drops what the page itself marks as standing around its content, unless most of the prose is there. */
export function barOutsideLandmarks(verdicts: Verdicts, page: PageStatistics): void {
  const { blocks } = page.layout;
  if (!blocks.some(({ size, media, context }) => context & LANDMARK && size + media > 0)) return;
  const inside = Totals.of(blocks, ({ context, size }) => (context & LANDMARK ? size : 0));
  const parts = verdicts.outermost(
    (box) => box.roles & (Role.navigation | SECTION_PARTS) && inside.within(box) === 0 && !holds(box, page.title),
  );
  const prose = parts.reduce((sum, box) => sum + page.prose.within(box), 0);
  if (prose <= inside.all) for (const box of parts) verdicts.bar(box);
}

/** Drops the parts inside the core that both markup and model call boilerplate. */
export function barInnerBoilerplate(verdicts: Verdicts, page: PageStatistics): void {
  const { blocks, boxes } = page.layout;
  const core = coreOf(verdicts, page);
  const kept = verdicts.keptSize();
  // Code blocks and the labels of tabs are content, whatever is wrapped around them.
  const vital = Totals.of(blocks, ({ box, context, links, anchorLinks }) =>
    boxes[box]!.roles & Role.code || (context & Role.label && !(context & Role.panel) && links === anchorLinks) ? 1 : 0,
  );
  const isIndex = (box: Box): boolean =>
    (core.context & LANDMARK) !== 0 &&
    box.start > page.title &&
    page.texts.within(box) >= MIN_INDEX_ENTRIES &&
    page.size.within(core) - page.size.within(box) < Math.min(page.size.within(box), MAX_INTRODUCTION_SIZE);
  // A table of contents that leads to no other page only repeats the headings.
  const outwardLinks = Totals.of(blocks, ({ links, anchorLinks }) => links - anchorLinks);
  const isOutline = (box: Box): boolean =>
    (box.roles & (Role.namedContents | Role.heading | Role.paragraph)) === Role.namedContents &&
    outwardLinks.within(box) === 0 &&
    page.size.within(box) - page.linkSize.within(box) <= MAX_CAPTION_SIZE;

  const parts = verdicts.outermost((box) => {
    if (!(box.roles & (BOILERPLATE | Role.namedContents)) || box.depth <= core.depth) return false;
    const isEnclosed = box.context & (LANDMARK | Role.quote | Role.figure) || boxes[box.parent]!.tag === 'section';
    const roles = isEnclosed ? box.roles & ~SECTION_PARTS : box.roles;
    if (!(roles & BOILERPLATE || isOutline(box)) || box.context & Role.label) return false;
    if (vital.within(box) > 0 || holds(box, page.title)) return false;
    if (box.roles & Role.namedBoilerplate && isSection(box, verdicts, page)) return false;
    if (roles & Role.navigation && isIndex(box)) return false;
    const least =
      box.end === blocks.length && page.linkSize.within(box) > 0 ? LEAST_SCORE.atEdge : LEAST_SCORE.boilerplate;
    // On a page of a few words, even the footer may outweigh the content.
    if (roles & Role.footer && page.title >= 0 && verdicts.scoreOf(box) < LEAST_SCORE.boilerplate) return true;
    return kept.within(box) <= kept.all / 2 && (isOutline(box) || verdicts.scoreOf(box) < least);
  });
  for (const box of parts) verdicts.bar(box);
}

export function keepMarkedCore(verdicts: Verdicts, page: PageStatistics): void {
  const core = coreOf(verdicts, page);
  if (core.context & LANDMARK) verdicts.setAll(core, true);
}

/** A core that is no landmark may be the whole page, with unmarked banners among its first and last children. */
export function keepUnmarkedCore(verdicts: Verdicts, page: PageStatistics): void {
  const core = coreOf(verdicts, page);
  if (core.context & LANDMARK) return;
  const children = verdicts.outermost(({ depth, start }) => depth === core.depth + 1 && holds(core, start));
  const isContent = (box: Box): boolean =>
    holds(box, page.title) ||
    isSection(box, verdicts, page) ||
    verdicts.scoreOf(box) >= (box.end <= page.title ? LEAST_SCORE.unmarked : LEAST_SCORE.end);
  const first = children.findIndex(isContent);
  const last = children.findLastIndex(isContent);
  const start = first > 0 ? children[first - 1]!.end : core.start;
  verdicts.setAll({ start, end: first < 0 ? core.end : (children[last + 1]?.start ?? core.end) }, true);
  // A title may stand in a box of its own, just above.
  const above = start > 0 && page.layout.blocks[start - 1]!;
  if (above && above.context & Role.namedTitle && !isBoilerplate(above, core)) verdicts.set(start - 1, true);
}

/** Beside such a core may stand a headline, or a thread's first post. */
export function keepLikelyText(verdicts: Verdicts, page: PageStatistics): void {
  const core = coreOf(verdicts, page);
  if (core.context & LANDMARK) return;
  page.layout.blocks.forEach((block, at) => {
    if (verdicts.scores[at]! > LEAST_SCORE.unmarked && !isBoilerplate(block, core)) verdicts.set(at, true);
  });
}

/** Where markup gives no hint of boilerplate, the model has little to go on, and all stays. */
export function keepUnnamed(verdicts: Verdicts, page: PageStatistics): void {
  const { blocks, boxes } = page.layout;
  const core = coreOf(verdicts, page);
  if (!isSmall(page, verdicts) && (core.context & LANDMARK || !isBare(page, verdicts))) return;
  const named = new Uint8Array(boxes.length);
  for (let at = 1; at < boxes.length; at++) {
    const { parent, tokens, roles, start, end } = boxes[at]!;
    const isAroundCore = start <= core.start && end >= core.end;
    named[at] = named[parent]! | +(!isAroundCore && (tokens.length > 1 || (roles & BOILERPLATE) !== 0));
  }
  for (let at = 0; at < blocks.length; at++) if (!named[blocks[at]!.box]) verdicts.set(at, true);
}

/** Where nothing else stands under the title, the navigation there is the page's content: an index. */
export function keepLoneIndex(verdicts: Verdicts, page: PageStatistics): void {
  const { title, size, layout } = page;
  if (title < 0 || coreOf(verdicts, page).context & LANDMARK) return;
  if (verdicts.keptSize().all > size.between(title, title + 1)) return;
  const roles = (BOILERPLATE | Role.hidden) & ~Role.namedBoilerplate;
  for (let at = title + 1; at < layout.blocks.length; at++)
    if ((layout.blocks[at]!.context & roles) === Role.navigation) verdicts.restore(at);
}

/** Outside the core, a dropped part that the markup calls boilerplate leaves no doubt. */
export function barOuterBoilerplate(verdicts: Verdicts, page: PageStatistics): void {
  const core = coreOf(verdicts, page);
  page.layout.blocks.forEach((block, at) => {
    if (!verdicts.keep[at] && at !== page.title && !holds(core, at) && isBoilerplate(block, core))
      verdicts.bar({ start: at, end: at + 1 });
  });
}
