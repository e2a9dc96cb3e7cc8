import type { Problem } from '../../model.js';

/** How many pages in a row may say nothing new before the chain is cut. */
const MAX_DATED_CHAIN = 24;
const MAX_NUMBERED_CHAIN = 250;
/** Stands for the chain of a link that only a page's echo gave. */
export const ECHOED = 1_000_000;
const MAX_REPEATS = 3;
const MAX_URL_LENGTH = 4096;

const MONTH = /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|tember|ober|ember)?\b/gi;
const DATED = /(?<!\d)\d{4}[-/](0?[1-9]|1[0-2])(?!\d)|calendar|\b(year|month|week|day|date)[=/]/i;

/** Whether `link` is one more step of a sequence that `page` is in: another date, or the same URL with other numbers. */
export function continuesChain(page: string, link: string): boolean {
  return shapeOf(page) === shapeOf(link) || (isDated(page) && isDated(link));
}

export function folderDepthOf(url: string): number {
  return url.replace(/[?#].*/s, '').split('/').length;
}

/** @param chain how many pages in a row led here without saying anything new. */
export function trapRefusal(url: URL, chain: number): Problem | undefined {
  const detail = repetitionIn(url) ?? endlessChainAt(url, chain);
  return detail === undefined ? undefined : { kind: 'skipped', reason: 'trap', detail };
}

function endlessChainAt({ href }: URL, chain: number): string | undefined {
  if (chain >= ECHOED) return 'a repeating path: the server sends the same page for ever deeper folders';
  if (chain <= MAX_DATED_CHAIN) return undefined;
  if (isDated(href)) return `an endless calendar: ${MAX_DATED_CHAIN} pages in a row differed only in their dates`;
  if (chain <= MAX_NUMBERED_CHAIN) return undefined;
  return `an endless chain: ${MAX_NUMBERED_CHAIN} pages in a row differed only in their numbers`;
}

function repetitionIn({ href, pathname, search, hash }: URL): string | undefined {
  if (href.length > MAX_URL_LENGTH) return `the URL is longer than ${MAX_URL_LENGTH} characters`;
  const counts = new Map<string, number>();
  for (const segment of (pathname + search + hash).split(/[/?&]/)) {
    counts.set(segment, (counts.get(segment) ?? 0) + 1);
    // Coordinates and section numbers repeat in ordinary paths.
    const allowed = /^\d*$/.test(segment) ? 2 * MAX_REPEATS : MAX_REPEATS;
    if (counts.get(segment)! > allowed) return `a repeating path: "${segment}" occurs more than ${allowed} times`;
  }
  return undefined;
}

function isDated(url: string): boolean {
  return DATED.test(url.slice(url.indexOf('/', 'https://'.length)));
}

function shapeOf(url: string): string {
  return url
    .replace(/=[^&#]*/g, '=')
    .replace(/-?\d+/g, '0')
    .replace(MONTH, '0');
}
