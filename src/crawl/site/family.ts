import { isDate, keyOf, partsOf, shapeOf, valueOf, type UrlShape } from './url-shape.js';

/**
 * How much a family has to prove.
 * - `page`: nothing, as its URLs are names that the site links to.
 * - `echo`: that its pages are not the very pages that link to them, as `/print/x` or a reply's address may be.
 * - `item`: that its pages, under a query or a digest, are no copies of others.
 * - `view`: that its pages, each a known URL with more parameters, are mostly their own.
 * - `filter`: that its pages, whose paths combine the filters of a listing, list something new.
 */
export type FamilyKind = 'page' | 'echo' | 'item' | 'view' | 'filter';

/** Families take turns in this order, so that real pages come first and are the originals. */
export const Turn = { pages: 1, canonicals: 2, pagers: 3, views: 4, untitledItems: 5 } as const;

/** The family of the URLs that the user's globs ask for by a parameter. */
export const WANTED = 'wanted';

/** A link, as far as it tells what it leads to. */
export interface Sighting {
  readonly url: string;
  readonly foundOn: string | null;
  /** The same for links that one place in a template makes. */
  readonly slot: string;
  /** Its text names something, unlike "next", a number or a time. */
  readonly isTitled: boolean;
  readonly isOnVariant: boolean;
}

/** A known URL that has only some of another's parameters, or that one of them names, and those that it lacks. */
export interface ShorterForm {
  readonly url: string;
  readonly extra: readonly string[];
}

export interface Membership {
  readonly key: string;
  readonly kind: FamilyKind;
  readonly turn: number;
  readonly isTitled?: boolean;
  /** The family's URLs as a glob. */
  readonly pattern: string;
  /** The page of which this URL may be a view. */
  readonly base?: string;
  /** The words that this URL adds to its base. Those that many pages share, such as `do=edit`, get a family of their own. */
  readonly mode?: { readonly key: string; readonly kind: FamilyKind; readonly pattern: string };
}

export function membershipOf(sighting: Sighting, shorter?: ShorterForm): Membership {
  const { url, foundOn, isOnVariant } = sighting;
  const [slot, isTitled] = isOnVariant ? ['on a variant', false] : [sighting.slot, sighting.isTitled];
  if (shorter && !namesDay(shorter.extra)) return viewMembership(url, shorter);
  const shape = shapeOf(url);
  const pattern = patternOf(url, shape);
  if (shape.naming === 'digest' || shape.keys.length > 0) {
    const isEarly = isTitled || shape.naming === 'date';
    return {
      key: `item ${pattern} ${slot}${isTitled ? ' titled' : ''}`,
      kind: 'item',
      turn: isEarly ? Turn.pages : Turn.untitledItems,
      pattern,
      isTitled,
    };
  }
  const page = { key: `page ${pattern}`, kind: 'page', turn: Turn.pages, pattern } as const;
  if (!foundOn || isOnVariant) return page;
  const [last, lastOfReferrer] = [lastSegmentOf(url), lastSegmentOf(foundOn)];
  if (/^index\./.test(last)) return page;
  const isNumbered = (naming: UrlShape['naming']): boolean => naming !== 'name' && naming !== 'date';
  const echo = { ...page, key: `echo ${pattern} ${slot}`, kind: 'echo', base: foundOn } as const;
  if (last && last === lastOfReferrer) {
    // One row of tabs may lead to `/raw/x`, `/blame/x` and `/fi/x`, which are not alike.
    const known = foundOn.split('/');
    const folder = url.split('/').find((segment) => !known.includes(segment));
    if (!folder) return echo;
    const modePattern = `${url.slice(0, url.indexOf(`/${folder}/`))}/${folder}/**`;
    return { ...echo, mode: { key: `echo ${modePattern} ${slot}`, kind: 'echo', pattern: modePattern } };
  }
  if (isNumbered(shape.naming) && isNumbered(shapeOf(foundOn).naming)) return echo;
  if (!addsOneSegment(url, foundOn)) return page;
  const modePattern = `${shapeOf(foundOn).pattern.replace(/\/$/, '')}/${last}`;
  return { ...page, base: foundOn, mode: { key: `echo ${modePattern}`, kind: 'echo', pattern: modePattern } };
}

export function filterMembership(listing: string): Membership {
  const pattern = `${shapeOf(listing).pattern}/*/**`;
  return { key: `filter ${pattern}`, kind: 'filter', turn: Turn.views, pattern, base: listing };
}

/**
 * The days and months of a calendar may each have an event, so they are no views that a few empty ones could cut.
 * A time of day, or a date among many other parameters, only places a window on a log.
 */
function namesDay(parameters: readonly string[]): boolean {
  const values = parameters.map(valueOf);
  const date = values.find((value) => isDate([value]));
  if (date !== undefined) return values.length <= 2 && date.replace(/%../g, ' ').match(/\d+/g)!.length <= 3;
  return isDate(values) && values.length <= 4;
}

function viewMembership(url: string, { url: base, extra }: ShorterForm): Membership {
  const sorted = [...extra].sort();
  const place = shapeOf(url).pattern;
  const patternWith = (parameters: readonly string[]): string => `${place}?${[...new Set(parameters)].join('&')}`;
  const anyValue = (parameter: string): string =>
    parameter.includes('=') ? `${keyOf(parameter)}=*` : keyOf(parameter);
  const isWord = (parameter: string): boolean =>
    parameter.includes('=') && !/\d/.test(valueOf(parameter).replace(/%../g, ''));
  const pattern = patternWith(sorted.map(anyValue));
  const modePattern = patternWith(sorted.map((parameter) => (isWord(parameter) ? parameter : anyValue(parameter))));
  return {
    key: `view ${pattern}`,
    kind: 'view',
    turn: sorted.every((parameter) => /^\d+$/.test(valueOf(parameter))) ? Turn.pagers : Turn.views,
    pattern,
    base,
    mode: modePattern === pattern ? undefined : { key: `view ${modePattern}`, kind: 'view', pattern: modePattern },
  };
}

/** A query is read by the program that the path names, so there the path's last name counts. */
function patternOf(url: string, { pattern, keys }: UrlShape): string {
  if (keys.length === 0) return pattern;
  const last = lastSegmentOf(url);
  const path = /^[^\d]+$/.test(last) ? pattern.replace(/(?<!\*)\*$/, () => last) : pattern;
  return `${path}?${keys.map((key) => `${key}=*`).join('&')}`;
}

function lastSegmentOf(url: string): string {
  return /([^/]*)\/?$/.exec(partsOf(url).path)![1]!;
}

export function addsOneSegment(url: string, page: string): boolean {
  const folder = page.replace(/\/?$/, '/');
  return url.startsWith(folder) && /^[^/]+\/?$/.test(url.slice(folder.length));
}
