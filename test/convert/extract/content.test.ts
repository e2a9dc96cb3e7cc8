import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { article, extract, FOOTER, MENU, newsPage, PROSE } from './pages.js';

const FRAGMENTS = {
  'a code comment': '<pre><code><span class="token comment"># keep me</span>\nrun()</code></pre>',
  'code in a toolbar': '<div class="code-toolbar"><pre><button>Copy</button><code>ls</code></pre></div>',
  'code with a gutter':
    '<table><tbody><tr><td class="gutter"><pre>1\n2</pre></td><td class="code"><pre>cd app\nmake</pre></td></tr></tbody></table>',
  'hidden tabs':
    '<div role="tablist"><button role="tab">npm</button><button role="tab">pnpm</button></div><div role="tabpanel"><pre>npm i</pre></div><div role="tabpanel" hidden><pre>pnpm add</pre></div>',
  'a panel that a button opens':
    '<button aria-controls="x1">Is it open in winter?</button><div id="x1" hidden><p>Only when the river is not frozen.</p></div>',
  'closed details': '<details><summary>More</summary><p>The sluice is oak.</p></details>',
  'a table with short and empty cells':
    '<table><tbody><tr><th>Zone</th><th>Item</th></tr><tr><td rowspan="2">North</td><td>✓</td></tr><tr><td></td></tr></tbody></table>',
  'a formula': '<p><span class="MathJax_Preview">n2</span><script type="math/tex">n^2</script></p>',
  'a formula on its own': '<div class="math"><math><mi>x</mi></math></div>',
  'a lazy image': '<img alt="Map" src="data:image/gif;base64,R0lGOD" data-src="/map.png">',
  'a figure': '<figure><img src="/wheel.png"><figcaption>The last wheel, seen from the bridge.</figcaption></figure>',
  'a short list': '<p>Bring:</p><ul><li><span>Ticket</span></li><li><p>Coat</p></li><li><a href="/m">Map</a></li></ul>',
  'a section':
    '<h2>Cookies</h2><p>The baker next door makes them from the same flour, and they sell out by noon.</p><hr>',
};

describe.each([
  ['a plain site', article],
  ['a news site', newsPage],
])('an article on %s', (_, page) => {
  test('keeps its title and text, and drops the boilerplate', () => {
    expect(extract(page('')).text.replaceAll(' ', '')).toBe(`River mills${PROSE.join('')}`.replaceAll(' ', ''));
  });

  test.each(Object.entries(FRAGMENTS))('keeps %s', (_, fragment) => {
    expect(extract(page(fragment)).html).toContain(fragment);
  });

  test('drops what is hidden', () => {
    const hidden = `<div hidden><p>Secret one. ${PROSE[0]}</p></div><p>Open <span style="display: none">secret</span>daily.</p>
      <script>secret()</script><!-- secret --><template>secret</template><noscript>secret</noscript>`;
    expect(extract(page(hidden)).html).not.toMatch(/secret/i);
  });
});

describe('a long article', () => {
  const paragraphs = Array.from({ length: 40 }, (_, at) => `<p>${at}. ${PROSE[at % 3]}</p>`).join('');
  const page = (rest: string) => `<!doctype html><title>River mills</title><meta property="og:type" content="article">
    ${MENU}<main><article class="post"><h1>River mills</h1>${paragraphs}${rest}</article></main>${FOOTER}`;

  test.each([
    ...Object.values(FRAGMENTS),
    '<h2>Prices</h2><table class="menu"><tbody><tr><td>Soup</td><td>4</td></tr><tr><td>Pie</td><td>6</td></tr></tbody></table>',
    '<p>Read:</p><ul><li><a href="/a">Install guide</a></li><li><a href="/b">API reference</a></li></ul>',
    '<div class="listing"><div class="name">app.js</div><pre><code>run()</code></pre></div>',
    '<div class="faq"><button aria-expanded="false">Open in winter?</button><div hidden><p>On Sundays.</p></div></div>',
    '<section><h2>Hours</h2><p>Nine to five.</p></section>',
    '<aside class="note"><p>Tickets are not refundable.</p></aside>',
    '<section class="footnotes"><ol><li id="fn1"><p>Smith, 1999.</p></li></ol></section>',
  ])('keeps %s at its end', (fragment) => {
    expect(extract(page(fragment)).html).toContain(fragment);
  });

  test('keeps a linked card between its paragraphs', () => {
    const card = '<a href="/plans"><h2>Plans</h2><p>Compare tiers</p></a>';
    expect(extract(page(card + paragraphs)).html).toContain(card);
  });

  test('drops the buttons that close it', () => {
    const buttons = '<ul class="share"><li><a href="/x">Tweet</a></li><li><a href="/y">Email</a></li></ul>';
    expect(extract(page(buttons)).text).not.toContain('Tweet');
  });
});

