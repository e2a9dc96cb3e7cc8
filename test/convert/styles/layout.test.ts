import { expect, test } from 'vitest';
import { prose } from '../../support/prose.js';
import { converted } from '../support.js';
import { SCRIPT, styled } from './support.js';

const cells = (...texts: string[]) =>
  `<div style="display:table-row">${texts.map((text) => `<div style="display:table-cell">${text}</div>`).join('')}</div>`;
const lines = (...texts: string[]) => texts.map((text) => `<div>${text}</div>`).join('\n');
const notion = (kind: string, marker: string, text: string, inner = '') =>
  `<div class="notion-selectable notion-${kind}-block"><div style="display:flex"><div><div>${marker}</div></div>` +
  `<div><div style="display:flex"><div style="white-space:pre-wrap">${text}</div></div>${inner}</div></div></div>`;
const cipher = (text: string) => Buffer.from([42, ...Buffer.from(text).map((byte) => byte ^ 42)]).toString('hex');
const icons = (...markup: string[]) =>
  `<table><tr><th>Plan<th>Tea${markup.map((icon, at) => `<tr><td>p${at}<td>${icon}`).join('')}</table>`;

test.each([
  [
    'blocks',
    '.a span{display:block}',
    '<div class="a"><span>green tea</span><span>black tea</span></div>',
    'green tea\n\nblack tea',
  ],
  ['a row', '.a{display:flex}', '<p class="a"><span>green</span><span>black</span>white</p>', 'green black white'],
  ['blocks in a row', 'p{display:flex}b{display:block}', '<p><b>green</b><b>black</b></p>', '**green** **black**'],
  [
    'a column',
    '.a{display:flex;flex-direction:column}',
    '<p class="a"><span>green</span><span>black</span></p>',
    'green\n\nblack',
  ],
  ['a price in a row', '.a{display:flex}', '<p class="a"><span>$</span><span>40</span></p>', '$40'],
  [
    'letters and tags in boxes',
    'span{display:inline-block}',
    '<p><span>T</span><span>ea</span> <span>green</span><span>black</span>.</p>',
    'Tea green black.',
  ],
  ['a block in a heading', 'small{display:block}', '<h2>Green<small>and black</small></h2>', '## Green and black'],
  [
    'spans for paragraphs',
    '',
    '<span data-as="p">green tea</span><span data-as="p">black tea</span>',
    'green tea\n\nblack tea',
  ],
  ['kept line ends', 'p.a{white-space:pre-line}', '<p class="a">green\nblack</p>', 'green  \nblack'],
  [
    'a table of boxes',
    '',
    `<div style="display:table">${cells('<b>Tea</b>', '<b>Year</b>', '<b>Price</b>')}${cells('Green', '', '4')}${cells('Black', '2020', '5')}</div>`,
    '| **Tea** | **Year** | **Price** |\n| --- | --- | --- |\n| Green |  | 4 |\n| Black | 2020 | 5 |',
  ],
  [
    'a table by classes',
    '.t{display:table}.h{display:table-header-group}.r{display:table-row}.r>*{display:table-cell}',
    '<div class="t"><div class="h"><p class="r"><span>Tea</span><span>Price</span></p></div><p class="r"><a href="/g">Green</a><span>4</span></p></div>',
    '| Tea | Price |\n| --- | --- |\n| [Green](https://example.com/g) | 4 |',
  ],
  [
    'columns that are no table',
    '',
    `<div style="display:table">${cells('<p>Green tea.</p>', '<p>Black tea.</p>')}</div>`,
    'Green tea.\n\nBlack tea.',
  ],
  [
    "Notion's lists",
    '',
    notion('bulleted_list', '•', 'green', notion('bulleted_list', '', 'sencha')) +
      notion('bulleted_list', '', 'black') +
      notion('numbered_list', '1.', 'boil') +
      notion('numbered_list', '', 'pour'),
    '- green\n  - sencha\n- black\n\n1. boil\n2. pour',
  ],
  [
    'items by style',
    '.i{display:list-item}',
    '<div class="i">green</div> <div class="i">black</div>',
    '- green\n- black',
  ],
  [
    'items by role',
    '',
    '<div role="list"><div role="listitem">green</div><div role="listitem">black</div></div>',
    '- green\n- black',
  ],
  [
    'a preformatted box',
    '',
    '<div style="white-space:pre"><span>if</span> a:\n    b(*c)</div>',
    '```\nif a:\n    b(*c)\n```',
  ],
  ['a preformatted label', '', '<div style="white-space:pre">green tea</div>', 'green tea'],
  ['a code element a line', '', '<pre><code>import a</code><code>a.run()</code></pre>', '```\nimport a\na.run()\n```'],
  ['a prompt beside its command', '', '<pre><code>$ </code><code>ls\npwd</code></pre>', '```\n$ ls\npwd\n```'],
  [
    'block spans in a listing',
    '.l{display:block}',
    '<pre><span class="l">a</span><span class="l">b</span></pre>',
    '```\na\nb\n```',
  ],
  [
    'a diff',
    '',
    `<div class="diff">${lines(' def a():', '-    b()', '+    c()')}</div>`,
    '```diff\n def a():\n-    b()\n+    c()\n```',
  ],
  ['JSON', '', `<div>${lines('{', '&nbsp;&nbsp;"a": 1', '}')}</div>`, '```json\n{\n  "a": 1\n}\n```'],
  [
    'lines indented by margins',
    '.m{font-family:Menlo}',
    '<div class="m"><div>a:</div><div style="padding-left:2ch">b: 1</div></div>',
    '```\na:\n  b: 1\n```',
  ],
  ['pros and cons', '', `<div>${lines('Green tea', '+ mild', '- dear')}</div>`, 'Green tea\n\n\\+ mild\n\n\\- dear'],
  [
    'icons in cells',
    '',
    icons(
      '<svg class="icon-check"></svg>',
      '<svg class="icon-x"></svg>',
      '<span><i class="fa fa-times-circle"></i></span>',
      '<svg><use href="#checkmark"/></svg>',
      '<svg class="icon-box translate-x-full"></svg>',
    ),
    '| Plan | Tea |\n| --- | --- |\n| p0 | ✓ |\n| p1 | ✗ |\n| p2 | ✗ |\n| p3 | ✓ |\n| p4 |  |',
  ],
  [
    'letters',
    '',
    '<ol type="a"><li>boil<li><b>pour</b><li value="27">wait</ol>',
    '- a. boil\n- b. **pour**\n- aa. wait',
  ],
  [
    'Roman numerals by style',
    '.r{list-style:upper-roman}',
    '<ol class="r" start="4"><li>boil<li>pour</ol>',
    '- IV. boil\n- V. pour',
  ],
  [
    'TeX in an attribute',
    '',
    '<p>So <span class="math-inline" data-math="x^2"><span class="katex">x2</span></span>.</p>',
    'So $x^2$.',
  ],
  ['displayed TeX', '', '<div data-type="block-math" data-latex="a+b"><span>a+b</span></div>', '$$a+b$$'],
  [
    'what Cloudflare took for an address',
    '',
    `<pre>npm install <a href="/cdn-cgi/l/email-protection" class="__cf_email__" data-cfemail="${cipher('tea@1.2')}">[email&#160;protected]</a></pre>`,
    '```\nnpm install tea@1.2\n```',
  ],
  [
    'a link to an address',
    '',
    `<p>Write to <a href="/cdn-cgi/l/email-protection#${cipher('a@b.org')}">us</a> about tea.</p>`,
    'Write to [us](mailto:a@b.org) about tea.',
  ],
])('%s', async (_, css, body, markdown) => {
  const { middle, quality } = await styled(css, body);
  expect(middle).toBe(markdown);
  expect(quality).toMatchObject({ grade: 'A', recall: 1, noise: 0 });
});

