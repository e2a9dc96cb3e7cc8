import { BoxTrait, Trait } from './imprint.js';
import { isLink, isWithin, type PilotPage } from './pilot-page.js';
import { Counts, MIN_PAGES, type Recurrence } from './recurrence.js';

/** The share of a place's text that has to differ from page to page. */
const DIFFERING = 0.7;
const MAX_TEASER_LINK_SHARE = 0.1;
/** Shorter blocks that the model never keeps are labels, dates and counters. */
const MIN_PROSE_SIZE = 8;

/**
 * The places where pages differ and that the model has doubted. Either it kept most of their text elsewhere, or they
 * hold prose inside the container on most pages, with no sign of being a teaser or a comment.
 */
export function contentPlacesOf(pilot: readonly PilotPage[], recurrence: Recurrence): number[] {
  const [sizes, own, kept, plain, pages] = [new Counts(), new Counts(), new Counts(), new Counts(), new Counts()];
  const doubted = new Set<number>();
  for (const page of pilot) {
    const isPlain = plainProseIn(page);
    page.blocks.forEach((block, at) => {
      const { place, size, traits } = block;
      sizes.add(place, size);
      if (page.likenesses[at] !== 'own' || isLink(block)) return;
      own.add(place, size);
      if (traits & Trait.kept) kept.add(place, size);
      if (traits & Trait.doubted) doubted.add(place);
      if (isPlain[at]) plain.add(place, size);
    });
    for (const place of new Set(page.blocks.map(({ place }) => place))) pages.add(place);
  }
  return [...sizes.keys()].filter((place) => {
    const size = own.of(place);
    if (pages.of(place) < MIN_PAGES || size === 0 || size < sizes.of(place) * DIFFERING) return false;
    if (kept.of(place) * 2 >= size) return recurrence.usualPlaces.has(place) || doubted.has(place);
    return recurrence.usualPlaces.has(place) && plain.of(place) >= size * DIFFERING;
  });
}

function plainProseIn(page: PilotPage): boolean[] {
  const { boxes, blocks, container } = page;
  const sizes = page.totalsOf(({ size }) => size);
  const linkSizes = page.totalsOf(({ linkSize }) => linkSize);
  const isPlain = blocks.map(({ size }, at) => size >= MIN_PROSE_SIZE && at >= container.start && at < container.end);
  for (const box of boxes) {
    if (!isWithin(box, container) || isWithin(container, box)) continue;
    const isTeaser = box.end - box.start > 1 && linkSizes.within(box) > sizes.within(box) * MAX_TEASER_LINK_SHARE;
    if (isTeaser || box.traits & BoxTrait.boilerplate) isPlain.fill(false, box.start, box.end);
  }
  return isPlain;
}
