import { expect, test } from 'vitest';
import { idlenessAmong } from '../../../src/crawl/site/novelty.js';
import { pageTextOf } from '../../../src/crawl/site/passages.js';

type Sequence = (n: number) => [markdown: string, path: string];

function isIdle(page: Sequence) {
  const sample = (n: number) => ({ markdown: page(n)[0], text: pageTextOf(page(n)[0]) });
  return idlenessAmong(`http://site.test${page(9)[1]}`, sample(9), [sample(8), sample(3)]) !== undefined;
}
const from = (start: number, count: number) => Array.from({ length: count }, (_, at) => start + at);

test.each<[string, Sequence]>([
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
  expect(isIdle(page)).toBe(true);
});

test.each<[string, Sequence]>([
  ['decimals', (n) => [`| 1.${n} | 2,${n} | 1,204.${n} | 1.204,${n} |`, `/day/${n}`]],
  ['figures among fixed ones', (n) => [`| 1.${n} | 2.${n} | 3.${n} | 4.5 | 5.5 |`, `/day/${n}`]],
  ['whole numbers', (n) => [from(n * 1000, 5).join(' | '), `/?page=${n}`]],
  [
    'words',
    (n) => [
      from(n * 10, 8)
        .map((word) => `w${word}`)
        .join(' '),
      `/${n}`,
    ],
  ],
  ['pictures', (n) => [`![](/strip/${n}.png)`, `/${n}`]],
])('other %s are something new', (_, page) => {
  expect(isIdle(page)).toBe(false);
});
