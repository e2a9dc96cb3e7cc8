import { describe, expect, test } from 'vitest';
import { converted } from '../support.js';
import { extract, FOOTER, MENU, PROSE } from './pages.js';

const paragraphs = (count: number, from = 0) =>
  Array.from({ length: count }, (_, at) => `<p>${PROSE[(from + at) % 3]} Part ${from + at}.</p>`).join('');
const menu = Array.from({ length: 40 }, (_, at) => `<li class="menu-item"><a href="/s/${at}">Section ${at}</a></li>`);
const site = (type: string, main: string, head = '') => `<!doctype html><title>River mills</title>${head}
  <meta property="og:type" content="${type}"><nav class="navbar"><ul class="navbar-nav">${menu.join('')}</ul></nav>
  <main class="page"><div class="entry-content"><h1 class="entry-title">River mills</h1>${main}</div></main>
  <footer class="site-footer"><address>Example Ltd, 1 High Street</address></footer>`;

const inArticle = (fragment: string) => site('article', paragraphs(8) + fragment + paragraphs(7, 8));
const PAGES = {
  'the middle of an article': inArticle,
  'the end of an article': (fragment: string) => site('article', paragraphs(14) + fragment),
  'the end of a landing page': (fragment: string) => site('website', paragraphs(9) + fragment),
  'a manual': (fragment: string) =>
    site('website', paragraphs(2) + fragment, '<meta name="generator" content="mkdocs">'),
  'a small page': (fragment: string) => `<title>Mills</title>${MENU}<h1>Mills</h1>${paragraphs(1)}${fragment}${FOOTER}`,
};

const TOPICS = [
  ['Quickstart', 'Install the client and send a first request in five minutes.'],
  ['Authentication', 'Create keys, rotate them and limit what each can do.'],
  ['Webhooks', 'Receive events when an order changes state.'],
];
const cards = (card: (title: string, text: string) => string) => TOPICS.map(([a, b]) => card(a, b)).join('');
const linkedCards = (name: string) => cards((a, b) => `<a class="${name}" href="/${a}"><h3>${a}</h3><p>${b}</p></a>`);

const INSETS = {
  'the help in a form':
    '<form class="needs-validation"><fieldset><legend>Your holding</legend><div class="form-text">Give the number that stands at the top of your last bill. If you have several holdings, send one form for each.</div><input></fieldset><ul><li>Permits last one year.</li></ul><button>Send</button></form>',
  'a short form':
    '<form><p>Enter your email address and we will send you a link to reset your password.</p><input></form>',
  'a form in Chinese': '<form><p>四月至九月期间从水渠取水需要许可证。我们会在十个工作日内答复。</p><input></form>',
  'the prices in an order form':
    '<form class="order"><table><tbody><tr><th>Flour</th><th>Price</th><th>Bags</th></tr><tr><td>Rye</td><td>4.20</td><td><input></td></tr></tbody></table></form>',
  'an address': '<address>Mill Trust<br>4 Weir Lane<br><a href="tel:1">01453 000111</a></address>',
  'a box of contact details':
    '<div class="contact-details"><h3>Visit us</h3><address>4 Weir Lane, Stroud</address><p>Tel. 01453 000111</p></div>',
  'linked cards': `<h2>Start here</h2><div class="card-grid">${linkedCards('card')}</div>`,
  'cards that are named like a menu': `<div class="nav-grid">${linkedCards('nav-card')}</div>`,
  'cards with pictures': `<div class="cards">${linkedCards('card').replaceAll('<h3>', '<img src="/i.png"><h3>')}</div>`,
  'cards in a <nav>': `<nav>${linkedCards('card')}</nav>`,
  'cards with their own header and footer': `<div class="cards">${cards((a, b) => `<div class="card"><header><h3>${a}</h3></header><p>${b}</p><footer><a href="/${a}">Open the guide</a></footer></div>`)}</div>`,
  'opening hours': '<fieldset><legend>Opening hours</legend>Saturday 9 to 5</fieldset>',
  'a notice': '<div class="alert alert-info" role="alert">The footbridge is closed until June.</div>',
  'a download': '<div class="wp-block-file"><a href="/plan.pdf">Floor plan of the mill</a></div>',
  'a list of guides':
    '<h2>Guides</h2><ul class="wp-block-list"><li><a href="/a">Install guide</a></li><li><a href="/b">API reference</a></li></ul>',
};

const WIDGETS = {
  'a plea to subscribe':
    '<form class="newsletter"><p>Sign up for our weekly newsletter and get the best stories in your inbox.</p><input><button>Go</button></form>',
  'a search box': '<form role="search"><label>Search this site <input></label><button>Go</button></form>',
  'a pager':
    '<nav class="pagination-nav"><a href="/p"><div>Previous</div><div>Install it</div></a><a href="/n"><div>Next</div><div>Set it up</div></a></nav>',
};

describe.each(Object.entries(PAGES))('%s', (_, page) => {
  test.each(Object.entries(INSETS))('keeps %s', (_, fragment) => {
    const { html } = extract(page(fragment));
    expect(html).toContain(fragment);
    expect(html).not.toMatch(/Example Ltd|Section 1|Pricing/);
  });

  test.each(Object.entries(WIDGETS))('drops %s', (_, fragment) => {
    expect(extract(page(fragment)).text).toBe(extract(page('')).text);
  });
});

