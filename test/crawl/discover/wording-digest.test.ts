import { expect, test } from 'vitest';
import { wordingDigestOf } from '../../../src/crawl/discover/wording-digest.js';

const repeats = (page: (n: number) => [markdown: string, path: string]) => {
  const [first, second] = [3, 9].map((n) => {
    const [markdown, path] = page(n);
    return wordingDigestOf(markdown, `http://site.test${path}`, () => page(n - 1)[0]);
  });
  return first === second;
};
const from = (start: number, count: number) => Array.from({ length: count }, (_, at) => start + at);

test.each<[string, Parameters<typeof repeats>[0]]>([
  ['a grid of days', (n) => [`| ${from(1, 22 + n).join(' | ')} |`, `/?month=2027-0${n}`]],
  [
    'dates and times',
    (n) => [
      from(1, 7)
        .map((day) => `${day}.${n}.2027 ${day}.${n}. 0${n}:1${day}`)
        .join(' '),
      `/w/${n}`,
    ],
  ],
  ['a choice of years', (n) => [from(2020 + n, 10).join(' '), `/?t=${n}`]],
  ['a pager', (n) => [`Nothing here. ${from(300 + n, 9).join(' ')}`, `/?page=${300 + n}`]],
  [
    'a pager by offset',
    (n) => [
      from(300 + n, n)
        .map((to) => `[${to}](?at=${to}0)`)
        .join(' '),
      `/?at=${300 + n}0`,
    ],
  ],
  ['a count of results', (n) => [`Showing ${n}01 to ${n}20 of 150`, `/?page=${n}`]],
  ['a counter beside a phone number', (n) => [`Call 01453 555 0199 today. Visitor 700${n} in 0.0${n}7 s`, `/day/${n}`]],
  ['a count of results beside prices', (n) => [`${n}01 to ${n}20 of 150 under 9.99 or 19.99 each`, `/?page=${n}`]],
  [
    'a row of days with their month',
    (n) => [
      from(11, 7)
        .map((day) => `${day}.0${n}`)
        .join(' | '),
      `/week/${n}`,
    ],
  ],
  ['the same prices', (n) => [`Day ${n}: 4.50 7.50 9.00 12.00`, `/day/${n}`]],
])('%s says nothing new', (_, page) => {
  expect(repeats(page)).toBe(true);
});

test.each<[string, Parameters<typeof repeats>[0]]>([
  ['decimals', (n) => [`| 1.${n} | 2,${n} | 1,204.${n} | 1.204,${n} |`, `/day/${n}`]],
  ['figures among fixed ones', (n) => [`| 1.${n} | 2.${n} | 3.${n} | 4.5 | 5.5 |`, `/day/${n}`]],
  ['whole numbers', (n) => [from(n * 1000, 5).join(' | '), `/?page=${n}`]],
  ['words', (n) => [`Chapter ${'i'.repeat(n)}`, `/${n}`]],
])('other %s are something new', (_, page) => {
  expect(repeats(page)).toBe(false);
});
