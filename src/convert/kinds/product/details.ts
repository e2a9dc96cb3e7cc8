import type { Element } from 'domhandler';
import type { Block } from '../../extract/block.js';
import { holds, NO_HEADING, type Box } from '../../extract/box.js';
import { Role } from '../../extract/roles.js';
import { imageSourceOf } from '../../html/embeds.js';
import { oneLine } from '../../text/spaces.js';
import { likeness, wordSetOf } from './name.js';
import { markupNamesOf, type Sheet } from './sheet.js';

const DETAILS_NAME =
  /descri|specific|(?<![a-z])specs?(?![a-z])|product[-_]*(?:attributes|features)|feature[-_]*bullets|characteristic/i;
const SHOP_NAME =
  /related|recommend|upsell|cross-?sell|similar|cookie|consent|newsletter|shipping|deliver|mini-?cart|wishlist|breadcrumb/i;
const REVIEWS_NAME = /(?<!p)review|testimonial/i;
const NO_DETAILS_NAME = /(?<!p)review|footer|promo/i;
const GALLERY_NAME =
  /gallery|carousel|slide|swiper|slick|thumb|zoom|(?:product|main)[-_]*(?:im(?:a?ge?)|media|photo|picture)/i;
const AROUND = Role.navigation | Role.footer | Role.aside | Role.namedComments;
const MAX_DETAIL_BLOCKS = 150;
const MAX_LEAD_BLOCKS = 20;
const ELSEWHERE_LEVELS = 20;
const MIN_QUOTED_SIZE = 6;
const MIN_ROWS = 2;
const LEAST_SCORE = { link: 0.4, words: 0.25, heading: 0.6 };
const MAX_PICTURES = 3;
const MIN_PICTURE_WIDTH = 150;

/** The blocks in boxes that are about the shop and its other wares. */
export function findShopTalk(sheet: Sheet, name: number, price: number): number[] {
  const { elements } = sheet.layout;
  const isShops = (box: Box, index: number): boolean =>
    !holds(box, name) && !holds(box, price) && SHOP_NAME.test(markupNamesOf(elements[index]!));
  return sheet.selection.verdicts.outermost(isShops).flatMap((box) => sheet.shownIn(box));
}

/** The blocks of what buyers wrote. A box that also holds one of `own` only has them among other things. */
export function findReviews(sheet: Sheet, own: readonly number[]): number[] {
  const { elements } = sheet.layout;
  const isReviews = (box: Box, index: number): boolean => {
    const names = markupNamesOf(elements[index]!);
    return REVIEWS_NAME.test(names) && !DETAILS_NAME.test(names) && !own.some((at) => holds(box, at));
  };
  return sheet.selection.verdicts.outermost(isReviews).flatMap((box) => sheet.shownIn(box));
}

/** The blocks that stay only because the model was unsure of the page, and that are links or a few loose words. */
export function findScraps(sheet: Sheet): number[] {
  const { keep, scores, kind } = sheet.selection.verdicts;
  if (kind === 'manual') return [];
  return sheet.blocks.flatMap(({ size, linkSize, controlSize, context }, at) => {
    if (!keep[at] || size === 0 || context & (Role.heading | Role.table | Role.definitions | Role.label)) return [];
    const least =
      linkSize + controlSize > size / 2
        ? LEAST_SCORE.link
        : size < MIN_QUOTED_SIZE && !(context & Role.item)
          ? LEAST_SCORE.words
          : 0;
    return scores[at]! < least ? at : [];
  });
}

/** The headings that have nothing left under them. */
export function findBareHeadings(sheet: Sheet, stays: (at: number) => boolean): number[] {
  const bare: number[] = [];
  // The heading level of what follows.
  let next = 0;
  for (let at = sheet.blocks.length - 1; at >= 0; at--) {
    if (!stays(at)) continue;
    const level = sheet.layout.boxes[sheet.blocks[at]!.box]!.headingLevel;
    if (level !== NO_HEADING && next <= level && sheet.selection.verdicts.scores[at]! < LEAST_SCORE.heading)
      bare.push(at);
    else next = level;
  }
  return bare;
}

const isQuoted = ({ size, text }: Block, description: string): boolean =>
  size >= MIN_QUOTED_SIZE && description.includes(oneLine(text));

