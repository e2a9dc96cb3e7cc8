import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { redirect } from '../../support/site.js';
import { fileBrowser, scripted } from './support.js';

const { render } = fileBrowser();

const define = (name: string, html: string, mode = 'open') =>
  `customElements.define('${name}', class extends HTMLElement {
    connectedCallback() { this.attachShadow({ mode: '${mode}' }).innerHTML = ${JSON.stringify(html)}; } });`;

test.each(['open', 'closed'])('puts a shadow root that is %s in place, with its slot filled once', async (mode) => {
  const page = await render(scripted('<x-doc>light</x-doc>', define('x-doc', '<h2>Title</h2><slot></slot>', mode)));
  expect(page.$('x-doc').html()).toBe('<h2>Title</h2>light');
});

test('follows slots through nested components, and leaves out what no slot takes', async () => {
  const page = await render(
    scripted(
      '<x-app><b slot="title">Guide</b><p>Body</p><p slot="other-route">Unused</p></x-app>',
      define('x-card', '<h1><slot name="head"></slot></h1><slot></slot><slot name="foot">Fallback</slot>') +
        define('x-app', '<style>p{}</style><x-card><slot name="title" slot="head"></slot><slot></slot></x-card>'),
    ),
  );
  expect(page.$('x-card').html()).toBe('<h1><b slot="title">Guide</b></h1><p>Body</p>Fallback');
  expect(page.text).not.toContain('Unused');
});

test('reads declarative shadow roots', async () => {
  const page = await render('<div><template shadowrootmode="open"><h2>Title</h2><slot></slot></template>light</div>');
  expect(page.$('div').html()).toBe('<h2>Title</h2>light');
});

test('drops what CSS hides, but keeps its links for the crawl', async () => {
  const page = await render(`<style>.m{display:none}.v{visibility:hidden}</style>
    <p>Open daily</p><p class="m">Open daily</p><p class="v">Ghost</p><ul class="m"><li><a href="/menu">Menu</a></ul>
    <noscript>Enable scripts</noscript>`);
  expect(page.text).toBe('Open daily');
  expect(page.$('a').attr('href')).toBe('/menu');
});

test('keeps hidden tabs, accordions, details and MathML', async () => {
  const page = await render(`<style>.off,.tab-pane,.body,.sub{display:none}.q{cursor:pointer}</style>
    <div role="tabpanel" hidden>pnpm<i class="off">hidden</i></div><div class="tab-pane">yarn</div>
    <button aria-expanded="false" aria-controls="a">Ship</button><hr><div id="a" class="off">Mondays</div>
    <h3 class="q">Pay</h3><div class="body">Cards</div><details><summary>More</summary>Inside</details>
    <span class="off"><math><mi>x</mi></math></span><div role="dialog" class="off">Newsletter</div>`);
  expect(page.text).toBe('pnpm yarn Ship Mondays Pay Cards MoreInside x');
  expect(page.$('[hidden]')).toHaveLength(0);
});

test('reads a body that is hidden until its fonts load', async () => {
  expect((await render('<body style="visibility:hidden"><p>Text</p>')).text).toBe('Text');
});

test('keeps apart the words that only the layout separated', async () => {
  const page = await render(`<div style="display:flex"><span>Name</span><span>Type</span></div>
    <x-row style="display:block">Row</x-row><pre><span style="display:block">ls</span><button>Copy</button></pre>`);
  expect(page.texts('div')).toEqual(['Name Type ', 'Row']);
  expect(page.texts('pre')).toEqual(['ls']);
});

test('keeps text as text, however deep', async () => {
  const page = await render(
    scripted(
      '<main></main>',
      `let at = main; for (let i = 0; i < 1000; i++) at = at.appendChild(document.createElement('div'));
      at.textContent = '<img src=x> &amp;'; at.title = '"><b>';`,
    ),
  );
  expect(page.html).toContain('<div title="&quot;&gt;&lt;b&gt;">&lt;img src=x&gt; &amp;amp;</div>');
});

test('resolves links against the path that a router moved to', async () => {
  const page = await render(scripted('<a href="setup">Setup</a>', `history.replaceState(0, '', '/v2/home')`));
  expect(page.$('a').attr('href')).toBe(page.site.url('/v2/setup'));
});

