import type { Element } from 'domhandler';
import { holds, type Box } from '../../extract/box.js';
import { Role } from '../../extract/roles.js';
import { imageSourceOf } from '../../html/embeds.js';
import { oneLine } from '../../text/spaces.js';
import { likeness, wordSetOf } from './name.js';
import { namesOf, type Sheet } from './sheet.js';

const DETAILS_NAME =
  /descri|specific|(?<![a-z])specs?(?![a-z])|product[-_]*(?:attributes|features)|feature[-_]*bullets|characteristic/i;
const SHOP_NAME =
  /related|recommend|upsell|cross-?sell|similar|cookie|consent|newsletter|shipping|deliver|mini-?cart|wishlist|breadcrumb/i;
const ELSEWHERE_NAME = /review|footer|promo/i;
const GALLERY_NAME =
  /gallery|carousel|slide|swiper|slick|thumb|zoom|(?:product|main)[-_]*(?:im(?:a?ge?)|media|photo|picture)/i;
const AROUND = Role.navigation | Role.footer | Role.aside | Role.namedComments;
const MAX_DETAIL_BLOCKS = 150;
const MAX_LEAD_BLOCKS = 20;
const ELSEWHERE_LEVELS = 20;
const MIN_QUOTED_SIZE = 6;
const MIN_ROWS = 2;
const MAX_PICTURES = 3;
const MIN_PICTURE_WIDTH = 150;

/** The blocks in boxes that are about the shop and its other wares. */
export function findShopTalk(sheet: Sheet, name: number, price: number): number[] {
  const { elements } = sheet.layout;
  const isShops = (box: Box, index: number): boolean =>
    !holds(box, name) && !holds(box, price) && SHOP_NAME.test(namesOf(elements[index]!));
  return sheet.selection.verdicts.outermost(isShops).flatMap((box) => sheet.shownIn(box));
}

/** The description and specifications: what the markup calls so, what the structured data quotes, and tables. */
export function findDetails(sheet: Sheet, name: number, description = ''): number[] {
  const { boxes, elements } = sheet.layout;
  const isText = (at: number): boolean => {
    const { size, linkSize, controlSize, context } = sheet.blocks[at]!;
    return !(context & AROUND) && linkSize + controlSize < size / 2;
  };
  const isElsewhere = (at: number): boolean =>
    sheet.nearBoxes(at, name, ELSEWHERE_LEVELS).some(({ element }) => ELSEWHERE_NAME.test(namesOf(element)));
  const isDetails = ({ start, end, tag }: Box, index: number): boolean =>
    start > name - MAX_LEAD_BLOCKS &&
    !(start <= name && name < end) &&
    end - start <= MAX_DETAIL_BLOCKS &&
    (((tag === 'table' || tag === 'dl') && start > name && end - start >= 2 * MIN_ROWS) ||
      DETAILS_NAME.test(namesOf(elements[index]!)));
  const named = boxes.filter(isDetails).flatMap((box) => sheet.shownIn(box));
  const said = oneLine(description.replace(/<[^<>]*>/g, ' '));
  const quoted = sheet
    .shownIn(boxes[0]!)
    .filter((at) => sheet.blocks[at]!.size >= MIN_QUOTED_SIZE && said.includes(oneLine(sheet.blocks[at]!.text)));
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
