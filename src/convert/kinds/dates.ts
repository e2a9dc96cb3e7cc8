// Tells a date by its numbers, and by the words that Intl knows for the page's language.

import type { Element } from 'domhandler';
import { withPlainDigits } from './digits.js';

export const TIME_TAGS = ['time', 'relative-time'];

/** Every form below has two numbers. Most texts have not, and this is far quicker to tell. */
const TWO_NUMBERS = /\d\D+\d/;
const YEAR = /(?<![\d$€£#.,]|[$€£] )(?:19[89]|20[0-4])\d(?![\d%])/;
const CLOCK = /(?<![\d:])[0-2]?\d[:h][0-5]\d(?!\d)/;
const NUMERIC =
  /(?<![\d.])(?:\d{4}([-/]|\. ?)[01]?\d\1[0-3]?\d|(?:0?[1-9]|[123]\d)([-/]|\. ?)(?:0?[1-9]|[123]\d)\2(?:\d{4}|\d\d))(?!\.?\d)|\d ?[年月년월] ?\d\d? ?[月日월일]/;
const DAY_AND_MONTH = /(?<!\d)[0-3]?\d\S{0,2} (?:\p{L}+ )?\p{L}{3}|\p{L}{3}\.? [0-3]?\d(?!\d)/u;
const DATE_SPAN =
  /(\p{L}+[.,]? )?((?<![\p{L}\p{Nd}#(_])\p{Nd}(?:.*(?<![\p{L}\p{Nd}]\p{L}\p{Nd}*)\p{Nd})?(?: ?[ap]\.?m\b\.?| ?[日일])?)/iu;
const NAMES_MONTH = /^\d\d?(?:\.|\p{L}{1,2})?[ -](?!at )\p{L}{2}|^\d\d?:\d\d.*\p{L}{3}/u;
const UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'] as const;
/** One number for each plural form. */
const AMOUNTS = [1, 2, 5, 21];
const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}';
const WORDED_IN_ENGLISH = String.raw`(?:\d+(?:\.\d+)? ?|\ban? )\w+\.? ago|^(?:${MONTH} \d\d?|\d\d? ${MONTH})$`;
const MAX_WORDED_LENGTH = 90;

/** Not a number where the text has no year in four digits. */
export const yearIn = (text: string): number => Number(YEAR.exec(withPlainDigits(text))?.[0]);
export const hasYear = (text: string): boolean => yearIn(text) > 0 || NUMERIC.test(withPlainDigits(text));
export const hasClock = (text: string): boolean => CLOCK.test(withPlainDigits(text));

export function hasDate(written: string): boolean {
  const text = withPlainDigits(written);
  if (!TWO_NUMBERS.test(text)) return false;
  return CLOCK.test(text) || NUMERIC.test(text) || (YEAR.test(text) && DAY_AND_MONTH.test(text));
}

/** It shows "6d", and the whole date as its tooltip. */
export const isStamp = ({ attribs: { title } }: Element): boolean =>
  !!title && title.length < 40 && hasClock(title) && hasYear(title);

/** The date in a text such as "» on Apr 18, 2020 at 3:10 pm, in reply to". */
export function dateIn(text: string): string {
  const [, word = '', date = text] = DATE_SPAN.exec(text) ?? [];
  const plain = withPlainDigits(date);
  return NUMERIC.test(plain) || NAMES_MONTH.test(plain) ? date : word + date;
}

const patternOf = (phrase: string): string =>
  withPlainDigits(phrase.toLowerCase())
    .replace(/[^\p{L}\p{M}\d\s]/gu, '.?')
    .replace(/\s+/g, '\\s?')
    // Arabic has two words for "ago", of which Intl knows one.
    .replace('قبل', '(?:قبل|منذ)');

function wordedPatternsOf(language: string): string[] {
  const relative = new Intl.RelativeTimeFormat(language);
  const ago = UNITS.flatMap((unit) => AMOUNTS.map((amount) => patternOf(relative.format(-amount, unit))));
  const days = (['long', 'short'] as const).flatMap((month) => {
    const format = new Intl.DateTimeFormat(language, { day: 'numeric', month, timeZone: 'UTC' });
    return Array.from({ length: 12 }, (_, at) => patternOf(format.format(Date.UTC(2020, at, 15))));
  });
  return [
    // A plural is tried before its singular, and one of a thing may be spelt out.
    ...ago
      .sort((a, b) => b.length - a.length)
      .map((phrase) => phrase.replace(/\d+/, (amount) => (amount === '1' ? '\\S{1,5}\\s?' : '\\d+\\s?'))),
    ...days.map((phrase) => `^${phrase.replace(/\d+/g, '\\d\\d?')}(?:,? \\d{4})?$`),
  ];
}

const wordedByCode = new Map([['en', new RegExp(WORDED_IN_ENGLISH)]]);
/** A page asks hundreds of times for one language. */
let latest = { language: 'en', worded: wordedByCode.get('en')! };

function wordedIn(language: string): RegExp {
  if (language === latest.language) return latest.worded;
  const code = /^[a-z]{2,3}\b/.exec(language.toLowerCase())?.[0] ?? 'en';
  if (!wordedByCode.has(code))
    wordedByCode.set(code, new RegExp([WORDED_IN_ENGLISH, ...new Set(wordedPatternsOf(code))].join('|')));
  latest = { language, worded: wordedByCode.get(code)! };
  return latest.worded;
}

/** Finds "3 hours ago" or "12 May" in the page's language, or in English, which software falls back on. */
export function wordedDateIn(text: string, language = 'en'): string | undefined {
  const match = wordedIn(language).exec(withPlainDigits(text.toLowerCase()));
  return match ? text.slice(match.index, match.index + match[0].length) : undefined;
}

/** For a short text, in any form. */
export const isDated = (text: string, language?: string): boolean =>
  hasDate(text) || (text.length <= MAX_WORDED_LENGTH && wordedDateIn(text, language) !== undefined);
