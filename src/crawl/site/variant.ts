import { wordsOf } from '../../convert/text/words.js';
import type { Metadata } from '../../model.js';
import { namesEdition, namesView } from './conventions.js';
import type { Holders } from './corpus.js';
import {
  isIndexOf,
  isListing,
  isListingOrBare,
  isPicture,
  isRecombined,
  passagesNotIn,
  wordCountOf,
  wordFingerprintOf,
  type PageText,
  type Passage,
} from './passages.js';
import { asViewOf, partsOf, valueOf } from './url-shape.js';

/** A passage on this many pages is part of a template, and says nothing about any of them. */
const TEMPLATE_PAGES = 8;
/** This much new text is worth a page, however much else it repeats. */
const SUBSTANTIAL_WORDS = 150;
/** Room for "Editing", "Back to" or "Reply to" around a name. */
const LABEL_WORDS = 12;
/** A parameter that names a file which is no document, or asks for a file as plain text. */
const RAW_FILE = /\w\.(?!(txt|md|markdown|rst|csv|tsv|html?)$)[a-z]{1,5}$|=text(\/|%2F)plain$/i;
const RELISTED = 'it only lists what other pages have';
/** As version control writes one, whole or shortened. */
const COMMIT = /^(?=.*\d)(?=.*[a-f])([\da-f]{7,12}|[\da-f]{40}|[\da-f]{64})$/;
const MIN_ENTRIES = 3;
const VERSION = /^(v\d+(\.\d+)*|\d+\.(\d+|x)(\.\d+)?)$/i;

export interface Page {
  readonly url: string;
  readonly metadata: Metadata;
  readonly text: PageText;
  /** All of its links, menus included. */
  readonly links: ReadonlySet<string>;
  readonly isRendered: boolean;
  readonly isPlainText: boolean;
  readonly bytesDigest?: string;
}

/** What the site says of a page, counted only where it does not say the same of all. */
export interface Hints {
  readonly isNoindex: boolean;
  readonly isNofollow: boolean;
  /** A link to it has a title for its text. */
  readonly isTitled: boolean;
  /** Only variants link to it. */
  readonly isBehindVariant: boolean;
}

export interface Variant {
  readonly evidence: string;
  readonly of?: string;
  readonly isByCanonical?: true;
}

/** What the export already has of a page. */
export interface Precedent {
  readonly holders: ReadonlyMap<number, Holders>;
  /** Whether a page of the export belongs to the probe's own family, whose shared text is its template. */
  isSibling(url: string): boolean;
  pageAt(url: string): Page | undefined;
  /** A few other probes of the family. */
  readonly fellows: readonly { readonly base: string | null; readonly text: PageText }[];
  /** The page whose views alone link to the probe, if that page has a title of its own. */
  readonly origin?: Page;
}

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

