import { expect, test } from 'vitest';
import { converted } from '../support.js';

const paragraph = (n: number) =>
  `Mill ${n} stood by the river${n} for years${n}, and ground${n} the corn${n} of farms${n} nearby${n}.`;
const paragraphs = (count: number) => Array.from({ length: count }, (_, n) => paragraph(n));
const story = (shown: number) =>
  `<title>Mills</title><script type="application/ld+json">${JSON.stringify({
    '@type': 'NewsArticle',
    datePublished: '2025-03-04',
    articleBody: paragraphs(12).join(' '),
  })}</script><article><h1>Mills</h1><p>${paragraphs(shown).join('<p>')}</article>`;

test.each([
  ['article', story(12)],
  ['documentation', '<title>Installing</title><h1>Installing</h1><p>Run this once.</p><pre>make install</pre>'],
  ['other', '<meta property="og:type" content="website"><h1>Returns</h1><p>Send it back within a month.</p>'],
])('a page is told to be %s', async (kind, html) => {
  expect((await converted(html)).kind).toBe(kind);
});

test('an article that lacks the text that it announces is no A, unless the user chose less', async () => {
  expect((await converted(story(12))).quality.grade).toBe('A');
  expect((await converted(story(3))).quality).toMatchObject({
    grade: 'B',
    reasons: ['only 25% of the text that its structured data announces was found'],
  });
  expect((await converted(story(12), { rules: { selector: 'h1' } })).quality.grade).toBe('A');
});
