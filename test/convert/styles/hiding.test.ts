import fc from 'fast-check';
import { expect, test } from 'vitest';
import { digestOf } from '../../../src/convert/styles/digest.js';
import { markdownOf } from '../support.js';
import { SCRIPT, styled } from './support.js';

const TEXT = 'Zebra leaves are picked by hand in the first week of spring.';
const box = (attributes = 'class="x"') => `<div ${attributes}><p>${TEXT}</p></div>`;
const BADGE = '<p class="price">It costs 4 a pound. <span class="b">Zebra</span></p>';

test.each([
  ['a class', '.x{display:none}', box()],
  ['an id, in capitals and with a comment', '#x{DISPLAY: /* off */ None}', box('id="x"')],
  ['an attribute', '[data-kind=x]{display:none}', box('data-kind="x"')],
  ['an escaped name', String.raw`.a\:b{display:none}`, box('class="a:b"')],
  ['a badge that a product state shows', '.price .b{display:none}.price.gone .b{display:inline}', BADGE],
  ['a badge outside that state', '.price:not(.gone) .b{display:none}', BADGE],
  ['a badge beside a button', '.b{display:none}', `${BADGE}<button>Add to cart</button>`],
  ['a notice that a script would show', '.error{display:none}.error.show{display:block}', box('class="error"')],
  [
    'a word that confirms a click',
    '.b{display:none}',
    '<p><code>ls</code><button>Copy</button><span class="b">Zebra</span></p>',
  ],
  [
    'a word after the button beside a price',
    '.b{display:none}',
    '<p>4,00 € <button>Kaufen</button><span class="b">Zebra</span></p>',
  ],
  ['one of two values', '.b{display:none}', '<p>Lager: <span class="b">Zebra</span> <span>Lieferbar</span></p>'],
  ["a form's answer", '.success{display:none}', `<div><input><button>Los</button>${box('class="success"')}</div>`],
  ['a passage under a price', '.x{display:none}', `<div>4,00 €</div>${box()}`],
  ['the stronger rule', 'main .x{display:none}.x{display:block}', box()],
  ['an important rule', '.x{display:none!important}', box('class="x" style="display:block"')],
  ['a rule for screens', '@media only screen{.x{display:none}}@media print{.x{display:block}}', box()],
  ['a layer', '@layer a{main .x{display:block}}.x{display:none}', box()],
  ['a nested rule', 'main{color:red;.x{display:none}}', box()],
  ['a nested rule that starts with a tag', 'main{div:first-of-type{display:none}}', box()],
  ['a rule after broken ones', 'a{color:}}b{c:d}@odd x;.x{display:none}', box()],
  ['text for screen readers', '.b{position:absolute;clip:rect(0,0,0,0)}', BADGE],
  [
    'such text with no sheet',
    '',
    '<figure><figcaption><span class="sr-only">Zebra window</span></figcaption><pre>ls</pre></figure>',
  ],
])('hidden for good: %s', async (_, css, body) => {
  const { middle, quality } = await styled(css, body, SCRIPT);
  expect(middle).not.toContain('Zebra');
  expect(quality.grade).toBe('A');
});

