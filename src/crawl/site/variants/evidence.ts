import { wordsOf } from '../../../convert/text/words.js';
import { namesView } from '../conventions.js';
import {
  isListing,
  isPicture,
  isRecombined,
  passagesNotIn,
  wordCountOf,
  type PageText,
  type Passage,
} from '../passages.js';
import type { Page, Hints, Precedent } from './types.js';

/** A passage on this many pages is part of a template, and says nothing about any of them. */
const TEMPLATE_PAGES = 8;
/** This much new text is worth a page, however much else it repeats. */
export const SUBSTANTIAL_WORDS = 150;
/** Room for "Editing", "Back to" or "Reply to" around a name. */
export const LABEL_WORDS = 12;
export const RELISTED = 'it only lists what other pages have';

/**
 * A page may be mostly the terms that all products share, and still be a page. That shows in a paragraph of its own,
 * together with a link that names it, or a rest that its fellows have too.
 */
export function fillsTemplate(
  { text }: Page,
  novelWords: number,
  { fellows }: Precedent,
  { isTitled }: Hints,
): boolean {
  if (novelWords < LABEL_WORDS * 2 || isListing(text)) return false;
  const isLikeFellow = (fellow: { text: PageText }): boolean =>
    wordCountOf(passagesNotIn(text, fellow.text)) <= novelWords + LABEL_WORDS;
  return isTitled || fellows.filter(isLikeFellow).length >= 2;
}

export function freshAmong(novel: readonly Passage[], { holders }: Precedent): Passage[] {
  return novel.filter((passage) => !isRecombined(passage, (fingerprint) => holders.has(fingerprint)));
}

export function isRelisted({ text }: Page, novel: readonly Passage[], precedent: Precedent): boolean {
  const fresh = freshAmong(novel, precedent);
  return (
    isListing(text) && !fresh.some(isPicture) && wordCountOf(fresh) <= Math.min(LABEL_WORDS * 2, text.wordCount / 4)
  );
}

export function hintOf(
  { isNoindex, isNofollow, isBehindVariant }: Hints,
  added: readonly string[],
): string | undefined {
  if (isNoindex) return 'it is marked noindex, unlike the page itself';
  const name = namesView(added);
  if (name) return `"${name}" is a well-known name for another view of a page`;
  if (isBehindVariant) return 'only other views of the page link to it';
  return isNofollow ? 'links to it are marked nofollow' : undefined;
}

/** Sorts passages into those that are new and those that other pages have, and finds the page that has most of them. */
export function provenanceOf(
  passages: readonly Passage[],
  precedent: Precedent,
  areSiblingsTemplate: boolean,
): { novel: Passage[]; borrowed: number; source?: string; fromSource: number } {
  const novel: Passage[] = [];
  const lent = new Map<string, number>();
  for (const passage of passages) {
    const holders = precedent.holders.get(passage.fingerprint);
    if (!holders) novel.push(passage);
    else if (holders.pages < TEMPLATE_PAGES)
      lent.set(holders.first, (lent.get(holders.first) ?? 0) + passage.words.length);
  }
  const lenders = [...lent]
    .filter(([url]) => !areSiblingsTemplate || !precedent.isSibling(url))
    .sort(([, first], [, second]) => second - first);
  const [source, fromSource = 0] = lenders[0] ?? [];
  return { novel, borrowed: lenders.reduce((sum, [, words]) => sum + words, 0), source, fromSource };
}

export function withoutLabels(passages: readonly Passage[], base: Page): Passage[] {
  const title = titleWordsOf(base);
  const isLabel = ({ words }: Passage): boolean =>
    title.length > 0 && words.length <= title.length + LABEL_WORDS && title.every((word) => words.includes(word));
  return passages.filter((passage) => !isLabel(passage));
}

export function hasTitleOf(page: Page, original: Page): boolean {
  const words = new Set(titleWordsOf(page));
  return titleWordsOf(original).every((word) => words.has(word));
}

export function titleWordsOf({ metadata }: Page): string[] {
  return wordsOf(metadata.title?.toLowerCase() ?? '');
}
