import type { Totals } from '../extract/totals.js';
import {
  blockPrintOf,
  BoxTrait,
  endPrintsOf,
  isLink,
  keptSizesOf,
  shortDigestOf,
  Trait,
  type BlockPrint,
  type BoxPrint,
  type Imprint,
} from './imprint.js';
import { FEW_WORDS } from './own-boxes.js';
import type { TemplateProfile } from '../../template.js';

/** The share of a box that has to be known where its place does not vouch for it. */
const KNOWN = 0.8;
const MIN_INDEX_SIZE = 40;

/** What a profile does to one page, by the numbers of its blocks. */
export interface Effect {
  readonly drops: readonly number[];
  readonly keeps: readonly number[];
  /** Those of the drops that have figures, and a wording that varies from page to page. */
  readonly filledIn: readonly number[];
  /** The H1 that names the site, on a page that has no other. */
  readonly siteName?: number;
}

const NO_EFFECT: Effect = { drops: [], keeps: [], filledIn: [] };

/** Two profiles give the same page when this is the same, so it tells without converting which pages to redo. */
export function digestOfEffect({ drops, keeps, filledIn, siteName }: Effect): string {
  if (drops.length + keeps.length === 0 && siteName === undefined) return '';
  return shortDigestOf(JSON.stringify([drops, keeps, siteName, ...filledIn]));
}

export function effectOf(imprint: Imprint, profile: TemplateProfile): Effect {
  const { blocks, shape } = imprint;
  if (shape === 0 || profile.id === '') return NO_EFFECT;
  const isOwn = ownBlocksIn(imprint, profile);
  const h1s: number[] = [];
  for (let at = 0; at < blocks.length; at++) if (blocks[at]!.traits & Trait.h1 && blocks[at]!.size > 0) h1s.push(at);
  const names = h1s.filter((at) => profile.siteNames.includes(blocks[at]!.text));
  for (const at of names) isOwn[at] = 1;

  const [contentPlaces, solePlaces] = [new Set(profile.contentPlaces), new Set(profile.solePlaces)];
  const isContent = ({ place, traits }: BlockPrint): boolean =>
    (traits & (solePlaces.has(place) ? Trait.doubted | Trait.barred : contentPlaces.has(place) ? Trait.doubted : 0)) >
    0;
  const [drops, keeps]: [number[], number[]] = [[], []];
  let left = 0;
  blocks.forEach((block, at) => {
    if (block.traits & Trait.kept) {
      if (isOwn[at]) drops.push(at);
      else left += block.size;
    } else if (!isOwn[at] && isContent(block)) {
      if (block.size === 0 || isLink(block) || block.traits & Trait.control) return;
      keeps.push(at);
      left += block.size;
    }
  });
  // A page that is all template may be the site's index. If it is empty instead, its title is enough.
  const isEmpty =
    drops.some((at) => names.includes(at)) && drops.reduce((sum, at) => sum + blocks[at]!.size, 0) < MIN_INDEX_SIZE;
  if (left === 0 && !isEmpty) return NO_EFFECT;
  const hasTitle = h1s.some((at) => !isOwn[at] && blocks[at]!.traits & Trait.kept);
  const filledIn = drops.filter((at) => {
    const block = blocks[at]!;
    if ((block.traits & (Trait.figures | Trait.copyright | Trait.echo)) !== Trait.figures) return false;
    const isKnown = (print: number): boolean => profile.ownBlocks.includes(print);
    return !isKnown(blockPrintOf(block)) && endPrintsOf(block).some(isKnown);
  });
  return { drops, keeps, filledIn, siteName: hasTitle ? undefined : names[0] };
}

/** A page may fill the place of the site's usual link with news of its own, such as a recall. */
function isLinkInContent(box: BoxPrint, { boxes, blocks }: Imprint): boolean {
  const { links, traits } = blocks[box.start]!;
  if (box.end - box.start > 1 || links !== 1 || traits & Trait.signpost) return false;
  let holder: BoxPrint | undefined = box;
  while (holder && !(holder.traits & (BoxTrait.landmark | BoxTrait.boilerplate))) holder = boxes[holder.parent];
  return !!holder && (holder.traits & BoxTrait.landmark) > 0;
}

function ownBlocksIn(imprint: Imprint, profile: TemplateProfile): Uint8Array {
  const { boxes, blocks } = imprint;
  const isOwn = new Uint8Array(blocks.length);
  const [ownPlaces, mixedPlaces] = [new Set(profile.ownPlaces), new Set(profile.mixedPlaces)];
  const ownBlocks = new Set(profile.ownBlocks);
  const isKnown = (block: BlockPrint, ends: 'some' | 'every'): boolean =>
    ownBlocks.has(blockPrintOf(block)) || (block.head !== 0 && endPrintsOf(block)[ends]((end) => ownBlocks.has(end)));
  let keptSizes: Totals | undefined;
  let taken = 0;
  for (const box of boxes) {
    const isVouchedFor = ownPlaces.has(box.place);
    if (box.start < taken || !(isVouchedFor || mixedPlaces.has(box.place))) continue;
    let [size, known, ownWords] = [0, 0, 0];
    for (const block of blocks.slice(box.start, box.end)) {
      size += block.size;
      const isEcho = block.traits & Trait.echo && (isVouchedFor || box.end - box.start > 1);
      if (isEcho || isKnown(block, isVouchedFor || block.linkSize > 0 ? 'some' : 'every')) known += block.size;
      else
        ownWords += block.traits & (Trait.protected | Trait.h1 | Trait.money) ? Infinity : block.size - block.linkSize;
    }
    if (size === 0 || ownWords > Math.min(size * FEW_WORDS.share, FEW_WORDS.size)) continue;
    if (known === 0 && isLinkInContent(box, imprint)) continue;
    keptSizes ??= keptSizesOf(blocks);
    const isBulk = keptSizes.within(box) * 2 > keptSizes.within(boxes[0]!);
    if (known < size * (!isVouchedFor ? KNOWN : isBulk ? FEW_WORDS.share : 0)) continue;
    isOwn.fill(1, box.start, (taken = box.end));
  }
  return isOwn;
}
