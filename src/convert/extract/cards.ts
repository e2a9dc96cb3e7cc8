import type { Box } from './box.js';
import type { PageStatistics } from './page-statistics.js';
import { Role } from './roles.js';

/** A title, a description and a few links. */
const MAX_CARD_TEXTS = 8;

/** A link with a heading or a description. */
export function isCard(box: Box, page: PageStatistics): boolean {
  const texts = page.texts.within(box);
  if (texts > MAX_CARD_TEXTS || page.linkSize.within(box) === 0 || box.roles & Role.heading) return false;
  return texts > 1 || page.headings.within(box) > 0;
}

/** Marks the boxes that hold several cards, and nothing else but a heading. */
export function findGrids(page: PageStatistics): Uint8Array {
  const { boxes } = page.layout;
  const cards = new Float32Array(boxes.length);
  for (let at = 1; at < boxes.length; at++) {
    const box = boxes[at]!;
    if (page.texts.within(box) > 0 && !(box.roles & Role.heading))
      cards[box.parent]! += isCard(box, page) ? 1 : -Infinity;
  }
  const grids = new Uint8Array(boxes.length);
  for (let at = 0; at < boxes.length; at++) grids[at] = +(cards[at]! > 1);
  return grids;
}
