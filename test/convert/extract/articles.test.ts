import { describe, expect, test } from 'vitest';
import { readHead } from '../../../src/convert/extract/head.js';
import { findTitle } from '../../../src/convert/extract/landmarks.js';
import { readLayout } from '../../../src/convert/extract/layout.js';
import { parseIndexed } from '../../../src/convert/html/parse.js';
import { extract, newsPage, PROSE } from './pages.js';

const paragraphs = (count: number, from = 0) =>
  Array.from({ length: count }, (_, at) => `<p>${PROSE[(from + at) % 3]} Part ${from + at}.</p>`).join('');
const STORY = '/region/2026/the-bridge-closes-for-two-years-48213';
const NEWS = '<script type="application/ld+json">{"@type":"NewsArticle","headline":"River mills"}</script>';
const ADDRESS = '<meta property="og:url" content="https://avis.example/mills">';
const inNews = (fragment: string) =>
  ADDRESS + newsPage(paragraphs(4) + fragment + paragraphs(4, 4)).replace('<!doctype html>', '') + NEWS;

describe('a news article', () => {
  test.each([
    `<p><b>Les også:</b> <a href="${STORY}">Brua stenger i to år etter flommen i høst</a></p>`,
    `<p>【関連記事】<a href="${STORY}">橋が二年間通行止めに、秋の洪水で損傷</a></p>`,
    `<ul><li><a href="${STORY}">Most bude dva roky zavřený kvůli povodni</a></li><li><a href="${STORY}1">Mlynáři letos slaví sto let od založení spolku</a></li></ul>`,
    `<figure><h4>Mest lest</h4><ul>${[1, 2, 3].map((at) => `<li><a href="https://avis.example${STORY}${at}">Brua stenger i ${at} år etter flommen</a></li>`).join('')}</ul></figure>`,
    `<div class="k3"><a href="${STORY}"><img src="/bru.jpg"><h3>Brua stenger i to år etter flommen</h3></a></div>`,
    '<div class="x1"><span>Advertisement</span></div>',
    '<div class="x2">Anzeige</div>',
    '<form><p>Få dagens viktigste saker rett i innboksen hver morgen.</p><input><button>Meld på</button></form>',
  ])('drops %s', (fragment) => {
    expect(extract(inNews(fragment)).text).toBe(extract(inNews('')).text);
  });

  test.each([
    `<p>The council has said that <a href="${STORY}">the bridge will close for two years</a>.</p>`,
    '<p><a href="/uploads/2026/03/survey-of-the-river-mills.pdf">The full survey of the eleven mills</a></p>',
    '<figure><img src="/wheel.jpg"><figcaption>The last wheel, seen from the bridge.</figcaption></figure>',
  ])('keeps %s', (fragment) => {
    expect(extract(inNews(fragment)).html).toContain(fragment);
  });
});

test('a section that is sent once for each width of screen is kept once', () => {
  const variant = `<div class="variant"><h2>The books</h2>${paragraphs(5)}</div>`;
  expect(extract(newsPage(variant.repeat(3))).text.split('Part 4.')).toHaveLength(2);
});

test('a blog that holds code loses its comments', () => {
  const code = `<pre>${'grind --fine rye\n'.repeat(10)}</pre>`;
  const page = newsPage(code)
    .replace('<div class="container">', '<main>')
    .replaceAll(/Reader \d/g, '<a href="/u">$&</a>');
  const { text } = extract(page);
  expect(text).toContain('grind --fine');
  expect(text).not.toMatch(/Another story|Thanks for writing/);
});

test('a headline in Japanese is found by the words of the title', () => {
  const page = parseIndexed('<title>川の水車が止まる｜毎朝新報</title><h1>ニュース</h1><h1>川の水車が止まる</h1>');
  expect(findTitle(readLayout(page.body), readHead(page))).toBe(1);
});

test('a hidden frame is dropped', () => {
  const frame = '<iframe title="Tracker" src="https://ads.example/sync" style="display:none"></iframe>';
  expect(extract(newsPage(frame) + frame).html).not.toContain('iframe');
});

test('a headline that ends a breadcrumb trail is no list, and is written once', () => {
  const headline = '<h1 class="entry-title">River mills</h1>';
  const trail = `<ol class="breadcrumb"><li><a href="/">Home</a></li><li>${headline}</li></ol><h2>River mills</h2>`;
  const { html } = extract(newsPage().replace(headline, trail));
  expect(html.split('River mills')).toHaveLength(2);
  expect(html).not.toContain('<li>');
});

test('an article that is the one item of a list is no list', () => {
  const page = newsPage().replace('<article', '<ul><li><article').replace('</article>', '</article></li></ul>');
  const { html } = extract(page);
  expect(html).toContain(PROSE[2]);
  expect(html).not.toContain('<li>');
});
