import { expect, test } from 'vitest';
import { readMetadata } from '../../../src/convert/extract/index.js';
import { parsePage } from '../../../src/convert/parse-page.js';

const read = (html: string) => readMetadata(parsePage({ html, url: 'https://example.com/docs/a' }));
const linked = (data: unknown) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;

test('meta tags are read', () => {
  const page = `<html lang="pt_BR"><title> Mills\n</title><meta NAME="Description" content="About mills">
    <meta name="author" content="Ana"><meta property="article:published_time" content="2025-03-04T10:00:00Z">
    <link rel="canonical" href="b"><meta name="robots" content="follow"><meta name="robots" content="NOINDEX">`;
  expect(read(page)).toEqual({
    title: 'Mills',
    description: 'About mills',
    language: 'pt-BR',
    author: 'Ana',
    publishedAt: '2025-03-04T10:00:00Z',
    canonicalUrl: 'https://example.com/docs/b',
    noindex: true,
  });
});

test('JSON-LD is read through its graph, past a broken script', () => {
  const graph = [
    { '@type': 'WebSite', description: 'The site' },
    {
      '@type': ['NewsArticle'],
      headline: 'Tea &amp; rice',
      author: [{ '@id': '#a' }, 'Bo'],
      datePublished: '2025-03-04',
    },
    { '@type': 'Person', '@id': '#a', name: 'Ana' },
  ];
  const page = `<script type="application/ld+json">{broken</script>${linked({ '@graph': graph })}`;
  expect(read(page)).toEqual({ title: 'Tea & rice', author: 'Ana, Bo', publishedAt: '2025-03-04' });
});

test('the page itself is read last', () => {
  const page = `<svg><title>Icon</title></svg><header><h1>Mills<a href="#m">¶</a></h1><span class="byline">By Ana</span>
    <time datetime="2025-03-04">Tuesday</time></header>`;
  expect(read(page)).toEqual({ title: 'Mills', author: 'Ana', publishedAt: '2025-03-04' });
});

test('what is not said of this page is left out', () => {
  const page = `<link rel="canonical" href="file:///build/a.html"><meta name="robots" content="max-image-preview:none">
    <h1></h1><p>Opens <time datetime="2030-01-01">soon</time></p><div id="comments"><b class="author">Reader</b></div>`;
  expect(read(page)).toEqual({});
});

test.each([
  ['<title>Installing — Tool 2.0</title><h1>Installing</h1>', 'Installing'],
  ['<title>Installing | Tool</title><meta property="og:site_name" content="Tool">', 'Installing'],
  ['<title>Installing | Tool</title><h1>Tool</h1>', 'Installing | Tool'],
  ['<title>Tool | Installing</title><h1>Tool</h1><h1>Installing</h1>', 'Tool | Installing'],
  ['<title>Tool | Installing</title><h1><a href="/">Tool</a></h1>', 'Tool | Installing'],
  ['<title>Set-up guide</title><h1>Set</h1>', 'Set-up guide'],
])('the title of %s is %s', (page, title) => {
  expect(read(page).title).toBe(title);
});

test.each([
  ['/', '<h1>Tool</h1><h2>Routes <a href="#routes">¶</a></h2><p>Text.</p>', 'Routes'],
  ['/docs/', '<h1>Serverless</h1><p>Text.</p>', 'Serverless'],
  ['/', '<h1>Tool</h1><p>Text.</p><h2>Installing</h2>', 'Tool'],
  ['/docs/a', '<h1>Tool</h1><h2>Synopsis</h2>', 'Tool'],
  ['https://other.example/', '<h1>Tool</h1><h2>Synopsis</h2>', 'Tool'],
])('a page titled like its link to %s, with %s, is titled %s', (home, content, title) => {
  expect(read(`<title>Tool</title><nav><a href="${home}">Tool</a></nav>${content}`).title).toBe(title);
});

test("a home page keeps its site's name", () => {
  const html = '<title>Tool</title><a href="/">Tool</a><h1>Build faster</h1>';
  expect(readMetadata(parsePage({ html, url: 'https://example.com/index.html' })).title).toBe('Tool');
});