test.each([
  ['the state is on', '.b{display:none}.price .b{display:inline}', BADGE],
  ['its own style shows it', '.x{display:none}', box('class="x" style="display:block"')],
  ['a wide screen shows it', '.x{display:none}@media (min-width:40em){.x{display:block}}', box()],
  ['only a narrow screen hides it', '@media (max-width:40em){.x{display:none}}', box()],
  ['only paper hides it', '@media print{.x{display:none}}', box()],
  ['a later layer shows it', '@layer a{main .x{display:none}}@layer b{.x{display:block}}', box()],
  ['only its pseudo-element is hidden', '.x::after,.x:before{display:none}', box()],
  ['it is a tab', '.x{display:none}', box('class="x" role="tabpanel"')],
  ['it is the tab about errors', '.x{display:none}', `<a href="#errors">Fehler</a><hr>${box('class="x" id="errors"')}`],
  ['a state shows it', '.x{display:none}.x.is-open{display:block}', box()],
  ['a state of its parent shows it', '.x{display:none}main.active>div{display:block}', box()],
  ['a state hides it', '.x:not(.active){display:none}', box()],
  ['a checkbox shows it', '.x{display:none}input:checked~.x{display:block}', `<input type="checkbox">${box()}`],
  ['a class of the page shows a passage', '.x{display:none}.linux .x{display:block}', box()],
  ['it waits for its script', '[x-cloak]{display:none}', box('x-cloak')],
  ['it is shown without scripts', '.x{display:none}', `<noscript><style>.x{display:block}</style></noscript>${box()}`],
  ['it waits to be faded in', '.x{visibility:hidden}', box()],
  ['it follows its question', '.x{display:none}.q{cursor:pointer}', `<div class="q">Wann?</div>${box()}`],
  ['it answers a question', '.x{display:none}', '<div>Wann?</div><div class="x">Zebra.</div>'],
  [
    'it folds as its neighbour does',
    '.x{display:none}',
    '<div><div>Size</div><div class="x">Zebra</div></div>'.repeat(2),
  ],
  [
    'it is a fold about errors',
    '.error{display:none}',
    `<button aria-expanded="false">E42</button>${box('class="error"')}`,
  ],
  [
    'it is a story that a button opens',
    '.success{display:none}',
    `<button>Mehr</button><div class="success">${`<p>${TEXT}</p>`.repeat(4)}</div>`,
  ],
  [
    'it takes turns with labels',
    '.x{display:none}',
    `<div class="q">Versand</div>${box()}<div class="q">Zahlung</div>${box()}`,
  ],
  ['it goes on where a text is cut', '.x{display:none}', `<p>Now<span>…</span> <span class="x">${TEXT}</span></p>`],
  [
    'it is the number that a click shows',
    '.x{display:none}',
    '<p><a href="#">Nummer</a> <span class="x">Zebra 040 1234</span></p>',
  ],
  ['it follows a label', '.x{display:none}', `<div class="q">Versand ins Ausland</div>${box()}`],
  ['it is all that a heading has', '.x{display:none}', '<h3>Frist</h3><div class="x">Zebra</div><h3>Preis</h3>'],
  [
    'a button shows its two words',
    '.x{display:none}',
    '<p>2+2 <button>Lösung</button><span class="x">Zebra vier</span></p>',
  ],
  [
    'a box that is named as a button does',
    '.x{display:none}',
    '<p>Lösung <span class="btn">zeigen</span> <span class="x">Zebra</span></p>',
  ],
  ['it answers a question in Greek', '.x{display:none}', '<div>Πότε;</div><div class="x">Zebra</div>'],
  [
    "its wrapper follows a forum's spoiler button",
    '.x{display:none}',
    '<div><div><input type="button" value="Показать"></div><div><div class="x">Zebra</div></div></div>',
  ],
  ['its head is folded', '.x{display:none}', '<div class="h folded"><b>Треки</b></div><div class="x">Zebra</div>'],
  ['it completes a line', '.x{display:none}', '<p>Das Tier heißt: <span class="x">Zebra</span></p>'],
  [
    'a script names its one word',
    '.w{display:none}',
    `<p>Es ist ein <span class="w wort">Zebra</span>.</p><script>$('.wort').show()</script>`,
  ],
  [
    'it is a short section on errors that a button opens',
    '.error-codes{display:none}.error-codes.open{display:block}',
    `<button>Fehlercodes</button>${box('class="error-codes"')}`,
  ],
  ['it follows its heading', '.x{display:none}', `<h3>Wann?</h3>${box()}`],
  ['a link after it shows more', '.x{display:none}', `<p>Now. <span class="x">${TEXT}</span> <a href="#">Mehr</a></p>`],
  [
    'it is the next of a row',
    '.s+.s{display:none}',
    `<div class="s"><p>First we wait for the rain.</p></div>${box('class="s"')}`,
  ],
  ['a script names it', '.more{display:none}', `${box('class="more"')}<script>$('.more').show()</script>`],
  ['it is a whole section', '.x{display:none}', `<div class="x">${`<p>${TEXT}</p>`.repeat(8)}</div>`],
  [
    'it is the label of an icon',
    '',
    '<table><tr><th>A<th>B<tr><td>a<td><svg></svg><span class="sr-only">Zebra</span></table>',
  ],
])('text stays when %s', async (_, css, body) => {
  expect((await styled(css, body, SCRIPT)).middle).toContain('Zebra');
});

test.each([
  ['a handler shows it', '.x{display:none}', `<h3 onclick="show(this)">Mehr</h3><hr>${box()}`],
  ['an animation shows it', '.x{visibility:hidden;animation:in 1s forwards}', box()],
])('text stays on a page without scripts when %s', async (_, css, body) => {
  expect((await styled(css, body)).middle).toContain('Zebra');
});

