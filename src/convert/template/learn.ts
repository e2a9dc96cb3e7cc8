import { contentPlacesOf, solePlacesOf } from './content-places.js';
import { blockPrintOf, endPrintsOf, shortDigestOf, type Imprint } from './imprint.js';
import { ownBoxesOf } from './own-boxes.js';
import { PilotPage } from './pilot-page.js';
import { NO_TEMPLATE, type TemplateProfile } from '../../template.js';
import { Counts, MIN_PAGES, Recurrence } from './recurrence.js';

/** The share of its boxes that have to be the site's own for a place to be, and of its occurrences for a block. */
const AGREEMENT = { place: 0.9, block: 0.7 };

export interface Lesson {
  readonly profile: TemplateProfile;
  /** For each page of the pilot, the fingerprints of the blocks that it has in common with most. */
  readonly common: readonly (readonly number[])[];
}

/** Learns a site's template from the imprints of a pilot, in whatever order. */
export function learnTemplate(pilot: readonly Imprint[]): Lesson {
  if (pilot.length < MIN_PAGES) return { profile: NO_TEMPLATE, common: [] };
  const recurrence = new Recurrence(pilot);
  const pages = pilot.map((imprint) => new PilotPage(imprint, recurrence));
  const places = { all: new Counts(), own: new Counts(), pages: new Counts() };
  const prints = { all: new Counts(), own: new Counts() };
  const common = pages.map((page) => {
    const ownBoxes = ownBoxesOf(page);
    const isOwn = new Uint8Array(page.blocks.length);
    for (const { start, end } of ownBoxes) isOwn.fill(1, start, end);
    for (const place of new Set(ownBoxes.map(({ place }) => place))) places.pages.add(place);
    for (const { place, start, end } of page.boxes) {
      places.all.add(place);
      if (isOwn[start] && !isOwn.subarray(start, end).includes(0)) places.own.add(place);
    }
    return page.blocks.flatMap((block, at) => {
      const likeness = page.likenesses[at];
      if (block.size === 0 || (likeness !== 'same' && likeness !== 'similar')) return [];
      for (const print of likeness === 'same' ? [blockPrintOf(block)] : endPrintsOf(block)) {
        prints.all.add(print);
        if (isOwn[at] && recurrence.recurs(print)) prints.own.add(print);
      }
      return likeness === 'same' ? blockPrintOf(block) : isOwn[at] ? endPrintsOf(block) : [];
    });
  });
  const sorted = (numbers: Iterable<number>): number[] => [...numbers].sort((a, b) => a - b);
  const found = sorted(places.pages.keys()).filter((place) => places.own.of(place) >= MIN_PAGES);
  const isPure = (place: number): boolean => places.own.of(place) >= places.all.of(place) * AGREEMENT.place;
  const learned = {
    ownPlaces: found.filter(isPure),
    mixedPlaces: found.filter((place) => !isPure(place)),
    ownBlocks: sorted(prints.own.keys()).filter(
      (print) => prints.own.of(print) >= prints.all.of(print) * AGREEMENT.block,
    ),
    contentPlaces: sorted(contentPlacesOf(pages, recurrence)),
    solePlaces: sorted(solePlacesOf(pages, recurrence)),
    siteNames: sorted(recurrence.siteNames),
  };
  return {
    profile: { id: shortDigestOf(JSON.stringify(learned)), ...learned },
    common: common.map((page) => page.filter((print) => recurrence.recurs(print))),
  };
}