test.each([
  '<div class="menu"><h2>Suppen</h2><ul><li>Gulasch 5 €</li><li>Tomate 4 €</li></ul></div>',
  '<h2 class="anchor anchorWithStickyNavbar_LWe7" id="navigation">Navigation</h2><p>Use the menu.</p>',
  '<div id="consent"><h2>Consent</h2><p>You may withdraw.</p></div>',
  '<blockquote><p>Short quote.</p><footer>Ann</footer></blockquote>',
  '<section><p>Do more.</p><footer>Source: Ann</footer></section>',
  '<dl><dt>Why?</dt><dd style="display:none">Because we can.</dd></dl>',
])('a small page keeps %s, which only looks like boilerplate', (fragment) => {
  const { html } = extract(`<title>Inn</title>${MENU}<h1>Inn</h1><p>${PROSE[0]}</p>${fragment}${FOOTER}`);
  expect(html).toContain(fragment);
  expect(html).not.toMatch(/Pricing|Copyright/);
});

test.each([
  [
    'Chinese',
    '河边的磨坊',
    [
      '这条河发源于北部的山区，流经九十英里后汇入大海。沿途它推动着十一座磨坊的水轮，其中大多数建于同一个年代。',
      '每座磨坊都记下了所磨的谷物，这些账本保存至今。账本显示，当地曾两次歉收，磨坊主两次都把面粉借给了村民。',
      '如今只有一个水轮还在转动。看守人每周六打开水闸。',
    ],
  ],
  [
    'Japanese',
    '川の水車',
    [
      'この川は北の丘に源を発し、九十マイル流れて海に注ぐ。途中で十一の水車を回すが、その多くは同じ時期に建てられた。',
      'どの水車小屋も挽いた穀物を帳簿に残しており、それは今も残っている。凶作が二度あったことがわかる。',
      '今も回っている水車は一つだけだ。番人は土曜日に水門を開ける。',
    ],
  ],
  [
    'Korean',
    '강가의 방앗간',
    [
      '이 강은 북쪽 언덕에서 시작해 구십 마일을 흐른 뒤 바다와 만난다. 그 길에서 열한 개의 물레방아를 돌리는데, 대부분 같은 시기에 지어졌다.',
      '방앗간마다 빻은 곡식을 장부에 적었고, 그 장부는 지금도 남아 있다. 흉년이 두 번 들었음을 알 수 있다.',
      '오늘날에는 물레방아 하나만 돌아간다. 관리인은 토요일마다 수문을 연다.',
    ],
  ],
])('an article in %s is found', (_, title, prose) => {
  const { text } = extract(newsPage('', { title, prose }));
  expect(text.replaceAll(' ', '')).toBe([title, ...prose].join('').replaceAll(' ', ''));
});

describe('a small page', () => {
  test.each([
    '<p>core</p>',
    'bare text',
    '<h1>Home</h1><a href="/a">A</a> <a href="/b">B</a>',
    '<h1>Index</h1><p>Pick one.</p><ul><li><a href="/a">Privacy policy</a></li><li><a href="/b">Log in</a></li></ul>',
    '<ul><li><a href="/a">Next</a></li></ul><h1>Page 2</h1><p>Text.</p><a href="/">Home</a>',
    '<h1>Cookies</h1><p>We use cookies.</p><p>Copyright 2026</p>',
    '<form><h1>Report</h1><p>All in one form.</p></form>',
    '<div class="has-sidebar"><p>Wrapped.</p></div>',
    '<header><h1>Title</h1><p>Lead.</p></header><main><p>Body.</p></main>',
    '<main><h1>News</h1><article><h2>One</h2><p>First.</p></article><article><h2>Two</h2></article></main>',
    '<img src="/only.png">',
  ])('loses nothing: %s', (html) => {
    expect(extract(html).html).toBe(html);
  });

  test('loses its menu and footer', () => {
    expect(extract(`${MENU}<h1>Hi</h1><p>Short.</p>${FOOTER}`).html).toBe('<h1>Hi</h1><p>Short.</p>');
    expect(extract(`${MENU}<main>Hi</main><aside>Our other sites</aside>${FOOTER}`).html).toBe('<main>Hi</main>');
  });

  test('with no markup for boilerplate is kept whole', () => {
    const words = fc.array(fc.constantFrom('home', 'share', 'next', 'river', 'login', '2026', '©'), { minLength: 1 });
    const shapes = ['<p>%</p>', '<h2>%</h2>', '<div>%</div>', '<ul><li><a href="/a">%</a></li></ul>', '<pre>%</pre>'];
    const part = fc.tuple(fc.constantFrom(...shapes, `<p>${PROSE[0]}</p>`), words);
    const page = fc
      .array(part, { maxLength: 15 })
      .map((parts) => parts.map(([shape, text]) => shape.replace('%', text.join(' '))).join(''));
    fc.assert(
      fc.property(page, (html) => extract(html).html === html),
      { seed: 1, numRuns: 200 },
    );
  });

  test('whose content is one image keeps it, without the menu', () => {
    expect(extract(`${MENU}<main><img src="/map.png"></main>${FOOTER}`).html).toBe('<main><img src="/map.png"></main>');
  });

  test('with no content is empty', () => {
    const shell = '<div id="app"></div><noscript>You need to enable JavaScript to run this app.</noscript>';
    expect(extract(shell)).toMatchObject({ text: '', visibleWords: 0, keptWords: 0 });
  });
});

