import { Role } from '../../extract/roles.js';
import { wordsOf } from '../../text/words.js';
import type { Sheet } from './sheet.js';

const MAX_NAME_WORDS = 70;
const MIN_SCORE = 0.75;
const BONUS = { h1: 0.6, heading: 0.25, link: -0.35, boilerplate: -0.3 };

export const wordSetOf = (text = ''): Set<string> => new Set(wordsOf(text.toLowerCase()));

/** From 0 to 1. A title adds the shop's name and slogans, so it weighs more that the name's words are in the title. */
export function likeness(name: ReadonlySet<string>, title: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of name) if (title.has(word)) shared++;
  return shared && (2 * shared) / name.size / 3 + shared / title.size / 3 - (shared === 1 && title.size > 3 ? 0.3 : 0);
}

/** The block that names the product: the one most like the page's titles, and a heading if possible. */
export function findName(sheet: Sheet, titles: readonly (string | undefined)[]): number | undefined {
  const wanted = titles.filter(Boolean).map(wordSetOf);
  let best: { at?: number; score: number } = { score: MIN_SCORE };
  sheet.blocks.forEach(({ text, words, box, context, linkSize, size }, at) => {
    const isLink = linkSize > size / 2;
    if (words === 0 || words > MAX_NAME_WORDS || !sheet.isShown(at) || (isLink && !(context & Role.heading))) return;
    const { tag, parent } = sheet.layout.boxes[box]!;
    const isH1 = tag === 'h1' || sheet.layout.boxes[Math.max(parent, 0)]!.tag === 'h1';
    const heading = isH1 ? BONUS.h1 : context & Role.heading ? BONUS.heading : 0;
    const link = isLink ? BONUS.link : 0;
    const place = context & (Role.navigation | Role.footer | Role.item) ? BONUS.boilerplate : 0;
    // Once a heading fits, no plain line can do better, and its words need no reading.
    if (1 + heading + link + place <= best.score) return;
    const own = wordSetOf(text);
    const score = wanted.reduce((most, title) => Math.max(most, likeness(own, title)), 0) + heading + link + place;
    if (score > best.score) best = { at, score };
  });
  return best.at;
}