test.each([
  ['a late meta tag', `<!--${' '.repeat(3000)}--><meta charset="gbk"><p>`, [0xd6, 0xd0, 0xce, 0xc4], 'text/html'],
  ['the header', '<p>', [0xd6, 0xd0, 0xce, 0xc4], 'text/html; charset=GBK'],
  ['nothing, as UTF-8', '<p>', [...Buffer.from('中文')], 'text/html'],
])('decodes by %s', async (_, start, bytes, type) => {
  const body = Buffer.concat([Buffer.from(start), Buffer.from(bytes)]);
  const page = await render({ '/': { headers: { 'content-type': type }, body } });
  expect(page.text).toBe('中文');
  expect(page.html).not.toContain('gbk');
});

test('puts admitted frames in place, and asks about every hop', async () => {
  const page = await render(
    {
      '/': `<p>Before</p><iframe src="/moved"></iframe><iframe src="/out"></iframe><iframe src="/gone"></iframe>
        <iframe loading="lazy" style="margin-top:9000px" sandbox src="/plain"></iframe><p>After</p>`,
      '/moved': redirect('/docs/frame'),
      '/docs/frame': scripted(
        '<main></main>',
        `await wait(300); add('<a href="next">Inner</a><iframe srcdoc="Deep"></iframe>')`,
      ),
      '/out': redirect('/private'),
      '/private': 'Secret',
      '/gone': { status: 404, body: 'Not found' },
      '/plain': '<p>Plain</p><script>document.write("ran")</script>',
    },
    { admitFrame: async (url) => !url.endsWith('/private') },
  );
  expect(page.text).toBe('Before Inner Deep Plain After');
  expect(page.$('a').attr('href')).toBe(page.site.url('/docs/next'));
  expect(page.site.hits('/private')).toBe(0);
  expect(page.warnings).toEqual([]);
});

test('reads a frameset', async () => {
  const page = await render({
    '/': '<frameset cols="*,*"><frame src="/a"><frame src="/b"></frameset>',
    '/a': '<p>Left',
    '/b': '<p>Right',
  });
  expect(page.text).toBe('Left Right');
});

test('keeps the source of a diagram that a script draws over', async () => {
  const page = await render(
    scripted('<pre class="mermaid">A --&gt; B</pre>', `document.querySelector('pre').innerHTML = '<svg></svg>'`),
  );
  expect(page.texts('pre > .language-mermaid')).toEqual(['A --> B']);
});

test("is not misled by a page's own globals and field names", async () => {
  const page = await render(
    `<script>class Text {}; var Element = 1, Map = 2</script><form><input name="attributes">Words</form>`,
  );
  expect(page.text).toBe('Words');
});

test('waits for a frame whose turn at the host is slow to come', async () => {
  const page = await render(
    { '/': '<p>Outer</p><iframe src="/frame"></iframe>', '/frame': 'Inner' },
    { admitFrame: () => sleep(6000, true) },
  );
  expect(page.text).toBe('Outer Inner');
});

test('keeps the panels for which a tabs component has no slot just now', async () => {
  const page = await render(
    scripted(
      '<main><x-tabs><p slot="a">First</p><p slot="b">Second</p></x-tabs><x-card><p slot="b">Unused</p></x-card></main>',
      `for (const host of main.children) host.attachShadow({ mode: 'open' }).innerHTML = '<slot name="a"></slot>';`,
    ),
  );
  expect(page.text).toBe('First Second');
});

test('marks components that are laid out as a table', async () => {
  const page = await render(
    `<style>x-grid{display:table} x-row{display:table-row} x-cell{display:table-cell}</style>
    <x-grid><x-row><x-cell>Mass</x-cell><x-cell>2 kg</x-cell></x-row></x-grid>`,
  );
  expect(page.texts('[role=table] > [role=row] > [role=cell]')).toEqual(['Mass', '2 kg']);
});

test('drops a hidden double inside a widget', async () => {
  const page = await render(
    '<style>.m{display:none}</style><section class="faq"><p>Open daily</p><p class="m">Open daily</p><p class="m">From nine</p></section>',
  );
  expect(page.text).toBe('Open daily From nine');
});

test('keeps the addresses that stand on components', async () => {
  const page = await render('<x-link href="/one">One</x-link><span role="link" data-href="/two">Two</span>');
  expect(
    page
      .$('a')
      .toArray()
      .map(({ attribs }) => attribs.href),
  ).toEqual(['/one', '/two']);
});