test.each([
  '<div><p>Was this helpful?</p><button>Yes</button><button>No</button></div>',
  '<div>Was this helpful? <a href="#">Yes</a> <a href="#">No</a></div>',
  '<div><span>War das hilfreich?</span><button>Ja</button><button>Nein</button></div>',
  '<p>Was this page helpful? Yes No</p>',
  '<div><button>Like</button> <button>Reply</button></div>',
  '<div><a href="#">Like</a> <a href="#">Reply</a></div>',
  '<div><span role="button">Me gusta</span> · <span role="button">Responder</span></div>',
  '<button>Copy link</button>',
  '<div><a href="#">Copy link</a></div>',
  '<div class="slot"><span>advertisement</span></div>',
  '<p>Anzeige</p>',
])('a widget leaves nothing: %s', async (widget) => {
  expect((await styled('', widget)).middle).toBe('');
  expect((await styled('', `${widget}<pre>ls</pre>`, '<meta name="generator" content="Docusaurus">')).middle).toBe(
    '```\nls\n```',
  );
});

test.each([
  ['<p>Press <button>Copy link</button> to share it.</p>', 'Press Copy link to share it.'],
  ['<h2>Advertisement</h2>', '## Advertisement'],
  ['<ul><li>Advertisement<li>Copy link</ul>', '- Advertisement\n- Copy link'],
])('the same words stay in the text: %s', async (body, markdown) => {
  expect((await styled('', body)).middle).toBe(markdown);
});

test('a free article that stands only in JSON-LD is exported, and a paid or shown one is not', async () => {
  const [first, second] = [prose('tea'), prose('pots')];
  const page = (more: object, body = '<div id="root"></div>') => {
    const item = { '@type': 'NewsArticle', headline: 'Tea', articleBody: `${first}\n${second}`, ...more };
    return converted(`<script type="application/ld+json">${JSON.stringify(item)}</script>${SCRIPT}${body}`);
  };
  const free = await page({});
  expect([free.markdown.trim(), free.signals.shell]).toEqual([`# Tea\n\n${first}\n\n${second}`, undefined]);
  const teaser = '<main><p>Subscribe to read on.</p><div id="root"></div></main>';
  expect((await page({ isAccessibleForFree: 'False' }, teaser)).markdown).not.toContain(second);
  const shown = await page({}, `<main><p>${first}</p><p>${second}</p><div id="app"></div></main>`);
  expect(shown.markdown.split(second)).toHaveLength(2);
});

test.each([
  '<p class="byline">By Ada Lund</p><a rel="author" href="/a">View all of Ada Lund\'s posts.</a>',
  '<div class="author-bio"><h2 class="author-title">By Ada Lund</h2><p>Writer.</p><a rel="author" href="/a">View all of Ada Lund\'s posts.</a></div>',
  '<a rel="author" href="/a">View all of Ada Lund\'s posts.</a><div><span class="byline">By Ada Lund</span></div>',
  '<p>By Ada Lund <a rel="author" href="/a">View all of Ada Lund\'s posts.</a></p>',
  '<span class="byline">Von Ada Lund</span> <a rel="author" href="/a">Alle Beiträge von Ada Lund anzeigen</a>',
])('the author is the name that a link shares with the byline: %s', async (byline) => {
  const { metadata } = await converted(`<article><h1>Tea</h1>${byline}<p>${prose('tea')}</p></article>`);
  expect(metadata.author).toBe('Ada Lund');
});
