import { withoutOrigin } from '../../url.js';
import { isPicture, passagesNotIn, wordCountOf, type PageText } from './passages.js';

/** A page that has this much in sentences of its own is no mere turn of a calendar, whatever its words. */
const MAX_TRIFLE_WORDS = 60;
/** A day, a month, and those of the links to either side. */
const MAX_TRIFLE_NAMES = 6;
/** Fewer may be a clock, a counter or "Showing 121 to 130". */
const MIN_NEW_FIGURES = 3;
/** Days, weeks and minutes go no higher, and a pager or a choice of years goes no further from where it stands. */
const COUNTING_REACH = 60;
const TYPICAL_YEAR = 2025;

/** A link's target, and its text too where that is only a number. */
const LINK_PART = /(?:\[[\d\s.,]+)?\]\([^)\s]*\)/g;
const NUMBER = /\d[\d.,:/-]*/g;
const COUNT = /^\d+\p{L}{0,2}$/u;
const DECIMAL = /^\d+(?:,\d{3})*[.,]\d+$|^\d+(?:\.\d{3})+,\d+$/;
const DAY_AND_MONTH = /^(0[1-9]|[12]\d|3[01])\.(0[1-9]|1[0-2])$/;

/** How little an idle page adds to its neighbours. */
export interface Idleness {
  /** The few words that they lack. */
  readonly words: readonly string[];
  /** It has no word and no figure that they lack. */
  readonly isBlank: boolean;
  /** Not even a number differs. */
  readonly isCopy: boolean;
}

export const NO_PAGE: Idleness = { words: [], isBlank: false, isCopy: false };

export interface ComparedPage {
  readonly markdown: string;
  readonly text: PageText;
}

/**
 * A page is idle when it differs from its neighbours only in numbers and a few words, as a calendar's pages do.
 * Undefined for a page with sentences, pictures or figures of its own, as those of a book, a comic or a series have.
 */
export function idlenessAmong(
  url: string,
  page: ComparedPage,
  neighbours: readonly ComparedPage[],
): Idleness | undefined {
  const own = passagesNotIn(page.text, ...neighbours.map(({ text }) => text));
  const worded = own.filter(({ words }) => words.some((word) => !COUNT.test(word)));
  if (own.some(isPicture) || wordCountOf(worded) > MAX_TRIFLE_WORDS) return undefined;
  const knownNumbers = new Set(neighbours.flatMap(({ markdown }) => numbersIn(markdown)));
  const figures = numbersIn(page.markdown).filter((number) => !knownNumbers.has(number) && isFigure(number, url));
  if (new Set(figures).size >= MIN_NEW_FIGURES) return undefined;
  const knownWords = new Set(neighbours.flatMap(({ text }) => text.passages.flatMap(({ words }) => words)));
  const names = new Set(
    worded.flatMap(({ words }) => words.filter((word) => !COUNT.test(word) && !knownWords.has(word))),
  );
  return names.size > MAX_TRIFLE_NAMES
    ? undefined
    : { words: [...names], isBlank: names.size + figures.length === 0, isCopy: own.length === 0 };
}

function numbersIn(markdown: string): string[] {
  return markdown.replace(LINK_PART, '').match(NUMBER) ?? [];
}

/** Whether a number is no date, no time and no place near that of `url`. */
function isFigure(number: string, url: string): boolean {
  if (!/^\d+$/.test(number)) return DECIMAL.test(number) && !DAY_AND_MONTH.test(number);
  const places = [0, TYPICAL_YEAR, ...(withoutOrigin(url).match(/\d+/g) ?? []).map(Number)];
  return places.every((place) => Math.abs(Number(number) - place) > COUNTING_REACH);
}