const GTAG = `<script async src="https://tags.example/gtag/js?id=G-1"></script>
  <script>window.dataLayer = []; function gtag() { dataLayer.push(arguments) } gtag('config', 'G-1')</script>`;

test.each([
  ['counters alone', GTAG, '', false],
  ["a counter and the site's script", GTAG + SCRIPT, '', true],
  ['a counter whose snippet does more', GTAG.replace('[];', '[]; onscroll = () => rest.classList.add("a");'), '', true],
  ['a counter and a handler', GTAG, '<p onmouseover="rest.className = 0">Mehr.</p>', true],
])('a long hidden passage on a page with %s', async (_, head, more, stays) => {
  const { middle } = await styled(
    '.x{display:none}',
    `<div class="x">${`<p>${TEXT}</p>`.repeat(5)}</div>${more}`,
    head,
  );
  expect(middle.includes('Zebra')).toBe(stays);
});

test('text for screen readers still goes after a page whose sheets fill the cache', async () => {
  await styled(`/*${' '.repeat(8_000_000)}*/`, '', '<style></style>');
  expect((await styled('', '<p>Tea <span class="sr-only">Zebra</span> is green.</p>')).middle).toBe('Tea is green.');
});

test("a sheet of the site's that was not read may show anything, but a font service's does not", async () => {
  const withLink = async (href: string) =>
    (await styled('.x{display:none}', box(), `<link rel="stylesheet" href="${href}">`)).middle;
  expect(await withLink('/main.css')).toContain('Zebra');
  expect(await withLink('https://fonts.example.net/css?family=Lato')).toBe('');
});

test("a page's rules do not reach into a frame or a shadow root, nor theirs out", async () => {
  const frame = `<iframe srcdoc="<style>.y{display:none}</style><p class=x>Framed text.</p><p class=y>Zebra.</p>"></iframe>`;
  const shadow =
    '<div><template shadowrootmode="open"><style>.y{display:none}</style><p class="x">Shadow text.</p></template></div>';
  const { middle } = await styled('.x{display:none}', `${frame}${shadow}<p class="y">Outer text.</p>`);
  expect(middle).toBe('Framed text.\n\nShadow text.\n\nOuter text.');
});

test('hidden notices do not stand in for a short page', async () => {
  const notice = `<div class="error-display"><h2>Zebra</h2>${`<p>${TEXT}</p>`.repeat(6)}<pre></pre></div>`;
  const html = `<style>:not(.show-error) > .error-display{display:none}</style>${SCRIPT}${notice}<p>Open nine to five.</p>`;
  expect(await markdownOf(html)).not.toContain('Zebra');
});

test('no jumble of CSS stops a conversion', async () => {
  const piece = fc.constantFrom(
    ...'{ } ( ) [ ] ; : , " \\ & > + ~ * | /* */ .x #y p :not( :is( :has( :nth-child( ::a @media @layer @import display:none display:table display:flex white-space:pre !important'.split(
      ' ',
    ),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 30 }), async (pieces) => {
      expect(digestOf(pieces.join('')).rules).toBeInstanceOf(Array);
      expect(
        (await styled(`.x{${pieces.join('')}`.replaceAll('display:none', 'display:block'), box())).middle,
      ).toContain('Zebra');
    }),
    { seed: 1, numRuns: 100 },
  );
});

const YEARLY = '.y{display:none}.annual .y{display:inline}';
const pair = (shown: string, hidden: string, name = 'y') =>
  `<p><span class="m">${shown}</span><span class="${name}">${hidden}</span></p>`;

test.each([
  [YEARLY, pair('10 €', '96 €'), '10 € 96 €'],
  [YEARLY, pair('Monthly', 'Yearly') + pair('$10', '$96'), 'Monthly Yearly\n\n$10 $96'],
  ['.y{display:none}', `<input type="checkbox">${pair('30 cm', '12 in')}`, '30 cm 12 in'],
  ['.y{display:none}', pair('10 €', '96 €'), '10 €'],
  [YEARLY, pair('10 €', 'Now 10 €'), '10 €'],
  [YEARLY, pair('10 €', '0,00 €'), '10 €'],
  [YEARLY, pair('10 €', '20% off'), '10 €'],
  [YEARLY, pair('10 €', 'Sold out'), '10 €'],
  [YEARLY, pair('10 €', '12 €', 'y price--compare'), '10 €'],
])('a hidden value stays only if a switch puts it in the place of another: %s %s', async (css, body, expected) => {
  expect((await styled(css, body, SCRIPT)).middle.replaceAll('\\', '')).toBe(expected);
});
