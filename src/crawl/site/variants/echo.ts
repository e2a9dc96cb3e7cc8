import { namesView } from '../conventions.js';
import { isPicture, isRecombined, passagesNotIn, wordCountOf, wordFingerprintOf } from '../passages.js';
import { addedTo } from './addresses.js';
import { isEdition } from './editions.js';
import { LABEL_WORDS, hintOf, withoutLabels, hasTitleOf } from './evidence.js';
import type { Page, Hints, Variant } from './types.js';

/** A page that may be the one that links to it, or that it names as canonical, under another address. */
export function echoOf(page: Page, original: Page, hints: Hints): Variant | undefined {
  if (isEdition(page, original)) return undefined;
  const own = withoutLabels(passagesNotIn(page.text, original.text), original);
  const added = addedTo(original.url, page.url);
  const isSameTitle = page.isPlainText || hasTitleOf(page, original);
  const hint = isSameTitle && hintOf(hints, added);
  if (hint && (hints.isNoindex || namesView(added))) return { evidence: hint, of: original.url };
  const repeated = page.text.wordCount - wordCountOf(passagesNotIn(page.text, original.text));
  const isRepeat =
    repeated * 2 > page.text.wordCount &&
    isSameTitle &&
    !own.some(isPicture) &&
    wordCountOf(own) <= Math.min(repeated / 4, LABEL_WORDS * 2);
  // Pages of one template differ in a number, which makes each lack something of the other.
  const isWhole = passagesNotIn(original.text, page.text).length === 0 || own.length === 0 || hint;
  return isRepeat && isWhole ? { evidence: `it has the text of ${original.url}`, of: original.url } : undefined;
}

/** A page that names another address as its own. That is believed as far as the text bears it out. */
export function canonicalCopyOf(page: Page, canonical: Page): Variant | undefined {
  const words = new Set(canonical.text.passages.flatMap((passage) => passage.words).map(wordFingerprintOf));
  const own = passagesNotIn(page.text, canonical.text).filter(
    (passage) => !isRecombined(passage, (word) => words.has(word)),
  );
  const isCopy =
    hasTitleOf(page, canonical) &&
    !own.some(isPicture) &&
    wordCountOf(own) <= Math.min(page.text.wordCount / 3, LABEL_WORDS * 2);
  if (!isCopy || isEdition(page, canonical)) return undefined;
  return {
    evidence: `it has the text of ${canonical.url}, which it names as its own address`,
    of: canonical.url,
    isByCanonical: true,
  };
}

/**
 * The address of a thread's first post, when the page came by that of a later one: its text links to another address of
 * the same form before it names its own. Only the text found there can tell whether that is so.
 */
export function earlierAddressOf({ url, text }: Page): string | undefined {
  const [, start, id] = /^(.*[/=])([\w-]*\d[\w-]*|[a-f]{10,})$/.exec(url) ?? [];
  if (!id) return undefined;
  const links = [...text.links].filter((link) => link.startsWith(start!));
  const own = links.findIndex((link) => link.startsWith(url));
  return links
    .slice(0, Math.max(own, 0))
    .find((link) => link.length === url.length && /^[\w-]+$/.test(link.slice(start!.length)));
}
