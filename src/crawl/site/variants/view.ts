import { namesView } from '../conventions.js';
import { isListing, isPicture, isRecombined, passagesNotIn, wordCountOf } from '../passages.js';
import { asViewOf, partsOf, valueOf } from '../url-shape.js';
import { isPaged, isSamePlace, addedTo, tokensOf } from './addresses.js';
import { isRevisionOf, revisionOf, isEdition } from './editions.js';
import {
  SUBSTANTIAL_WORDS,
  LABEL_WORDS,
  RELISTED,
  fillsTemplate,
  isRelisted,
  hintOf,
  provenanceOf,
  withoutLabels,
  hasTitleOf,
} from './evidence.js';
import type { Page, Hints, Variant, Precedent } from './types.js';

const MIN_ENTRIES = 3;

/** A page at a known URL with more parameters. It is kept when it is mostly its own. */
export function viewOf(
  probed: Page,
  base: Page,
  probeBase: string,
  precedent: Precedent,
  hints: Hints,
): Variant | undefined {
  if (isRevisionOf(probed, base, hints)) return revisionOf(base);
  if (isOpeningRouteOf(probed, base, precedent)) return undefined;
  const page = { ...probed, url: asViewOf(base.url, probed.url) };
  const added = addedTo(base.url, page.url);
  const isSameTitle = hasTitleOf(page, base);
  const isEntry = isEntryOf(probed, base);
  // What the same view of other pages has too is the view's own boilerplate.
  const fellows = precedent.fellows.flatMap((fellow) => (fellow.base === probeBase ? [] : fellow.text));
  const { novel: unseen, borrowed } = provenanceOf(passagesNotIn(page.text, ...fellows), precedent, true);
  // Under one plain number, as in `?id=3`, a number may be all that tells a page from the next.
  const isKnown = (fingerprint: number): boolean => precedent.holders.has(fingerprint);
  const countsNumbers = hints.isTitled || isEntry || isPaged(page.url, base.url);
  const novel = isSameTitle
    ? withoutLabels(unseen, base).filter((passage) => countsNumbers || !isRecombined(passage, isKnown))
    : unseen;
  const novelWords = wordCountOf(novel);
  if (isEdition(page, base, novelWords > 0 && !hints.isNoindex && !namesView(added))) return undefined;

  const variant = (evidence: string): Variant => ({ evidence, of: base.url });
  const hint = hintOf(hints, added);
  // Many sites keep the later pages of an article or a thread from search engines.
  const isContinuation =
    isSameTitle &&
    isPaged(page.url, base.url) &&
    Number(valueOf(added[0]!)) > 1 &&
    !hints.isBehindVariant &&
    !namesView(added) &&
    novelWords > Math.max(borrowed * 4, LABEL_WORDS * 2);
  if (
    (hints.isNoindex && !isContinuation) ||
    (hint && isSameTitle && !isEntry && (hints.isBehindVariant || namesView(added)))
  )
    return variant(hint!);
  const isSlight = isSameTitle && !countsNumbers && novelWords < LABEL_WORDS && !novel.some(isPicture);
  if (novel.length === 0 || isSlight)
    return variant(`it has ${isSlight && novel.length > 0 ? 'next to ' : ''}nothing that the export lacks`);
  const countsNothing = novel.some(({ words, isLabel }) => isLabel && words[0] === '0') && !novel.some(isPicture);
  if (
    isSameTitle &&
    countsNothing &&
    !isEntry &&
    novelWords <= LABEL_WORDS * 2 &&
    isListing(base.text) &&
    !isListing(page.text)
  )
    return variant(`it is ${base.url} with no item left`);
  if (isSameTitle && (!hints.isTitled || added.length > 1) && isRelisted(page, novel, precedent))
    return variant(RELISTED);
  if (isSameTitle && isIndexOfViews(page, base)) return variant(`it only lists more views of ${base.url}`);
  const isListed = isListing(page.text);
  const isOwn = hints.isNofollow
    ? novelWords > borrowed * 4
    : novelWords > borrowed ||
      fillsTemplate(page, novelWords, precedent, hints) ||
      (!isListed && (novelWords >= SUBSTANTIAL_WORDS || !isSameTitle || novel.some(isPicture)));
  return isOwn
    ? undefined
    : variant(`${Math.round((100 * borrowed) / (borrowed + novelWords || 1))}% of its text stands in other pages`);
}

/** One of several like pages that the base lists, and no repeat of its text: a word in a glossary. */
function isEntryOf(page: Page, base: Page): boolean {
  return (
    isAmongLikeLinks(page, base) &&
    wordCountOf(withoutLabels(passagesNotIn(page.text, base.text), base)) * 2 > page.text.wordCount
  );
}

/** An app opens on one of its routes, which may be another tomorrow. That page keeps its own address too. */
function isOpeningRouteOf(page: Page, base: Page, { fellows }: Precedent): boolean {
  const isSame = ({ text }: Pick<Page, 'text'>): boolean =>
    passagesNotIn(text, base.text).length + passagesNotIn(base.text, text).length === 0;
  return base.isRendered && fellows.length > 0 && isAmongLikeLinks(page, base) && isSame(page) && !fellows.some(isSame);
}

/** In the base's text. A front page may have them in its menu, where other pages have their tabs. */
function isAmongLikeLinks(page: Page, base: Page): boolean {
  const formOf = (url: string): string => url.replace(/=[^&;]*/g, '');
  const form = formOf(page.url);
  const mayBeInMenu =
    /^\/(index\.\w+)?$/.test(partsOf(base.url).path) &&
    !base.url.includes('?') &&
    !namesView(addedTo(base.url, page.url));
  const links = mayBeInMenu ? base.links : base.text.links;
  return (
    links.has(page.url) &&
    !isListing(page.text) &&
    [...links].filter((link) => formOf(link) === form).length >= MIN_ENTRIES
  );
}

/** The share of a listing's items that its base lists too. A pager's next page has none of them, unlike a filter. */
export function overlapOf(page: Page, base: Page): number {
  const items = [...page.text.links].filter((link) => !isSamePlace(link, page.url));
  return items.length === 0 ? 1 : items.filter((link) => base.text.links.has(link)).length / items.length;
}

/** A history lists revisions and diffs, which the page itself does not link to. */
function isIndexOfViews(page: Page, base: Page): boolean {
  if (addedTo(base.url, page.url).every((part) => /^\d+$/.test(valueOf(part)))) return false;
  const ownParts = tokensOf(page.url);
  const views = [...page.text.links].filter((written) => {
    const link = asViewOf(base.url, written);
    const tokens = tokensOf(link);
    const isOnlyPaged = ownParts.every((part) => tokens.includes(part));
    return (
      !base.links.has(written) && !isOnlyPaged && isSamePlace(link, base.url) && addedTo(link, base.url).length === 0
    );
  });
  return (
    views.length >= 2 &&
    views.length * 2 >= page.text.links.size &&
    page.text.wordCount <= (views.length * SUBSTANTIAL_WORDS) / 3
  );
}
