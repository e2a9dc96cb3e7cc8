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
  ['0001-01-01T00:00:00Z', undefined],
  ['2025-13-45', undefined],
])('the date %s is %s', (date, publishedAt) => {
  expect(read(`<meta name="date" content="${date}">`).publishedAt).toBe(publishedAt);
});