test('an index page keeps its links', () => {
  const items = Array.from({ length: 300 }, (_, at) => `<li><a href="/api/${at}">function${at}</a></li>`).join('');
  for (const content of [
    `<main><h1>API</h1><ul>${items}</ul></main>`,
    `<main><h1>API</h1><nav><ul>${items}</ul></nav></main>`,
    `<h1>API</h1><p>${PROSE[0]}</p><ul>${items}</ul>`,
  ])
    expect(extract(MENU + content + FOOTER).html).toBe(content);
});

test('a manual keeps its short lines, notes and entries, and drops its own navigation', () => {
  const entries = Array.from({ length: 30 }, (_, at) => `<dt id="menu.share${at}">share${at}()</dt><dd>See also</dd>`);
  const content = `<h1>menu</h1><p>Since 2.0</p><aside class="note">Deprecated.</aside><dl>${entries.join('')}</dl><section id="navigation"><h2>Navigation</h2><p><a href="/nav">Guide</a></p></section>`;
  const pager = '<nav class="pagination"><a href="/p">Previous</a><a href="/n">Next</a></nav>';
  const page = `<meta name="generator" content="Docusaurus v3">${MENU}<main><article>${content}${pager}</article></main>`;
  expect(extract(page).html).toBe(`<main><article>${content}</article></main>`);
});

test('components keep their parts, whatever those are called', () => {
  const main = `<main><h1>Parts</h1><div class="card card--has-footer"><h2>Head</h2><div class="card-footer"><a href="/x">Go</a></div></div>
    <div class="tab-group__nav"><div role="tablist"><div role="tab">A</div></div></div><div role="tabpanel">One</div>
    <div class="tsd-comment"><p>The name.</p></div></main>`;
  expect(extract(MENU + main).html).toBe(main);
});

test('a table of contents goes when it only repeats the headings', () => {
  const contents = (href: string) => `<div class="toc"><ul><li><a href="${href}">Wheels</a></li></ul></div>`;
  expect(extract(article(contents('#wheels'))).text).not.toContain('Wheels');
  expect(extract(article(contents('wheels.html'))).text).toContain('Wheels');
});

test('an article behind a cookie dialog is kept, without the dialog', () => {
  const main = `<main aria-hidden="true"><h1>Mills</h1><p>${PROSE[2]}</p></main>`;
  const dialog = `<div role="dialog"><h1>Your privacy</h1><p>We use cookies. ${PROSE[0]} ${PROSE[1]}</p></div>`;
  expect(extract(main + dialog).html).toBe(main);
});

test('a page that is hidden until a script shows it is kept', () => {
  const { text } = extract(
    `<p>Loading</p><div style="display:none"><h1>Mills</h1><p>${PROSE.join('</p><p>')}</p></div>`,
  );
  for (const paragraph of PROSE) expect(text).toContain(paragraph);
});

test('a page whose text is all in <noscript> is read from there', () => {
  const { html } = extract(`<body><div id="app"></div><noscript><p>${PROSE.join('</p><p>')}</p></noscript>`);
  expect(html).toContain(`<p>${PROSE[1]}</p>`);
});

test.each(['div', 'span', 'x-part'])('5,000 nested <%s> keep their core', (tag) => {
  expect(extract(article(`${`<${tag}>`.repeat(5000)}<p>core</p>${`</${tag}>`.repeat(5000)}`)).text).toContain('core');
});

test('the trace accounts for every visible word that is dropped', () => {
  const { dropped, visibleWords, keptWords } = extract(newsPage());
  expect(keptWords + dropped.reduce((sum, { words }) => sum + words, 0)).toBe(visibleWords);
  expect(dropped[0]).toEqual({ text: 'Section 0', words: 2, reason: 'model', score: expect.closeTo(0, 1) });
});

test('a page of only a title and a <nav> keeps its links', () => {
  expect(extract(`<title>Docs</title><h1>Docs</h1>${MENU}`).text).toBe('DocsHomePricingCareersContact');
});

describe('a page with tags for social networks and many class names', () => {
  const row = (label: string, value: string) =>
    `<div class="info-row col-md-6 px-2"><a class="info-link text-muted" href="/${label}">${label}: ${value}</a></div>`;
  const facts = `<div class="side-widget info-box">${row('Built', '1791')}${row('Wheel', 'Overshot')}</div>`;
  const page = (head: string, menu: string) => `<title>Mill</title><meta property="og:type" content="website">${head}
    <nav class="site-nav top-bar">${menu}</nav><main class="page-main"><h1 class="page-title">Mill</h1>${facts}
    <div class="page-body rich-text">${PROSE.map((text) => `<p class="body-text lead-in">${text}</p>`).join('')}</div></main>`;
  const longMenu = Array.from({ length: 50 }, (_, at) => row(`Section ${at}`, 'all')).join('');

  test('keeps its box of facts when it is small', () => {
    expect(extract(page('', '')).html).toContain(facts);
  });

  test('keeps its box of facts when a wiki made it', () => {
    expect(extract(page('<meta name="generator" content="MediaWiki 1.39">', longMenu)).html).toContain(facts);
  });
});
