import { isIndexOf, isListing, isListingOrBare, isPicture, wordCountOf } from '../passages.js';
import { partsOf } from '../url-shape.js';
import { addedTo } from './addresses.js';
import { isRevisionOf, revisionOf, isEdition } from './editions.js';
import {
  SUBSTANTIAL_WORDS,
  LABEL_WORDS,
  RELISTED,
  fillsTemplate,
  freshAmong,
  isRelisted,
  provenanceOf,
  hasTitleOf,
} from './evidence.js';
import type { Page, Hints, Variant, Precedent } from './types.js';

/** A parameter that names a file which is no document, or asks for a file as plain text. */
const RAW_FILE = /\w\.(?!(txt|md|markdown|rst|csv|tsv|html?)$)[a-z]{1,5}$|=text(\/|%2F)plain$/i;

/** A page under a query or a digest. It is kept unless it is shown to be another page. */
export function copyOf(page: Page, precedent: Precedent, hints: Hints): Variant | undefined {
  if (precedent.viewedPage && hasTitleOf(page, precedent.viewedPage))
    return {
      evidence: `it has the title of ${precedent.viewedPage.url}, and only views of that page link to it`,
      of: precedent.viewedPage.url,
    };
  const raw = page.isPlainText && partsOf(page.url).parameters.find((parameter) => RAW_FILE.test(parameter));
  if (raw) return { evidence: `it is the raw text of a file, as ${raw} asks` };
  const { novel, source, fromSource, borrowed } = provenanceOf(page.text.passages, precedent, false);
  if (novel.some(isPicture)) return undefined;
  const novelWords = wordCountOf(novel);
  if (hints.isNoindex && novelWords <= LABEL_WORDS * 4)
    return { evidence: 'it is marked noindex, and has next to nothing new' };
  const original = precedent.pageAt(source ?? page.url.split('?', 1)[0]!);
  if (!original) return novel.length === 0 ? { evidence: 'it has only what many pages have' } : undefined;
  if (isRevisionOf(page, original, hints)) return revisionOf(original);
  if (!hints.isTitled && hasTitleOf(page, original) && isRelisted(page, novel, precedent))
    return { evidence: RELISTED, of: original.url };
  if (isEdition(page, original) && !/[0-9a-f]{7}/i.test(addedTo(original.url, page.url).join())) return undefined;
  if (novel.length === 0 && (fromSource * 2 > borrowed || !isListing(page.text)))
    return { evidence: `it has the text of ${original.url}`, of: original.url };
  const isView =
    !fillsTemplate(page, novelWords, precedent, hints) &&
    !precedent.isSibling(original.url) &&
    hasTitleOf(page, original) &&
    source !== undefined &&
    fromSource >= novelWords &&
    novelWords < SUBSTANTIAL_WORDS;
  return isView
    ? { evidence: `it has the title and most of the text of ${original.url}`, of: original.url }
    : undefined;
}

/** A path that combines a listing's filters. It is kept when it lists something new, or what lies beside it. */
export function filteredOf(page: Page, listing: Page, precedent: Precedent): Variant | undefined {
  const { text, url } = page;
  const isIndex = isIndexOf(url.replace(/[^/]+\/?$/, ''), text);
  const fresh = freshAmong(provenanceOf(text.passages, precedent, false).novel, precedent);
  const isList = isListing(text) || (isListingOrBare(text) && hasTitleOf(page, listing));
  const isFiltered = isList && !fresh.some(isPicture) && wordCountOf(fresh) <= LABEL_WORDS;
  return isFiltered && !isIndex ? { evidence: `it combines filters, and ${RELISTED}`, of: listing.url } : undefined;
}
