import { expect, test } from 'vitest';
import { addedWords, isGain } from '../../src/visit/render-gain.js';

const PAGE = 'The kettle holds two litres.\n\n```\nboil\n```\n\n';
const ARTICLE = PAGE.repeat(100);
const BOOK = PAGE.repeat(5000);

test.each([
  ['a button', PAGE, 'Copy Copy Copy', false],
  ['a link target or a language', PAGE, '[](https://example.com/a/1)\n\n```sh\n```', false],
  ['headings that repeat the labels of tabs', `${PAGE}**npm**\n\n**yarn**\n\n`, '### npm\n\n### yarn', false],
  ['a table of contents', `## 1 Setup\n\n${PAGE}`, '- [1 Setup](#setup)', false],
  ['a price that another item has too', `${PAGE}$49\n\n`, '$49', true],
  ['a price', PAGE, '$49', true],
  ['a few words', PAGE, 'Back in stock', true],
  ['one word on a short page', PAGE, 'Discontinued', true],
  ['a label in an article', ARTICLE, 'Feedback', false],
  ['a heading in an article', ARTICLE, '## Warranty', true],
  ["a widget's label in a book", BOOK, 'Filter entries by content', false],
  ['a sentence in a book', BOOK, 'This edition has been withdrawn, so please read its newer successor instead.', true],
])('%s', (_name, sent, addition, gains) => {
  expect(isGain(addedWords(sent, sent + addition), sent + addition)).toBe(gains);
});
