import { expect, test } from 'vitest';
import { markPage } from '../../../src/outputs/debug/marks.js';
import { converted } from '../support.js';

const url = 'https://shop.example/p/kettle';
const linked = (data: unknown) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;
const offer = (name: string, price: unknown, priceCurrency = 'USD', more = {}) =>
  linked({ '@type': 'Product', name, offers: { '@type': 'Offer', price, priceCurrency }, ...more });
const page = (
  title: string,
  main: string,
  head = '',
) => `<!doctype html><meta charset="utf-8"><title>${title} | Shop</title>${head}
  <header><nav><a href="/">Shop</a> <a href="/sale">Under $10</a> <a href="/cart">Basket $0.00</a></nav></header>
  <main>${main}</main><footer><p>Free postage from $50</p></footer>`;
const cards = (...prices: string[]) =>
  `<div>${prices.map((price, at) => `<div class="c"><a href="/p/${at}"><img src="/n${at}.jpg" alt=""></a><h3><a href="/p/${at}">Mug ${at}</a></h3><p class="price">${price}</p><button class="add-to-cart">Add</button></div>`).join('')}</div>`;
const ABOUT =
  'It is hammered from one sheet of copper, and boils a litre of water in four minutes on any kind of stove.';
const about = `<div class="description"><p>${ABOUT}</p></div>`;
const BUY = '<form action="/cart/add"><button>OK</button></form>';
const read = (html: string, rules = {}) => converted(html, { url, rules });

const KETTLE = page(
  'Kupferkessel Alba',
  `<div class="gallery">${[1, 2, 3, 4, 5, 6].map((n) => `<div><img src="/k${n}.jpg" alt="Bild ${n}"></div>`).join('')}</div>
  <div><h1>Kupferkessel Alba</h1><form action="/cart/add">
    <p class="price"><del>1.499,00 €</del> <span>1.299,00 €</span></p>
    <p class="installment">oder 12 x 108,25 €</p><p class="stock">Auf Lager</p>
    <div><label for="s">Größe</label><select id="s"><option value="">Bitte wählen<option>1 l<option>3 l</select></div>
    <div><select name="n"><option>1<option>2</select></div><button>In den Korb</button></form></div>
  <div class="description"><h2>Beschreibung</h2><p>Der Kessel wird aus einem Blech getrieben und passt auf jeden Herd.</p></div>
  <table><tr><th>Gewicht</th><td>900 g</td></tr><tr><th>Höhe</th><td>21 cm</td></tr></table>${cards('9,90 €', '19,90 €', '29,90 €')}`,
  linked({
    '@type': 'Product',
    name: 'Kupferkessel Alba',
    sku: 4711,
    brand: { name: 'Alba' },
    offers: { price: 1299, priceCurrency: 'EUR', availability: 'https://schema.org/InStock' },
  }),
);

test('the price comes without its label for screen readers', async () => {
  const price = '<p class="price"><span class="visually-hidden">Regular price</span> <span>from $49.00</span></p>';
  const { markdown } = await read(page('Kettle', `<h1>Kettle</h1>${price}${BUY}${about}`, offer('Kettle', 49)));
  expect(markdown).toContain('# Kettle\n\nfrom $49.00\n');
});

test('a product is written in the order in which a buyer reads it', async () => {
  const { kind, markdown, metadata } = await read(KETTLE);
  expect(kind).toBe('product');
  expect(metadata.product).toEqual({
    price: '1299.00',
    currency: 'EUR',
    availability: 'InStock',
    sku: '4711',
    brand: 'Alba',
  });
  expect(markdown.split('\n\n').slice(0, 9)).toEqual([
    '# Kupferkessel Alba',
    '~~1.499,00 €~~ 1.299,00 €',
    'Auf Lager',
    '- Größe: 1 l, 3 l',
    ...[1, 2, 3].map((n) => `![Bild ${n}](https://shop.example/k${n}.jpg)`),
    '## Beschreibung',
    'Der Kessel wird aus einem Blech getrieben und passt auf jeden Herd.',
  ]);
  expect(markdown).toMatch(/Gewicht.*900 g/);
  expect(markdown).not.toMatch(/Mug|9,90|108,25|Korb|k4/);
});

