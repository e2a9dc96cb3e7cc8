import type { Range } from '../extract/totals.js';
import { BoxTrait, isLink, liesIn, Trait } from './imprint.js';
import type { PilotPage } from './pilot-page.js';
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
    const isPlain = proseIn(page, page.container, BoxTrait.boilerplate);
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

/** The places that hold all the prose in which most pages differ, where the pages have kept next to none of their own. */
export function solePlacesOf(pilot: readonly PilotPage[], recurrence: Recurrence): number[] {
  const [pages, votes] = [new Counts(), new Counts()];
  for (const page of pilot) {
    const isProse = proseIn(page, page.boxes[0]!, 0);
    const lost = new Counts();
    let kept = 0;
    page.blocks.forEach(({ place, size, traits }, at) => {
      if (page.likenesses[at] === 'same' || at === page.title) return;
      if (traits & Trait.kept) kept += size;
      else if (traits & (Trait.doubted | Trait.barred) && isProse[at] && page.likenesses[at] === 'own')
        lost.add(place, size);
    });
    for (const place of new Set(page.blocks.map(({ place }) => place))) pages.add(place);
    for (const [place, size] of lost) if (kept < MIN_PROSE_SIZE * 2 && size > kept) votes.add(place);
  }
  return [...votes.keys()].filter(
    (place) => recurrence.usualPlaces.has(place) && votes.of(place) >= pages.of(place) * DIFFERING,
  );
}

/** Marks the prose in `within` that stands in no teaser, and in no box with one of these traits. */
function proseIn(page: PilotPage, within: Range, barring: number): boolean[] {
  const sizes = page.totalsOf(({ size }) => size);
  const linkSizes = page.totalsOf(({ linkSize }) => linkSize);
  const isProse = page.blocks.map(
    (block, at) => block.size >= MIN_PROSE_SIZE && !isLink(block) && at >= within.start && at < within.end,
  );
  for (const box of page.boxes) {
    if (liesIn(page.container, box)) continue;
    const isTeaser = box.end - box.start > 1 && linkSizes.within(box) > sizes.within(box) * MAX_TEASER_LINK_SHARE;
    if (isTeaser || box.traits & barring) isProse.fill(false, box.start, box.end);
  }
  return isProse;
}
