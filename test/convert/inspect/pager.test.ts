import { expect, test } from 'vitest';
import { parseIndexed } from '../../../src/convert/html/parse.js';
import { inspect } from '../../../src/convert/inspect/index.js';

const LIST = '<ul><li><a href="/a">Anvil</a><li><a href="/b">Bellows</a><li><a href="/c">Chisel</a></ul>';
const buttons = (...labels: (string | number)[]) => labels.map((label) => `<button>${label}</button>`).join('');
const isPaged = (html: string) =>
  inspect(parseIndexed(`<main><h1>Tools</h1>${html}</main>`, 'https://example.com/')).signals.hasButtonPager;

test.each([
  `<div><button disabled>1</button>${buttons(2, 3)}</div>`,
  `<div><b>1</b>${buttons(2, 3, '…', 40)}</div>`,
  `<ul><li class="x on">${buttons(1)}<li class="x">${buttons(2)}</ul>`,
  `<nav>${buttons(1, 2, 3)}</nav>`,
  `<div>${buttons('Zurück', 7)}<button aria-current="page">8</button>${buttons(9, 'Weiter')}</div>`,
  `<div><span>١</span>${buttons('٢', '٣')}</div>`,
  `<div><span>1</span><a href="#">2</a><a href="javascript:go(3)">3</a></div>`,
  `<div>${buttons('<i>Page</i> <b>1</b>', '<i>Page</i> <span>2</span>')}</div>`,
  `<div class="el-pagination">${buttons('')}<ul><li class="is-active">1<li>2</ul>${buttons('')}</div>`,
  `<div>${buttons('前へ')}<span>1 / 5</span>${buttons('次へ')}</div>`,
  `<div><p>1–20 из 1,064</p><div><button disabled><svg></svg></button>${buttons('<svg></svg>')}</div></div>`,
  `<div class="pager">${buttons('Next')}</div>`,
])('%s is a pager', (html) => {
  expect(isPaged(LIST + html)).toBe(true);
});

test.each([
  ['links', `${LIST}<div class="pager"><b>1</b><a href="?p=2">2</a>${buttons('›')}</div>`],
  ['a last page', `${LIST}<div>${buttons('‹', 1)}<b>2</b><button disabled>›</button></div>`],
  ['marks', `${LIST}<div>${buttons(1, 2, 3, 4, 5)}</div>`],
  ['a rating', `${LIST}<div class="rating"><button class="active">1</button>${buttons(2, 3)}</div>`],
  ['sizes', `${LIST}<div><button class="active">38</button>${buttons(39, 40)}</div>`],
  ['amounts', `<p>A fine anvil.</p><div><button class="active">1</button>${buttons(2, 3)}</div>`],
  ['page sizes', `${LIST}<div><button class="active">10</button>${buttons(25, 50)}</div>`],
  ['years', `${LIST}<div>${buttons('All')}<b>2023</b>${buttons(2024, 2025)}</div>`],
  ['a toolbar', `<div><span>12 of 64</span>${buttons('Filtern', 'Sortieren')}</div>${LIST}`],
  ['sort orders', `<div><button disabled>Neueste</button>${buttons('Beliebteste')}</div>${LIST}`],
  ['slides', `${LIST}<div class="carousel-controls">${buttons('‹')}<span>1 / 4</span>${buttons('›')}</div>`],
  ['a strip of teasers', `${LIST}<div><button disabled>‹</button>${buttons('›')}</div>`],
  ['days', `${LIST}<div>${buttons('Gestern')}<span>23. Januar 2026</span>${buttons('Morgen')}</div>`],
  [
    "a post's toolbar",
    `${LIST}<div>${buttons('Zitieren')}<b>3 von 9</b><a href="/u">Ada</a>${buttons('Melden')}</div>`,
  ],
  ['a wizard', `<p>Your address</p><div>${buttons('Back')}<span>Step 1 of 3</span>${buttons('Next')}</div>`],
  ['tabs', `${LIST}<div><button role="tab" class="active">1</button><button role="tab">2</button></div>`],
  [
    'a calendar',
    `${LIST}<table><tr><td class="active">${buttons(1)}<td>${buttons(2)}<tr><td>${buttons(3)}<td>${buttons(4)}</table>`,
  ],
])('takes no pager for %s', (_, html) => {
  expect(isPaged(html)).toBe(false);
});
