import { urlOf } from '../../link.js';
import { isExported } from '../../store/records.js';
import { MAX_REDIRECTS } from '../../visit/fetch/follow.js';
import type { CrawlState } from '../state.js';
import { chainOf } from './chains.js';
import { idlenessAmong, NO_PAGE, type Idleness, type ComparedPage } from './novelty.js';
import { isListing, isPicture, isRecombined, pageTextOf, wordCountOf } from './passages.js';
import type { PageOutcome } from './probes.js';
import { partsOf, shapeOf } from './url-shape.js';
import type { Page } from './variants/types.js';

/** No page this long is idle, so it need not be read. */
const MAX_IDLE_CHARACTERS = 50_000;
/** A listing may put its own name, and a count, around the items that others have. */
const MAX_RELISTING_WORDS = 24;
const LINKED_PICTURE = /\[!\[[^\]]*\]\([^)]*\)[^\]]*\]\(([^)\s]*)[^)]*\)/g;

/** The exported page that a URL shows, after any redirects. */
export function storedPageAt(url: string, { store }: CrawlState): Page | undefined {
  let record = store.records.get(url);
  for (let hop = 0; record?.redirectTo && hop < MAX_REDIRECTS; hop++) record = store.records.get(record.redirectTo);
  if (!isExported(record)) return undefined;
  const { key, page } = record;
  return {
    url: key,
    metadata: page.metadata,
    text: pageTextOf(store.records.body(key)),
    links: new Set(store.records.links(key).map(urlOf)),
    isRendered: page.rendered,
    isPlainText: page.source.type === 'text/plain',
    bytesDigest: page.origin?.isSelfContained ? page.origin.freshness.bytesDigest : undefined,
  };
}

export function pageOf(outcome: PageOutcome, state: CrawlState): Page {
  if (outcome.kind === 'unchanged') return storedPageAt(outcome.url, state)!;
  const { url, conversion, freshness, isSelfContained } = outcome;
  return {
    url,
    metadata: conversion.metadata,
    text: pageTextOf(conversion.metadata.noindex ? withoutLogo(conversion.markdown, url, state) : conversion.markdown),
    links: new Set(conversion.links.map(urlOf)),
    isRendered: outcome.rendering.rendered,
    isPlainText: conversion.source.type === 'text/plain',
    bytesDigest: isSelfContained ? freshness.bytesDigest : undefined,
  };
}

/** Until the site's template is learned, a page with next to no content may come with the site's header. */
function withoutLogo(markdown: string, url: string, { starts }: CrawlState): string {
  const homes = [new URL('/', url).href, ...starts];
  return markdown.replace(LINKED_PICTURE, (whole, target: string) => (homes.includes(target) ? '' : whole));
}

/** The pages of a round share their neighbours: the one that links to them, and their chain's first. */
let lastNeighbours: readonly ComparedPage[] = [];

const compared = (markdown: string): ComparedPage =>
  lastNeighbours.find((page) => page.markdown === markdown) ?? { markdown, text: pageTextOf(markdown) };

/** What an idle page adds to its neighbours. Undefined for a page that has something of its own. */
export function idlenessOf(url: string, state: CrawlState, unstored?: string): Idleness | undefined {
  const { store, queue, profile } = state;
  const markdownAt = (at: string): string | undefined => store.records.get(at)?.page && store.records.body(at);
  const markdown = unstored ?? markdownAt(url);
  if (markdown === undefined)
    return ['empty', 'trap'].includes(store.records.get(url)?.reason ?? '') ? NO_PAGE : undefined;
  if (markdown.length > MAX_IDLE_CHARACTERS) return undefined;
  const page = compared(markdown);
  const { foundOn } = queue.get(url)!;
  const others = new Set([foundOn, profile.chains.exampleFor(chainOf(url), url)]);
  const neighbours = [...others].flatMap((other) => (other && other !== url && markdownAt(other)) || []).map(compared);
  if (neighbours.length === 0) return undefined;
  lastNeighbours = neighbours;
  const idleness = idlenessAmong(url, page, neighbours);
  if (idleness || !foundOn || !isRelisting(url, foundOn, page, unstored === undefined, state)) return idleness;
  return { ...NO_PAGE, isBlank: true };
}

/** A day in a log, or a filter in the path: a listing of what other pages have. */
function isRelisting(
  url: string,
  foundOn: string,
  { text }: ComparedPage,
  isStored: boolean,
  { profile }: CrawlState,
): boolean {
  const depthOf = (address: string): number => partsOf(address).path.split('/').filter(Boolean).length;
  const { naming, keys } = shapeOf(url);
  const isSuspect =
    naming === 'date' ? keys.length > 0 : naming === 'name' && depthOf(url) > Math.max(2, depthOf(foundOn));
  if (!isSuspect || !isListing(text)) return false;
  const holders = profile.corpus.holdersOf(text, url);
  const isKnown = (fingerprint: number): boolean => (holders.get(fingerprint)?.pages ?? 0) > Number(isStored);
  const own = text.passages.filter((passage) => !isKnown(passage.fingerprint) && !isRecombined(passage, isKnown));
  return naming === 'date'
    ? own.length === 0
    : !own.some(isPicture) && wordCountOf(own) <= Math.min(MAX_RELISTING_WORDS, text.wordCount / 4);
}
