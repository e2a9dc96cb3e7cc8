import { describe, expect, it } from 'vitest';
import { measureRoundTrip } from '../../../bench/commonmark/round-trip.js';
import { findElements } from '../../../src/convert/html/walk.js';
import { toMarkdown } from '../../../src/convert/markdown/index.js';
import { account, bodyOf, PAGE_URL, write } from './write.js';

describe('links and images', () => {
  const html = '<a href="c.html">c</a> <a href="#top">top</a> <img src="../i.png" alt="i">';

  it('resolves against the base, and keeps anchors in the page', () => {
    expect(write(html, { baseUrl: 'https://example.com/v2/', pageUrl: PAGE_URL })).toEqual({
      markdown: '[c](https://example.com/v2/c.html) [top](#top) ![i](https://example.com/i.png)',
      images: ['https://example.com/i.png'],
    });
  });

  it.each([{}, { baseUrl: 'file:///saved/page.html' }])('leaves them as written given %j', (options) => {
    expect(write(html, options)).toEqual({ markdown: '[c](c.html) [top](#top) ![i](../i.png)', images: ['../i.png'] });
  });

  it.each([
    'javascript:f()',
    ' java&#10;script:f()',
    '&#1;JAVASCRIPT:f()',
    'vbscript:f()',
    'data:text/html,x',
    'file:///a',
  ])('keeps only the text of a link to %s', (href) => {
    expect(write(`<a href="${href}">text</a>`).markdown).toBe('text');
    expect(write(`<a href="${href}">text</a><img src="${href}">`, {}).markdown).toBe('text');
  });

  it('tells a place in an app’s view from another view', () => {
    const pageUrl = 'https://example.com/#/api';
    const links = '<a href="#/api?id=log">here</a> <a href="#/help?id=log">there</a>';
    expect(write(links, { baseUrl: pageUrl, pageUrl }).markdown).toBe(
      '[here](#log) [there](https://example.com/#/help?id=log)',
    );
  });

  it('does not let a parser decode a target into a script', () => {
    expect(write('<a href="javascript&amp;colon;f()">text</a>', {}).markdown).toBe('[text](javascript\\&colon;f())');
  });

  it('lists a data: image, and writes it only once it has a target', () => {
    const source = 'data:image/png;base64,AAAA';
    const page = `<img src="${source}" alt="Chart">`;
    expect(write(page)).toEqual({ markdown: 'Chart', images: [source] });
    const imageTargets = new Map([[source, '../assets/a.png']]);
    expect(write(page, { baseUrl: PAGE_URL, imageTargets }).markdown).toBe('![Chart](../assets/a.png)');
  });
});

describe('odd shapes', () => {
  it.each(['div', 'span', 'b', 'blockquote', 'ul><li', 'table><tr><td', 'table><tr><th>h<td'])(
    'reaches text under 5,000 of <%s>',
    (tags) => {
      const html = `${`<${tags}>`.repeat(5000)}<p>core</p>`;
      expect(write(html).markdown).toContain('core');
      expect(account(html).recall).toBe(1);
    },
  );

  it('keeps a table as HTML when spelling out its spans would multiply it', () => {
    const html = `<table><tr><th>a<th>b<tr><td rowspan=0>${'long '.repeat(500)}<td>x${'<tr><td>y'.repeat(100)}</table>`;
    expect(write(html).markdown.match(/long/g)).toHaveLength(500);
  });

  it('passes no control character on to a terminal', () => {
    const html =
      '<p>a\x1b[2J<img src="/i\x9b" alt="\x1b" title="\x07"><math alttext="x\x1b"></math></p><pre>b\x1b[2J</pre>';
    expect(write(html, {}).markdown).toBe('a[2J![](/i)$x$\n\n```\nb[2J\n```');
  });

  it('writes content that is itself a listing, a cell or an item', () => {
    const root = (html, tag) => findElements(bodyOf(html), ({ name }) => name === tag)[0];
    expect(toMarkdown(root('<pre>a_b</pre><p>after', 'pre')).markdown).toBe('```\na_b\n```');
    expect(toMarkdown(root('<table><tr><td>one<td>two</table>', 'td')).markdown).toBe('one');
    expect(toMarkdown(root('<ol><li>one<li>two</ol>', 'li')).markdown).toBe('- one');
  });
});

it('brings back at least 97% of the CommonMark examples', () => {
  const { passed, total } = measureRoundTrip();
  expect(total).toBeGreaterThan(550);
  expect(passed / total).toBeGreaterThan(0.97);
});

it('sets a sublist that has an item to itself under the item before', () => {
  const sublist = '<li style="list-style-type: none"><ul><li>Napa</li><li>Sonoma</li></ul></li>';
  const html = `<ul><li>California</li>${sublist}<li>Chile</li></ul>`;
  expect(write(html).markdown).toBe('- California\n  - Napa\n  - Sonoma\n- Chile');
  expect(account(html).grade).toBe('A');
  expect(write(`<ul>${sublist}${sublist}</ul>`).markdown).toBe('- - Napa\n  - Sonoma\n- - Napa\n  - Sonoma');
});

it('leaves no invisible joiner inside a word', () => {
  expect(write('<p>Spon\u2063sored e\u2060mail').markdown).toBe('Sponsored email');
});
