// Tells a date by its numbers, so that it needs the names of no language's months.

const YEAR = /(?<![\d$€£#.,]|[$€£] )(?:19[89]|20[0-4])\d(?![\d%])/;
const CLOCK = /(?<![\d:])[0-2]?\d[:h][0-5]\d(?!\d)/;
const NUMERIC =
  /(?<![\d.])(?:\d{4}([-/]|\. ?)[01]?\d\1[0-3]?\d|(?:0?[1-9]|[123]\d)([-/]|\. ?)(?:0?[1-9]|[123]\d)\2(?:\d{4}|\d\d))(?!\.?\d)|\d ?[年月년월] ?\d\d? ?[月日월일]/;
const DAY_AND_MONTH = /(?<!\d)[0-3]?\d\S{0,2} (?:\p{L}+ )?\p{L}{3}|\p{L}{3}\.? [0-3]?\d(?!\d)/u;
const UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'] as const;
/** One number for each plural form. */
const AMOUNTS = [1, 2, 5, 21];

export const hasYear = (text: string): boolean => YEAR.test(text) || NUMERIC.test(text);
export const hasClock = (text: string): boolean => CLOCK.test(text);
export const hasDate = (text: string): boolean =>
  CLOCK.test(text) || NUMERIC.test(text) || (YEAR.test(text) && DAY_AND_MONTH.test(text));

const agoByLanguage = new Map<string, RegExp>();

/** Matches "3 hours ago" in the given language, and in English, which software falls back on. */
export function agoPattern(language = 'en'): RegExp {
  const code = /^[a-z]{2,3}\b/.exec(language.toLowerCase())?.[0] ?? 'en';
  if (!agoByLanguage.has(code)) {
    const format = code === 'en' ? undefined : new Intl.RelativeTimeFormat(code);
    const phrases = UNITS.flatMap((unit) => AMOUNTS.flatMap((amount) => format?.format(-amount, unit) ?? []));
    const patterns = phrases.map((phrase) =>
      phrase
        .replace(/[^\p{L}\p{M}\d\s]/gu, '.')
        .replace(/\s+/g, '\\s?')
        .replace(/\d+/, '\\d+\\s?'),
    );
    agoByLanguage.set(code, new RegExp([String.raw`\d+ ?\w+\.? ago`, ...new Set(patterns)].join('|'), 'i'));
  }
  return agoByLanguage.get(code)!;
}

/** The date in a text such as "» on Apr 18, 2020 at 3:10 pm, in reply to". */
export function dateIn(text: string): string {
  const [, word = '', date = text] =
    /(\p{L}+[.,]? )?((?<![\p{L}\d#(])\d(?:.*\d)?(?: ?[ap]\.?m\b\.?| ?[日일])?)/iu.exec(text) ?? [];
  const hasMonth =
    NUMERIC.test(date) || /^\d\d?(?:\.|\p{L}{1,2})?[ -](?!at )\p{L}{2}|^\d\d?:\d\d.*\p{L}{3}/u.test(date);
  return hasMonth ? date : word + date;
}