test.each([
  ['March 4th, 2025', '2025-03-04'],
  ['Tue, 4 Mar 2025 23:00:00 GMT', '2025-03-04'],
  ['2025年3月4日', '2025-03-04'],
  ['2025-03-04 10:00:00+01:00', '2025-03-04T10:00:00+01:00'],
  ['03/04/2025', undefined],
  ['03.04.2025, 10:15', '2025-04-03'],
  ['23/04/2025', '2025-04-23'],
  ['4/23/2025', '2025-04-23'],
  ['23/24/2025', undefined],
  ['0001-01-01T00:00:00Z', undefined],
  ['2025-13-45', undefined],
])('the date %s is %s', (date, publishedAt) => {
  expect(read(`<meta name="date" content="${date}">`).publishedAt).toBe(publishedAt);
});

test.each([
  ['Rain closes the harbour', 'Rain closes the harbour', 'Rain closes the harbour'],
  ['<b>Weather</b> Rain closes the harbour', 'Rain closes the harbour', 'Rain closes the harbour'],
  ['<b>Wetter</b> Regen sperrt den Hafen', 'Wetter: Regen sperrt den Hafen', 'Wetter: Regen sperrt den Hafen'],
  ['大雨で港が閉鎖', '大雨で港が閉鎖 | 新聞', '大雨で港が閉鎖'],
])('a story headed %s is titled by its headline', (h1, headline, title) => {
  const page = `<title>Harbour news today</title>${linked({ '@type': 'NewsArticle', headline })}<h1>${h1}</h1>`;
  expect(read(page).title).toBe(title);
});

test.each([
  '<div><h2 class="author-title">By Ana Li</h2><a rel="author" href="/?author=1">View all of Ana Li\'s posts.</a></div>',
  '<div><h2 class="author-title">Von Ana Li</h2><a rel="author" href="/?author=1">Alle Beiträge von Ana Li ansehen.</a></div>',
  '<meta property="og:site_name" content="The Mill"><meta name="author" content="The Mill"><p class="byline">By Ana Li</p>',
  '<meta name="author" content="al@example.com"><h1>Mills</h1><p>Par <a href="/auteur/al">Ana Li</a></p>',
])('the author of %s is a person', (page) => {
  expect(read(page).author).toBe('Ana Li');
});

test.each([
  linked({
    '@type': 'BreadcrumbList',
    itemListElement: [
      { position: 2, item: { name: 'Küche' } },
      { position: 1, name: 'Start' },
      { position: 3, name: 'Kessel' },
    ],
  }),
  '<nav aria-label="Breadcrumb"><ol><li><a href="/">Start</a> ›<li><a href="/k">Küche</a><li>/<li>Kessel</ol></nav>',
  '<p class="breadcrumbs">Sie sind hier: <a href="/">Start</a> » <a href="/k">Küche</a> » Kessel</p>',
  `<div class="breadcrumbs"><p>Hier: <a href="/">Start</a> » <a href="/k">Küche</a> » Kessel</p>
    <p class="trace"><a href="/b">Bad</a> • <a href="/f">Flur</a></p></div>`,
])('breadcrumbs are read from %s', (page) => {
  expect(read(page).breadcrumbs).toEqual(['Start', 'Küche', 'Kessel']);
});

test.each([
  linked({ '@type': 'Article', dateModified: '2025-03-05' }),
  '<meta property="article:modified_time" content="2025-03-05">',
  '<time class="updated" datetime="2025-03-05">Wednesday</time>',
])('the date of the last change is read from %s', (page) => {
  expect(read(page)).toEqual({ modifiedAt: '2025-03-05' });
});

test.each([
  '<meta property="og:type" content="article"><title>News</title><h1><span>Harbour</span> - <span>The ferry sails again today</span></h1>',
  '<title>Harbour: The ferry sails again today | The Mill</title>',
])('a kicker is no part of the title in %s', (page) => {
  const social = '<meta property="og:title" content="The ferry sails again today">';
  expect(read(social + page).title).toBe('The ferry sails again today');
});
