import { expect, test } from 'vitest';
import { article, extract, PROSE } from './pages.js';

test('a selector keeps all its matches, in order and once, with their ancestors', () => {
  const page =
    '<div class="wrap">out<p class="a">one <b class="a">two</b></p><p>out</p></div><nav class="a">three</nav>';
  const { html, dropped, visibleWords, keptWords } = extract(page, { selector: '.a' });
  expect(html).toBe('<div class="wrap"><p class="a">one <b class="a">two</b></p></div><nav class="a">three</nav>');
  expect(dropped[0]).toEqual({ text: 'out', words: 1, reason: 'outside the selector' });
  expect([visibleWords, keptWords]).toEqual([5, 3]);
});

test('a selector reaches hidden content', () => {
  expect(extract(article('<div hidden><p id="x">Asked for</p></div>'), { selector: '#x' }).text).toBe('Asked for');
});

test.each(['body', 'html'])('the selector %s keeps the whole page', (selector) => {
  expect(extract(article(''), { selector }).text).toMatch(/Pricing.*Copyright/);
});

test.each(['#absent', 'title'])('the selector %s matches no content, and falls back with a warning', (selector) => {
  const { text, warnings } = extract(article(''), { selector });
  expect(text).toBe(extract(article('')).text);
  expect(warnings).toEqual([
    { message: expect.stringContaining(`"${selector}" matched nothing`), partial: false, isUnmatchedSelector: true },
  ]);
});

test.each([{}, { selector: 'article' }, { wholePage: true }])('remove works beside %j', (rules) => {
  const { text, dropped } = extract(article('<p class="x">Gone</p>'), { ...rules, remove: ['.x', '.absent'] });
  expect(text).toContain(PROSE[2]);
  expect(text).not.toContain('Gone');
  expect(dropped).toContainEqual({ text: 'Gone', words: 1, reason: 'removed by a selector' });
});

test('the whole page is all that can be seen', () => {
  const { text } = extract(article('<p hidden>secret</p><style>.secret{}</style>'), { wholePage: true });
  expect(text).toMatch(/Pricing.*River mills.*Copyright/);
  expect(text).not.toContain('secret');
});

test('a wrong selector is a usage error that names it', () => {
  expect(() => extract('<p>x', { selector: 'p[' })).toThrow('"p[" is not a CSS selector');
});

test('a selector reaches the text of a page that is all in <noscript>', () => {
  const page = `<body><p>Loading</p><noscript><p>${PROSE.join('</p><p>')}</p></noscript>`;
  expect(extract(page, { selector: 'noscript' })).toMatchObject({ text: PROSE.join(''), warnings: [] });
  expect(extract(page, { remove: ['noscript'] }).text).toBe('Loading');
});
