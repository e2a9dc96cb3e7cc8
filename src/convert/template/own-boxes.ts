import { BoxTrait, Trait, type BoxPrint } from './imprint.js';
import { isLink, isWithin, type PilotPage } from './pilot-page.js';

/** How much of a box may be the page's own words, links apart, if it is the site's. */
export const FEW_WORDS = { share: 0.25, size: 12 };
const MOSTLY = 0.75;
const MENU = { linkShare: 0.6, minLinks: 3 };
/** As in a pager or a trail. */
const MAX_VARYING_LINKS = 4;
/** On a page with less prose than this, links may be the content. */
const MIN_PROSE = 30;

/**
 * The outermost boxes of a page that are the site's own. Outside the container it is enough that a box recurs. Inside,
 * a warning, a heading or a line of code may recur too, so a box must also be a menu or a widget.
 */
export function ownBoxesOf(page: PilotPage): BoxPrint[] {
  const { boxes, blocks, container, text, title } = page;
  const recurs = (likeness: string): boolean => likeness === 'same' || likeness === 'similar';
  const having = (trait: number): ReturnType<PilotPage['totalsOf']> =>
    page.totalsOf(({ traits }) => (traits & trait) > 0);
  const sizes = page.totalsOf(({ size }) => size);
  const recurring = page.totalsOf(({ size }, likeness) => recurs(likeness) && size);
  const ownWords = page.totalsOf(({ size, linkSize }, likeness) => !recurs(likeness) && size - linkSize);
  const ownLinks = page.totalsOf(({ links }, likeness) => !recurs(likeness) && links);
  // A section's menu, or the page's table of contents.
  const waysOut = page.totalsOf(
    (block, likeness) =>
      !recurs(likeness) &&
      isLink(block) &&
      (likeness === 'shared' || (block.traits & Trait.signpost) > 0) &&
      block.size,
  );
  // As in "Package <a>": the link is what the line is there to say.
  const labelled = page.totalsOf((block, likeness) => likeness === 'similar' && block.links === 1 && isLink(block));
  const menuWords = page.totalsOf(
    ({ linkSize, traits }, likeness) => recurs(likeness) && !(traits & (Trait.heading | Trait.code)) && linkSize,
  );
  const links = page.totalsOf(({ links, traits }) => !(traits & Trait.heading) && links);
  const vetoes = page.totalsOf(
    ({ traits }, likeness) => traits & (likeness === 'same' ? Trait.protected : Trait.protected | Trait.money),
  );
  const inProse = page.totalsOf(({ place }) => page.prosePlaces.has(place));
  const [controls, sentences, tabular] = [having(Trait.control), having(Trait.sentence), having(Trait.tabular)];
  const [headings, signposts, colophons] = [
    having(Trait.heading),
    page.totalsOf(({ traits, links }) => (traits & (Trait.signpost | Trait.heading)) === Trait.signpost && links),
    having(Trait.colophon),
  ];
  const hasProse = ownWords.within(container) >= MIN_PROSE;

  const isOwn = (box: BoxPrint): boolean => {
    const [size, known] = [sizes.within(box), recurring.within(box)];
    if (vetoes.within(box) > 0 || ownWords.within(box) > Math.min(size * FEW_WORDS.share, FEW_WORDS.size)) return false;
    const isPager = known > 0 && ownLinks.within(box) > 0 && ownLinks.within(box) <= MAX_VARYING_LINKS;
    if (!isWithin(box, container)) return isPager || (known + (hasProse ? waysOut.within(box) : 0)) * 2 > size;
    if (known < size * MOSTLY || boxes[box.parent]!.traits & BoxTrait.structure) return false;

    const isMenu = menuWords.within(box) >= size * MENU.linkShare;
    const isApart = inProse.within(box) === 0;
    const [isBefore, isAfter] = [box.end <= text.start, box.start >= text.end];
    if (isMenu && links.within(box) >= MENU.minLinks) return isBefore || isAfter || tabular.within(box) === 0;
    if (tabular.within(box) > 0) return false;
    if (isApart && controls.within(box) > 0) return true;
    // A heading's link to itself makes no menu of it.
    if (headings.within(box) > 0 && links.within(box) === signposts.within(box)) return false;
    if (!isBefore && !isAfter) return isMenu && signposts.within(box) > 0;
    if (labelled.within(box) > 0 && links.within(box) === 1) return false;
    if (isMenu || (isApart && links.within(box) > 0)) return true;
    // With no container but the page, a header or a footer is told only by where it stands.
    if (isAfter && container.parent < 0 && (isApart || colophons.within(box) > 0)) return headings.within(box) === 0;
    return isApart && (isBefore ? title >= 0 && sentences.within(box) === 0 : colophons.within(box) > 0);
  };

  const found: BoxPrint[] = [];
  for (const box of boxes) {
    const isTaken = box.start < (found.at(-1)?.end ?? 0);
    const holdsContent = isWithin(container, box) || (title >= box.start && title < box.end);
    if (!isTaken && !holdsContent && sizes.within(box) > 0 && isOwn(box)) found.push(box);
  }

  // A recurring heading goes with its section, if that is all the site's own.
  const starts = new Set(found.map(({ start }) => start));
  const endsSection = (at: number): boolean =>
    at >= container.end || starts.has(at) || (blocks[at]!.traits & Trait.heading) > 0;
  const leads = found.flatMap(({ start, end, parent }, index) => {
    const isHeaded = page.likenesses[start - 1] === 'same' && blocks[start - 1]!.traits & Trait.heading;
    if (!isHeaded || found[index - 1]?.end === start || !endsSection(end)) return [];
    return boxes.find((box) => box.parent === parent && box.start === start - 1 && box.end === start) ?? [];
  });
  return [...found, ...leads];
}
