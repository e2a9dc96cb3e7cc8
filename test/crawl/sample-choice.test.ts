import { expect, test } from 'vitest';
import { chooseSamples } from '../../src/crawl/sample-choice.js';

const PLAIN = {
  section: 'blog',
  urlShape: 'blog 2',
  scripts: 'app',
  shapes: [],
  pages: 40,
  shown: 0,
  failed: 0,
  readsData: false,
};
const MOUNTED = { shapes: ['mount div#a'] };

test.each([
  ['a template gets three', [{}], [3]],
  ['a rare shape gets one', [{ shown: 5 }, { ...MOUNTED, pages: 3 }], [0, 1]],
  ['a shape that was shown needs no more', [{ ...MOUNTED, shown: 5 }], [0]],
  [
    'a shape counts anew under other scripts',
    [
      { ...MOUNTED, shown: 5 },
      { ...MOUNTED, scripts: 'shop' },
    ],
    [0, 1],
  ],
  ['a new section gets one past the limit', [{ shown: 9 }, { section: 'shop', urlShape: 'shop 2', pages: 2 }], [0, 1]],
  [
    'so does a large level of a section, but not a small one',
    [{ shown: 9 }, { urlShape: 'blog 3' }, { urlShape: 'blog 4', pages: 3 }],
    [0, 1, 0],
  ],
  ['a mount point beside data gets fifty', [{ ...MOUNTED, pages: 400, shown: 1, readsData: true }], [49]],
  ['a failed sample is replaced', [{ shown: 5 }, { ...MOUNTED, failed: 1 }], [0, 1]],
  ['three failures end the trying', [{ ...MOUNTED, failed: 3 }], [0]],
])('%s', (_, differences, counts) => {
  const groups = differences.map((difference) => ({ ...PLAIN, ...difference }));
  const chosen = chooseSamples(groups, 100);
  expect(groups.map((group) => chosen.get(group) ?? 0)).toEqual(counts);
});

test('a site with a new shape on every page sends a tenth of them to the browser', () => {
  const groups = Array.from({ length: 1000 }, (_, at) => ({ ...PLAIN, pages: 1, shapes: [`shape ${at}`] }));
  expect(chooseSamples(groups, 1000).size).toBe(100);
});