test.each([
  (side: string) => `<main><h1>Mills</h1>${paragraphs(1)}</main>${side}`,
  (side: string) => `<h1>Mills</h1>${paragraphs(1)}${side}`,
])('headings over links in a menu beside the content are no cards', (page) => {
  const side = `<div role="navigation">${cards((title) => `<div><h4>Next topic</h4><p><a href="/a">${title}</a></p></div>`)}</div>`;
  expect(extract(page(side)).text).not.toContain('Next topic');
});

test.each(['Recent posts', 'The latest from our blog'])('cards under "%s" are teasers', (heading) => {
  const teasers = `<h2>${heading}</h2><div class="cards">${linkedCards('card')}</div>`;
  expect(extract(PAGES['the end of an article'](teasers)).text).not.toContain('Webhooks');
});

test('a long form keeps its instructions, without the labels of its fields', () => {
  const fields = Array.from({ length: 14 }, (_, at) => `<div><label>Field number ${at}</label><input></div>`).join('');
  const help = '<h2>Before you apply</h2><p>You need a permit to take water from the leat.</p><ul><li>A map</li></ul>';
  const { html } = extract(PAGES['a manual'](`<form class="application">${help}${fields}</form>`));
  expect(html).toContain(`${help}</form>`);
});

test('a form around the rest of the page brings no menu with it', () => {
  const form = `<form><nav><ul>${menu.join('')}</ul></nav>${paragraphs(12)}${FOOTER}</form>`;
  const { text } = extract(`<title>Mills</title><h1>Mills</h1>${form}`);
  expect(text).toContain('Part 11');
  expect(text).not.toMatch(/Section|Copyright/);
});

test('what is hidden in a kept form stays out', () => {
  const form = INSETS['the help in a form'].replace('<ul>', '<p hidden>Secret.</p><ul>');
  expect(extract(inArticle(form)).html).toContain(INSETS['the help in a form']);
});

test('a passage that the template shows twice is kept once, and is no loss', async () => {
  const lead = 'Eleven mills once stood on this river, and their books tell how its villages lived.';
  const page = inArticle(`<p>${lead}</p><div class="mobile-only"><div class="summary">${lead}</div></div>`);
  const { markdown, quality } = await converted(page);
  expect(markdown.split(lead)).toHaveLength(2);
  expect(quality.grade).toBe('A');
});

test('entries of a listing keep the text that they share', () => {
  const terms = 'Ground to order on the day that you collect it, and sold in paper bags of two kilos.';
  const entries = ['Rye', 'Spelt'].map((name) => `<div class="flour"><h2>${name}</h2><p>${terms}</p></div>`).join('');
  expect(extract(inArticle(entries)).html).toContain(entries);
});

const WARNING = 'Switch off the power at the mains before you open the cover of the unit.';
test.each([
  [
    'under two headings',
    `<h2>Rye</h2><div class="note">${WARNING}</div><h2>Spelt</h2><div><div class="note">${WARNING}</div></div>`,
  ],
  [
    'in two plans',
    ['basic', 'featured'].map((name) => `<div class="${name}"><h3>${name}</h3><div>${WARNING}</div></div>`).join(''),
  ],
  [
    'in striped rows',
    ['odd', 'even']
      .map((name) => `<div class="${name}"><div>The ${name} wheel</div><div>${WARNING}</div></div>`)
      .join(''),
  ],
  [
    'in two answers',
    ['first', 'last']
      .map((name) => `<details class="${name}"><summary>May I go ${name}?</summary><div>${WARNING}</div></details>`)
      .join(''),
  ],
  ['as a refrain', `<div class="chorus">${WARNING}</div><p>${PROSE[0]}</p><div class="final-chorus">${WARNING}</div>`],
])('a passage that the author repeats %s stays', (_, fragment) => {
  const page = site(
    'website',
    `<section class="hero">${paragraphs(2)}</section><section class="block">${fragment}</section>`,
  );
  expect(extract(page).text.split(WARNING)).toHaveLength(3);
});

test("a manual's own header and footer raise no doubt about a short page", async () => {
  const links = ['Prev', 'Up', 'Home', 'Next'].map((label) => `<td><a href="${label}.html">${label}</a>`).join('');
  const bar = (name: string) => `<div class="${name}"><table><tr>${links}
    <tr><td>Appendix N. Running the Mill<td>N.2. Dressing the Stones</table></div>`;
  const content = `<div class="sect1"><div class="titlepage"><h2 class="title">N.1. Wheels</h2></div><p>${PROSE[2]}</p></div>`;
  const head = '<!doctype html><title>N.1. Wheels</title><meta name="generator" content="DocBook XSL">';
  const { markdown, quality } = await converted(head + bar('navheader') + content + bar('navfooter'));
  expect(markdown).toBe(`## N.1. Wheels\n\n${PROSE[2]}`);
  expect(quality.grade).toBe('A');
});

test('a title in a header outside the content stays', () => {
  const page = `<title>Mills</title>${MENU}<div class="topbar"><h1>Mills</h1></div><main>${paragraphs(3)}</main>`;
  expect(extract(page).text).toMatch(/^Mills/);
});

test('prose that goes from the middle of an article is named in the account', async () => {
  const caption = 'The wheel was photographed from the bridge in the winter when the river froze over.';
  const { markdown, quality } = await converted(
    inArticle(`<div class="widget banner"><img src="/wheel.jpg"><div class="overlay">${caption}</div></div>`),
  );
  expect(markdown).not.toContain(caption);
  expect(quality).toMatchObject({ grade: 'B', missing: [caption] });
});
