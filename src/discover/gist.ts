import { hash } from 'node:crypto';

/** Read at each end of a long page. */
const GIST_CHARACTERS = 20_000;
/** Fewer may be a clock, a counter or "Showing 21 to 30 of 45". */
const MIN_FIGURES = 4;
/** Days, weeks and minutes go no higher, and a pager or a choice of years goes no further from where it stands. */
const COUNTING_REACH = 60;
const TYPICAL_YEAR = 2025;

/** A link's target, and its text too where that is only a number. */
const LINK_PART = /(?:\[[\d\s.,]+)?\]\([^)\s]*\)/g;
const NUMBER = /\d[\d.,:/-]*/g;
const DECIMAL = /^\d+(?:,\d{3})*[.,]\d+$|^\d+(?:\.\d{3})+,\d+$/;

/**
 * What a page says, less the numbers that only count its place in a sequence. A calendar's pages soon repeat it;
 * those of a book or of a series of measurements never do.
 */
export function gistOf(markdown: string, url: string): string {
  const ends = markdown.slice(0, GIST_CHARACTERS) + markdown.slice(GIST_CHARACTERS).slice(-GIST_CHARACTERS);
  const text = ends.replace(LINK_PART, '');
  const figures = figuresIn(text, url);
  const wording = text.replace(/[\d\s|\\.,:[-]+/g, '');
  return hash('sha1', wording + (figures.length >= MIN_FIGURES ? figures.join(' ') : ''), 'base64');
}

/** The numbers that are no dates, times or places near that of `url`. */
function figuresIn(text: string, url: string): string[] {
  const { pathname, search, hash: route } = new URL(url);
  const places = [0, TYPICAL_YEAR, ...((pathname + search + route).match(/\d+/g) ?? []).map(Number)];
  const isFigure = (number: string): boolean =>
    /^\d+$/.test(number)
      ? places.every((place) => Math.abs(Number(number) - place) > COUNTING_REACH)
      : DECIMAL.test(number);
  return [...new Set(text.match(NUMBER))].filter(isFigure);
}