/** A page under a query or a digest. It is kept unless it is shown to be another page. */
export function copyOf(page: Page, precedent: Precedent, hints: Hints): Variant | undefined {
  if (precedent.origin && hasTitleOf(page, precedent.origin))
    return {
      evidence: `it has the title of ${precedent.origin.url}, and only views of that page link to it`,
      of: precedent.origin.url,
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

/** A path that combines a listing's filters. It is kept when it lists something new, or what lies beside it. */
export function filteredOf(page: Page, listing: Page, precedent: Precedent): Variant | undefined {
  const { text, url } = page;
  const isIndex = isIndexOf(url.replace(/[^/]+\/?$/, ''), text);
  const fresh = freshAmong(provenanceOf(text.passages, precedent, false).novel, precedent);
  const isList = isListing(text) || (isListingOrBare(text) && hasTitleOf(page, listing));
  const isFiltered = isList && !fresh.some(isPicture) && wordCountOf(fresh) <= LABEL_WORDS;
  return isFiltered && !isIndex ? { evidence: `it combines filters, and ${RELISTED}`, of: listing.url } : undefined;
}

/** Whether a URL adds just one plain number to its base. */
export function isPaged(url: string, base: string): boolean {
  const added = addedTo(base, url);
  return added.length === 1 && /^\d+$/.test(valueOf(added[0]!));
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

/** A file or a folder as it was at some commit, where the export has it under a name. */
function isRevisionOf(page: Page, original: Page, { isBehindVariant }: Hints): boolean {
  const isCommit = (token: string): boolean => COMMIT.test(valueOf(token) || token);
  const added = addedTo(original.url, page.url);
  if (!added.some(isCommit) || tokensOf(original.url).some(isCommit)) return false;
  const known = [...titleWordsOf(original), ...wordsOf(page.url.toLowerCase())];
  if (!isBehindVariant && !titleWordsOf(page).every((word) => known.includes(word) || /^[\da-f]{7,}$/.test(word)))
    return false;
  const isSameFile = tokensOf(page.url).at(-1) === tokensOf(original.url).at(-1);
  return isSameFile || (added.length === 1 && linksStayWithin(page, original));
}

const revisionOf = ({ url }: Page): Variant => ({ evidence: `it shows ${url} as it was at one commit`, of: url });

/** The share of a listing's items that its base lists too. A pager's next page has none of them, unlike a filter. */
export function overlapOf(page: Page, base: Page): number {
  const items = [...page.text.links].filter((link) => !isSamePlace(link, page.url));
  return items.length === 0 ? 1 : items.filter((link) => base.text.links.has(link)).length / items.length;
}

/**
 * A page may be mostly the terms that all products share, and still be a page. That shows in a paragraph of its own,
 * together with a link that names it, or a rest that its fellows have too.
 */
function fillsTemplate({ text }: Page, novelWords: number, { fellows }: Precedent, { isTitled }: Hints): boolean {
  if (novelWords < LABEL_WORDS * 2 || isListing(text)) return false;
  const isLikeFellow = (fellow: { text: PageText }): boolean =>
    wordCountOf(passagesNotIn(text, fellow.text)) <= novelWords + LABEL_WORDS;
  return isTitled || fellows.filter(isLikeFellow).length >= 2;
}

function freshAmong(novel: readonly Passage[], { holders }: Precedent): Passage[] {
  return novel.filter((passage) => !isRecombined(passage, (fingerprint) => holders.has(fingerprint)));
}

function isRelisted({ text }: Page, novel: readonly Passage[], precedent: Precedent): boolean {
  const fresh = freshAmong(novel, precedent);
  return (
    isListing(text) && !fresh.some(isPicture) && wordCountOf(fresh) <= Math.min(LABEL_WORDS * 2, text.wordCount / 4)
  );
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

function hintOf({ isNoindex, isNofollow, isBehindVariant }: Hints, added: readonly string[]): string | undefined {
  if (isNoindex) return 'it is marked noindex, unlike the page itself';
  const name = namesView(added);
  if (name) return `"${name}" is a well-known name for another view of a page`;
  if (isBehindVariant) return 'only other views of the page link to it';
  return isNofollow ? 'links to it are marked nofollow' : undefined;
}

/** Sorts passages into those that are new and those that other pages have, and finds the page that has most of them. */
function provenanceOf(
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

/** A translation or a version. Unless its language or its name shows that, its links have to stay within it. */
function isEdition(page: Page, original: Page, mayBeByQuery = false): boolean {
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

function withoutLabels(passages: readonly Passage[], base: Page): Passage[] {
  const title = titleWordsOf(base);
  const isLabel = ({ words }: Passage): boolean =>
    title.length > 0 && words.length <= title.length + LABEL_WORDS && title.every((word) => words.includes(word));
  return passages.filter((passage) => !isLabel(passage));
}

function hasTitleOf(page: Page, original: Page): boolean {
  const words = new Set(titleWordsOf(page));
  return titleWordsOf(original).every((word) => words.has(word));
}

function titleWordsOf({ metadata }: Page): string[] {
  return wordsOf(metadata.title?.toLowerCase() ?? '');
}

function isSamePlace(first: string, second: string): boolean {
  return first.split('?', 1)[0] === second.split('?', 1)[0];
}

/** The path segments and parameters that `url` has and `base` lacks. */
function addedTo(base: string, url: string): string[] {
  const known = tokensOf(base);
  return tokensOf(url).filter((token) => !known.includes(token));
}

function tokensOf(url: string): string[] {
  if (!/^https?:/.test(url)) return [];
  const { path, parameters } = partsOf(url);
  return [...path.split('/').filter(Boolean), ...parameters];
}

function tokensWithout(url: string, unwanted: readonly string[]): string {
  return tokensOf(url)
    .filter((token) => !unwanted.includes(token))
    .join('/');
}
