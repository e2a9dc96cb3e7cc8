import { wordsOf } from '../../../convert/text/words.js';
import { namesEdition } from '../conventions.js';
import { partsOf, valueOf } from '../url-shape.js';
import { isSamePlace, addedTo, tokensOf, tokensWithout } from './addresses.js';
import { titleWordsOf } from './evidence.js';
import type { Page, Hints, Variant } from './types.js';

/** As version control writes one, whole or shortened. */
const COMMIT = /^(?=.*\d)(?=.*[a-f])([\da-f]{7,12}|[\da-f]{40}|[\da-f]{64})$/;
const VERSION = /^(v\d+(\.\d+)*|\d+\.(\d+|x)(\.\d+)?)$/i;

/** A file or a folder as it was at some commit, where the export has it under a name. */
export function isRevisionOf(page: Page, original: Page, { isBehindVariant }: Hints): boolean {
  const isCommit = (token: string): boolean => COMMIT.test(valueOf(token) || token);
  const added = addedTo(original.url, page.url);
  if (!added.some(isCommit) || tokensOf(original.url).some(isCommit)) return false;
  const known = [...titleWordsOf(original), ...wordsOf(page.url.toLowerCase())];
  if (!isBehindVariant && !titleWordsOf(page).every((word) => known.includes(word) || /^[\da-f]{7,}$/.test(word)))
    return false;
  const isSameFile = tokensOf(page.url).at(-1) === tokensOf(original.url).at(-1);
  return isSameFile || (added.length === 1 && linksStayWithin(page, original));
}

export const revisionOf = ({ url }: Page): Variant => ({
  evidence: `it shows ${url} as it was at one commit`,
  of: url,
});

/** A translation or a version. Unless its language or its name shows that, its links have to stay within it. */
export function isEdition(page: Page, original: Page, mayBeByQuery = false): boolean {
  const languages = [page, original].map(({ metadata }) => metadata.language);
  if (languages.every(Boolean) && languages[0] !== languages[1]) return true;
  const added = addedTo(original.url, page.url);
  if (namesEdition(added) || added.some((part) => VERSION.test(valueOf(part) || part))) return true;
  return (
    added.length > 0 && (mayBeByQuery || partsOf(page.url).parameters.length === 0) && linksStayWithin(page, original)
  );
}

/** Whether a page has a link that the original has too, but for what the page's URL adds. */
function linksStayWithin(page: Page, original: Page): boolean {
  const added = addedTo(original.url, page.url);
  const plainLinks = new Set([...original.links].map((link) => tokensWithout(link, addedTo(page.url, original.url))));
  return [...page.links].some((link) => {
    const tokens = tokensOf(link);
    const isWithin = added.every((part) => tokens.includes(part)) && !original.links.has(link);
    const plain = isWithin && tokensWithout(link, added);
    return plain && plain !== tokensWithout(page.url, added) && !isSamePlace(link, page.url) && plainLinks.has(plain);
  });
}
