import type { Element } from 'domhandler';
import { LAYOUT } from './markup.js';
import { childrenNamed } from './tables.js';

const TYPES: ReadonlyMap<string | undefined, string> = new Map(
  Object.entries({ a: 'lower-alpha', A: 'upper-alpha', i: 'lower-roman', I: 'upper-roman', 1: 'decimal' }),
);
const LATIN = 'abcdefghijklmnopqrstuvwxyz';
const GREEK = 'αβγδεζηθικλμνξοπρστυφχψω';
const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const MAX_ROMAN = 3999;

function inLetters(number: number, letters: string): string {
  let text = '';
  for (let left = number; left > 0; left = Math.floor((left - 1) / letters.length))
    text = letters[(left - 1) % letters.length]! + text;
  return text;
}

function inRoman(number: number): string {
  let [text, left] = ['', number > MAX_ROMAN ? 0 : number];
  for (const [sign, value] of ROMAN) for (; left >= value; left -= value) text += sign;
  return text;
}

const integer = (text: string | undefined): number | undefined => {
  const number = parseInt(text ?? '');
  return Number.isNaN(number) ? undefined : number;
};

/** Numbers a list's items as a browser does. Call the result with each in turn. */
export function counterOf(list: Element): (item: Element) => number {
  const { attribs } = list;
  const step = attribs.reversed === undefined ? 1 : -1;
  let next = integer(attribs.start) ?? (step < 0 ? childrenNamed(list, 'li').length : 1);
  return (item) => {
    const number = integer(item.attribs.value) ?? next;
    next = number + step;
    return number;
  };
}

/** How a list that counts in letters or Roman numerals writes an item's number. Undefined for any other list. */
export function letteringOf({ name, attribs }: Element): ((number: number) => string) | undefined {
  const [, size, system] = /^(lower|upper)-(\w+)$/.exec(TYPES.get(attribs.type) ?? attribs[LAYOUT] ?? '') ?? [];
  if (name !== 'ol' || !system) return undefined;
  return (number) => {
    const text = system === 'roman' ? inRoman(number) : inLetters(number, system === 'greek' ? GREEK : LATIN);
    return `${(size === 'upper' ? text.toUpperCase() : text) || number}.`;
  };
}

/** What stands before each item of such a list. */
export function itemLettersOf(list: Element): string[] {
  const letter = letteringOf(list);
  return letter ? childrenNamed(list, 'li').map(counterOf(list)).map(letter) : [];
}