test('debug shows what the reader kept and dropped', () => {
  const { html } = markPage({ resource: { bytes: Buffer.from(KETTLE), url }, rules: {} });
  expect(html).toContain('<p>Auf Lager</p>');
  expect(html).toMatch(/data-dropped="[^"]+">oder 12/);
});

test("the user's selectors come first", async () => {
  expect((await read(KETTLE, { remove: ['.price', 'img'] })).markdown).not.toMatch(/299|!\[/);
  expect((await read(KETTLE, { selector: '.description' })).markdown).toMatch(/^## Beschreibung/);
  expect((await read(KETTLE, { wholePage: true })).markdown).toContain('Mug 1');
});

test.each([
  ['cents in an element of their own', '<p class="price">$49<sup>99</sup></p>', '49.99', '$49.99'],
  [
    'a struck price on its own line',
    '<p style="text-decoration:line-through">£60</p><p>£45</p>',
    '45.00',
    '~~£60~~ £45',
  ],
  [
    'a usual price beside a lower',
    '<p class="regular-price">60 zł</p><p class="price">45 zł</p>',
    '45.00',
    '~~60 zł~~ 45 zł',
  ],
  ['a usual price alone', '<p class="regular-price">60 zł</p>', '60.00', '60 zł'],
  ['postage first', '<p class="shipping-price">4,90 €</p><p class="price">24,90 €</p>', '24.90', '24,90 €'],
  ['instalments first', '<p>10x de R$ 24,99</p><p>R$ 249,90</p>', '249.90', 'R$ 249,90'],
  ['an instalment in words', '<p>Or 4 payments of $12.25</p><p>$49.00</p>', '49.00', '$49.00'],
  ['a monthly rate first', '<p>€12.50/mo</p><p>€299</p>', '299.00', '€299'],
  ['a saving first', '<p>Spare 10 €</p><p>39 €</p>', '39.00', '39 €'],
  ['a qualifier', '<p>12,800円（税込）</p>', '12800', '12,800円（税込）'],
  ['a range', '<p class="price">£10.00 – £18.00</p>', '10.00', '£10.00 – £18.00'],
  [
    'a copy for screen readers',
    '<p class="price"><span>$8.50</span><span aria-hidden="true">$8<sup>50</sup></span></p>',
    '8.50',
    '$8.50',
  ],
  ['a table row', '<table><tr><th>Цена</th><td>12 490 ₽</td></tr></table>', '12490.00', '12 490 ₽'],
])('without structured data, %s', async (_, box, price, line) => {
  const { markdown, metadata } = await read(
    page('Copper kettle', `<h1>Copper kettle</h1>${box}${BUY}${about}${cards('$5', '$6')}`),
  );
  expect(metadata.product?.price).toBe(price);
  expect(markdown.split('\n\n').slice(0, 2)).toEqual(['# Copper kettle', line]);
  expect(markdown).toContain(ABOUT);
});

test("a neighbour's microdata and JSON-LD are not the product's", async () => {
  const scope = (tag: string, name: string, price: string) =>
    `<div itemscope itemtype="https://schema.org/Product"><${tag} itemprop="name">${name}</${tag}>
     <p itemprop="offers" itemscope itemtype="https://schema.org/Offer"><b itemprop="price" content="${price}">${price} ₺</b></p></div>`;
  const main = scope('h4', 'Cam bardak', '15') + scope('h1', 'Bakır çaydanlık', '850') + about;
  const { metadata } = await read(page('Bakır çaydanlık', main, offer('Cam bardak', 15, 'TRY')));
  expect(metadata.product).toEqual({ price: '850.00', currency: 'TRY' });
});

test.each([
  ['among others', cards('$5', '$6', '$7')],
  ['alone', '<section><h2>Goes with</h2><div><a href="/p/mug">Mug</a> <span class="price">$5</span></div></section>'],
])('a product with no price does not take that of a neighbour %s, and is no A', async (_, others) => {
  const head = offer('Copper kettle', 0, 'USD', { sku: 'K1' });
  const { metadata, quality } = await read(page('Copper kettle', `<h1>Copper kettle</h1>${about}${others}`, head));
  expect(metadata.product).toEqual({ sku: 'K1' });
  expect(quality.reasons).toContain('no price was found for the product');
});

test('the shown price wins over stale structured data, and the grade says so', async () => {
  const main = `<h1>Copper kettle</h1><p class="price">$39.00</p>${BUY}${about}`;
  const { metadata, quality } = await read(page('Copper kettle', main, offer('Copper kettle', '49.00')));
  expect(metadata.product).toEqual({ price: '39.00', currency: 'USD' });
  expect(quality.reasons).toContain('the page shows another price than its structured data states');
});

test('a price that only Open Graph states is written, and is no A', async () => {
  const head =
    '<meta property="product:price:amount" content="49"><meta property="product:price:currency" content="NOK">';
  const { markdown, quality } = await read(page('Copper kettle', `<h1>Copper kettle</h1>${about}`, head));
  expect(markdown).toContain('49.00 NOK');
  expect(quality.grade).toBe('B');
});

test.each([
  ['a category', `<h1>Copper kettle</h1>${cards('$5', '$6', '$7')}`, ''],
  [
    'a category with a range',
    `<h1>Copper kettle</h1><p class="price"><b>$5</b> <b>$7</b></p><button>Go</button>${cards('$5', '$6', '$7')}`,
    '',
  ],
  [
    'a review',
    `<h1>Copper kettle</h1><p class="price">$49</p>${about}`,
    linked({ '@type': 'NewsArticle' }) + offer('Copper kettle', 49),
  ],
  [
    'a story about money',
    `<h1>Copper kettle</h1><p>The town paid $49 for it in 1901, and never used it.</p><button>Share</button>${about}`,
    '',
  ],
])('%s is no product', async (_, main, head) => {
  const { kind, metadata } = await read(page('Copper kettle', main, head));
  expect(kind).not.toBe('product');
  expect(metadata.product).toBeUndefined();
});

const reviewed = page(
  'Copper kettle',
  `<h1>Copper kettle</h1><p class="price">$49.00</p>${BUY}${about}<div id="reviews"><h2>Reviews</h2><ol>${[
    'Ann',
    'Bo',
    'Cy',
  ]
    .map(
      (name, at) => `<li class="review"><p><b class="review-author">${name}</b> <time>2026-03-0${at + 1}</time></p>
        <div class="review-text"><p>${name} has boiled water in it every morning for ${at + 2} years, and would buy it again.</p></div></li>`,
    )
    .join('')}</ol></div>`,
  offer('Copper kettle', 49),
);

test("buyers' reviews are counted, and appended when asked for", async () => {
  const { markdown, comments } = await read(reviewed);
  expect(markdown).toContain(ABOUT);
  expect(markdown).not.toMatch(/Reviews|boiled/);
  expect(comments).toBe(3);
  expect((await read(reviewed, { comments: true })).markdown.match(/has boiled/g)).toHaveLength(3);
});

test('a description in a drawer is kept, once', async () => {
  const drawer = `<div role="dialog" hidden><p>${ABOUT}</p></div>`;
  for (const shown of ['', about]) {
    const main = `<h1>Copper kettle</h1><p class="price">$49.00</p>${BUY}${shown}${drawer}`;
    const { markdown } = await read(
      page('Copper kettle', main, offer('Copper kettle', 49, 'USD', { description: ABOUT })),
    );
    expect(markdown.split(ABOUT)).toHaveLength(2);
  }
});

test('an order button with no name, and a menu that is no option, are left out', async () => {
  const controls = `<button>In den Korb</button>${about}<select id="currency"><option>GBP<option>EUR</select>`;
  const html = page('Kettle', `<h1>Kettle</h1><p class="price">$49.00</p>${controls}`, offer('Kettle', 49));
  expect((await read(html)).markdown).toBe(`# Kettle\n\n$49.00\n\n${ABOUT}`);
});

test('a price with a direction mark before its sign is found with no structured data', async () => {
  const html = page('קומקום נחושת', `<h1>קומקום נחושת</h1><p>\u200f149.00 \u200f₪</p>${BUY}${about}`);
  expect((await read(html)).metadata.product).toEqual({ price: '149.00', currency: 'ILS' });
});
