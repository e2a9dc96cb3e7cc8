import { expect, test } from 'vitest';
import { inspect } from '../../../src/convert/inspect/index.js';
import { parsePage } from '../../../src/convert/parse-page.js';

const shapesIn = (html: string) =>
  inspect(parsePage({ html: `<script src="/a.js"></script><main><p>Some text</p>${html}</main>` })).signals.shapes;

test("a route's own bundle makes no template of its own, but a script written for one page does", () => {
  const scriptsAt = (path: string, src: string) =>
    inspect(parsePage({ html: `<script src="${src}"></script>`, url: `https://example.com${path}` })).signals.scripts;
  expect(scriptsAt('/a/mill/', '/app/a/mill/page-9f8e7d6c.js')).toEqual(scriptsAt('/b/', '/app/b/page-a1b2c3d4.js'));
  expect(scriptsAt('/prices', '/js/prices.js')).not.toEqual(scriptsAt('/hours', '/js/hours.js'));
});

test.each([
  ['<div id="reviews-812"></div><div id="reviews-9"> <!-- later --> </div>', ['mount div#reviews-0']],
  ['<div data-stock></div><div data-stock="a"></div>', ['mount div data-stock', 'mount div data-stock=']],
  ['<div id="late" hidden></div>', ['mount div#late']],
  ['<div class="offers">Ładowanie…</div>', ['div.offers']],
  ['<div id="offers"><p>Loading</p></div>', ['div#offers p']],
  ['<table id="rates"><tbody></tbody></table>', ['table#rates tbody']],
  ['<p>Price: <span id="price">–</span></p>', ['span#price']],
  ['<price-list><b>Prices</b></price-list>', ['price-list']],
  ['<div data-src="/more.html">More follows</div>', ['div data-src=']],
  ['<button class="more">Mehr</button>', ['button.more']],
  ['<span id="setup"></span><h2>Setup</h2><a href="#end">End</a><div id="end"></div>', []],
  ['<pre><span class="line"></span></pre><span class="p">(</span><span class="w"> </span>', []],
  ['<nav><div id="menu"></div></nav><p></p><p>And so on…</p>', []],
])('%s has the shapes %j', (html, shapes) => {
  expect(shapesIn(html)).toEqual(shapes);
});