/** The lines of the stated description, where the page has most of it only in a drawer or a dialog. */
export function findFoldedDescription(sheet: Sheet, description: string): number[] {
  if (!description) return [];
  const quoted = sheet.blocks.flatMap((block, at) => (isQuoted(block, description) ? at : []));
  const seen = new Set(quoted.filter((at) => sheet.isShown(at)).map((at) => sheet.blocks[at]!.hash));
  const folded = quoted.filter((at) => !seen.has(sheet.blocks[at]!.hash) && seen.add(sheet.blocks[at]!.hash));
  const length = folded.reduce((sum, at) => sum + sheet.blocks[at]!.text.length, 0);
  return length > description.length / 2 ? folded : [];
}

/** The description and specifications: what the markup calls so, what the structured data quotes, and tables. */
export function findDetails(sheet: Sheet, name: number, description: string): number[] {
  const { boxes, elements } = sheet.layout;
  const isText = (at: number): boolean => {
    const { size, linkSize, controlSize, context } = sheet.blocks[at]!;
    return !(context & AROUND) && linkSize + controlSize < size / 2;
  };
  const isElsewhere = (at: number): boolean =>
    sheet.nearBoxes(at, name, ELSEWHERE_LEVELS).some(({ element }) => NO_DETAILS_NAME.test(markupNamesOf(element)));
  const isDetails = ({ start, end, tag }: Box, index: number): boolean =>
    start > name - MAX_LEAD_BLOCKS &&
    (name < start || name >= end) &&
    end - start <= MAX_DETAIL_BLOCKS &&
    (((tag === 'table' || tag === 'dl') && start > name && end - start >= 2 * MIN_ROWS) ||
      DETAILS_NAME.test(markupNamesOf(elements[index]!)));
  const named = boxes.filter(isDetails).flatMap((box) => sheet.shownIn(box));
  const quoted = sheet.shownIn(boxes[0]!).filter((at) => isQuoted(sheet.blocks[at]!, description));
  const seen = new Set<number>();
  return [...new Set([...named, ...quoted])].filter((at) => {
    // A page often holds its description twice, for wide and narrow screens.
    const { hash, size } = sheet.blocks[at]!;
    if (!isText(at) || isElsewhere(at) || (size >= MIN_QUOTED_SIZE && seen.has(hash))) return false;
    return seen.add(hash);
  });
}

/** The same picture in another size has the same file name, but for the size. */
const stemOf = (src: string): string =>
  src.replace(/[?#].*/, '').replace(/[-_]\d+x\d*|\.\w+$|\/(?:\d+x\d+|thumb\w*|small|large)(?=\/)/g, '');

/** The blocks of the gallery around the name, and a few of its pictures. */
export function findPictures(
  sheet: Sheet,
  blocks: readonly number[],
  name: number,
): { gallery: number[]; pictures: Element[] } {
  const words = wordSetOf(sheet.blocks[name]!.text);
  const pictures = new Map<string, { image: Element; rank: number }>();
  const gallery = blocks.filter((at) => {
    const { media, size, context } = sheet.blocks[at]!;
    if (!media || size > 0 || context & (Role.navigation | Role.footer)) return false;
    const images = sheet.elementsIn(at).filter((element) => element.name === 'img');
    const isNamed = (image: Element): boolean => likeness(words, wordSetOf(image.attribs.alt)) > 0.6;
    const isInGallery = GALLERY_NAME.test(sheet.namesAt(at, name, 4));
    if (!images.some(isNamed) && !isInGallery && !sheet.selection.verdicts.keep[at]) return false;
    for (const image of images) {
      const src = imageSourceOf(image);
      if (
        !src ||
        /^data:|\.(?:svg|gif)\b|icon|logo|badge/i.test(src) ||
        parseInt(image.attribs.width ?? '') < MIN_PICTURE_WIDTH
      )
        continue;
      const rank = (/thumb/i.test(sheet.namesAt(at, name, 2)) ? 2 : 0) + (isNamed(image) ? 0 : isInGallery ? 1 : 4);
      if (rank < (pictures.get(stemOf(src))?.rank ?? Infinity)) pictures.set(stemOf(src), { image, rank });
    }
    return true;
  });
  const best = Math.min(...new Set([...pictures.values()].map(({ rank }) => rank)));
  const chosen = [...pictures.values()].filter(({ rank }) => rank === best).slice(0, MAX_PICTURES);
  return { gallery, pictures: chosen.map(({ image }) => image) };
}
