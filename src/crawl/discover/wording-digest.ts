import { hash } from 'node:crypto';

/** Read at each end of a long page. */
const GIST_CHARACTERS = 20_000;
/** Fewer may be a clock, a counter or "Showing 121 to 130". */
const MIN_NEW_FIGURES = 3;
/** Days, weeks and minutes go no higher, and a pager or a choice of years goes no further from where it stands. */
const COUNTING_REACH = 60;
const TYPICAL_YEAR = 2025;

/** A link's target, and its text too where that is only a number. */
const LINK_PART = /(?:\[[\d\s.,]+)?\]\([^)\s]*\)/g;
const NUMBER = /\d[\d.,:/-]*/g;
const DECIMAL = /^\d+(?:,\d{3})*[.,]\d+$|^\d+(?:\.\d{3})+,\d+$/;
const DAY_AND_MONTH = /^(0[1-9]|[12]\d|3[01])\.(0[1-9]|1[0-2])$/;

/**
 * What a page says, less the numbers that only count its place in a sequence. A calendar's pages soon repeat it;
 * those of a book or of a series of measurements never do.
 * @param readReferrer Gives the Markdown of the page that led here. Figures that it has too, such as a phone number,
 * do not make a visitor counter a series.
 */
export function wordingDigestOf(markdown: string, url: string, readReferrer: () => string): string {
  const text = textOf(markdown);
  const figures = figuresIn(text, url);
  const known = new Set(figures.length >= MIN_NEW_FIGURES ? textOf(readReferrer()).match(NUMBER) : []);
  const isSeries = figures.filter((figure) => !known.has(figure)).length >= MIN_NEW_FIGURES;
  const wording = text.replace(/[\d\s|\\.,:[-]+/g, '');
  return hash('sha1', wording + (isSeries ? figures.join(' ') : ''), 'base64');
}

function textOf(markdown: string): string {
  const ends = markdown.slice(0, GIST_CHARACTERS) + markdown.slice(GIST_CHARACTERS).slice(-GIST_CHARACTERS);
  return ends.replace(LINK_PART, '');
}

/** The numbers that are no dates, times or places near that of `url`. */
function figuresIn(text: string, url: string): string[] {
  const { pathname, search, hash: route } = new URL(url);
  const places = [0, TYPICAL_YEAR, ...((pathname + search + route).match(/\d+/g) ?? []).map(Number)];
  const isFigure = (number: string): boolean =>
    /^\d+$/.test(number)
      ? places.every((place) => Math.abs(Number(number) - place) > COUNTING_REACH)
      : DECIMAL.test(number) && !DAY_AND_MONTH.test(number);
  return [...new Set(text.match(NUMBER))].filter(isFigure);
}
