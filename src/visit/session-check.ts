import { urlOf, type Link } from '../link.js';
import { isToken, namedValuesOf, withoutSessionIds } from '../session-ids.js';
import { originOf } from '../url.js';

/** Names that sites use for a session and for other things too, so that only a second response can tell. */
const SUSPECT_NAME = /^(s|sid|sess|session|sess(ion)?[_-]?(id|key))$/i;
const MAY_HOLD_ID = /[?;]|\/[\w-]{8,}\//;
/** Links to this many different pages show that an id of another name belongs to none of them. */
const MIN_PAGES = 2;

/** What a crawl knows of the names in its URLs. */
export interface SessionIds {
  /** No part of a page's identity. */
  readonly ignored: readonly string[];
  /** Looked like it, and proved to be part. */
  readonly stable: readonly string[];
  /** With credentials, a token that changes may guard a link that acts, so only the usual names are looked into. */
  readonly isSignedIn?: boolean;
}

/** The names under which a page's links may carry a session id. */
export function suspectsAmong(page: string, links: readonly Link[], known: SessionIds): string[] {
  const urls = ownUrls(page, links);
  const carriers = new Map<string, string[]>();
  for (const url of urls) {
    if (!MAY_HOLD_ID.test(url)) continue;
    for (const [name, value] of namedValuesOf(url)) {
      if (known.stable.includes(name) || !(SUSPECT_NAME.test(name) || (isToken(value) && !known.isSignedIn))) continue;
      if (carriers.get(name)?.push(url) === undefined) carriers.set(name, [url]);
    }
  }
  const isOnMost = (name: string, found: string[]): boolean =>
    found.length * 2 >= urls.length && new Set(found.map((url) => withoutSessionIds(url, [name]))).size >= MIN_PAGES;
  return [...carriers].flatMap(([name, found]) => (SUSPECT_NAME.test(name) || isOnMost(name, found) ? name : []));
}

/** Whether two responses for one page have no value of `name` in common, and still link to the same pages. */
export function changesNothing(name: string, page: string, first: readonly Link[], second: readonly Link[]): boolean {
  const valuesOf = (url: string): string[] => namedValuesOf(url).flatMap(([key, value]) => (key === name ? value : []));
  const carriers = ownUrls(page, first).filter((url) => valuesOf(url).length > 0);
  const later = ownUrls(page, second);
  const laterValues = new Set(later.flatMap(valuesOf));
  const laterPages = new Set(later.map((url) => withoutSessionIds(url, [name])));
  const kept = carriers.filter((url) => laterPages.has(withoutSessionIds(url, [name])));
  // A link to a random story also changes its id, but it is alone, and its ids are short.
  const isConvincing =
    carriers.length >= MIN_PAGES
      ? new Set(kept.map((url) => withoutSessionIds(url, [name]))).size >= MIN_PAGES
      : carriers.flatMap(valuesOf).every(isToken);
  return (
    isConvincing &&
    kept.length * 2 > carriers.length &&
    !carriers.flatMap(valuesOf).some((value) => laterValues.has(value))
  );
}

function ownUrls(page: string, links: readonly Link[]): string[] {
  const origin = `${originOf(page)}/`;
  return links.filter((link) => link.startsWith(origin)).map(urlOf);
}
