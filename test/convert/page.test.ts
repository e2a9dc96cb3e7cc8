import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { urlOf } from '../../src/link.js';
import { descend } from '../../src/convert/fallbacks.js';
import { attempt, converted, markdownOf, PNG } from './support.js';

const bytes = (...parts: (string | number[])[]) => Buffer.concat(parts.map((part) => Buffer.from(part as string)));
const CHINESE_IN_GBK = [0xd6, 0xd0, 0xce, 0xc4];

describe('type', () => {
  test.each([
    ['<!DOCTYPE html><p>Hello', { name: 'a.pdf', contentType: 'application/pdf' }, 'text/html'],
    ['<p>Hello</p>', {}, 'text/html'],
    ['<p>Hello</p>', { name: 'index.php' }, 'text/html'],
    ['<table><tr><td>a<td>b</table>', { name: 'export.xls' }, 'text/html'],
    ['Hello', {}, 'text/plain'],
    ['# Hello', { url: 'https://a.test/a.md', contentType: 'text/plain' }, 'text/markdown'],
    ['BMW,Audi\n1,2', { name: 'CARS.CSV' }, 'text/csv'],
    ['a,b\n1,2', { url: 'https://a.test/a.csv', contentType: 'application/vnd.ms-excel' }, 'text/csv'],
    ['name,note\nAda,a stray \0 in a long enough note', { name: 'a.csv' }, 'text/csv'],
  ])('%j with %j is %s', async (content, setting, type) => {
    expect((await converted(content, setting)).source).toEqual({ type, size: content.length, encoding: 'UTF-8' });
  });

  const packaged = (type: string) =>
    zipSync({ mimetype: [Buffer.from(type), { level: 0 }], 'a.xml': Buffer.from('<a/>') });
  test.each([
    ['EPUB', packaged('application/epub+zip'), 'a.docx'],
    ['ODT', packaged('application/vnd.oasis.opendocument.text'), 'a.odt'],
    ['RTF', '{\\rtf1 Hello}', 'a.doc'],
    ['The old binary Office format', bytes([0xd0, 0xcf, 0x11, 0xe0, 0xa1, 0xb1, 0x1a, 0xe1, 0, 0]), 'a.doc'],
    ['PNG', PNG, 'a.html'],
    ['CSS', 'p { color: red }', 'a.css'],
  ])('%s is skipped, with the list of what is supported', async (label, content, name) => {
    const detail = expect.stringMatching(new RegExp(`^${label} is not supported.*HTML, PDF, DOCX`));
    expect(await attempt(content, { name })).toEqual({ kind: 'unsupported', detail });
  });
});

describe('encoding', () => {
  test.each([
    ['a meta tag', bytes('<meta charset="gbk"><p>', CHINESE_IN_GBK), undefined, 'GBK'],
    [
      'a late meta tag',
      bytes(`<html><!--${'x'.repeat(5000)}--><meta charset=gbk><p>`, CHINESE_IN_GBK),
      undefined,
      'GBK',
    ],
    ['the header', bytes('<meta charset="utf-8"><p>', CHINESE_IN_GBK), 'text/html; charset="GB2312"', 'GBK'],
    ['a byte order mark', Buffer.from('\ufeff<html><p>中文', 'utf16le'), undefined, 'UTF-16LE'],
    ['nothing', bytes('<p>中文'), undefined, 'UTF-8'],
  ])('is taken from %s', async (_, content, contentType, encoding) => {
    expect(await converted(content, { contentType })).toMatchObject({ markdown: '中文', source: { encoding } });
  });

  test('bytes that do not fit it make the page partial', async () => {
    const { quality } = await converted(bytes('<meta charset=utf-8><p>caf', [0xe9], ' noir'));
    expect(quality).toMatchObject({ partial: true, warnings: [expect.stringContaining('--encoding')] });
  });
});

describe('frames', () => {
  const url = 'https://a.test/docs/';
  const frame = (name: string, html: string) => ({ name, url: name, bytes: Buffer.from(html) });
  const rules = { wholePage: true };

  test('stand in place, with their own base URLs', async () => {
    const frames = [
      frame('https://a.test/f/one', '<base href="/v2/"><p><a href="x">One</a></p><iframe src="two"></iframe>'),
      frame('https://a.test/v2/two', '<img alt="Two" srcset="s.png 1x, l.png 2x"><iframe src="/f/one"></iframe>'),
    ];
    const html = `<p>Top</p><iframe src="/f/one"></iframe><iframe srcdoc="<a href='y'>Inline</a>"></iframe><p>End`;
    const { markdown, links } = await converted(html, { url, frames, rules });
    expect(markdown).toMatch(/^Top\n\n\[One\]\(https:\/\/a.test\/v2\/x\)\n\n!\[Two\]\(https:\/\/a.test\/v2\/l.png\)\n/);
    expect(markdown).toMatch(/\[Inline\]\(https:\/\/a.test\/docs\/y\)\n\nEnd$/);
    expect(links.map(urlOf)).toContain('https://a.test/v2/x');
  });

  test('of a frameset make up the page', async () => {
    const frames = [frame(`${url}a`, '<p>Left'), frame(`${url}b`, '<p>Right')];
    const html = '<html><frameset><frame src="a"><frameset><frame src="b"></frameset></frameset>';
    expect(await markdownOf(html, { url, frames, rules })).toBe('Left\n\nRight');
  });
});

test.each([
  [
    'a shadow root, with its slots filled',
    '<x-doc><template shadowrootmode="open"><h2><slot name="t">None</slot></h2><slot></slot><p><slot name="u">after</slot></p></template>light<b slot="t">Title</b><i slot="x">unshown</i></x-doc>',
    '## Title\n\nlight\n\nafter',
  ],
  [
    'what follows a self-closed element in XHTML',
    '<?xml version="1.0"?><html><head><title/></head><body><p>one<br/>two</p><script src="a.js"/><p>three</p></body></html>',
    'one  \ntwo\n\nthree',
  ],
  [
    'a shadow root inside another',
    '<x-a><template shadowrootmode="open"><x-b><template shadowrootmode="open"><p>one <slot></slot></p></template><slot></slot></x-b></template>two</x-a>',
    'one two',
  ],
  [
    'the image that a placeholder keeps in <noscript>',
    '<p>Map <img alt="Map" src="data:image/gif;base64,R0lGOD"><noscript><img src="/map.png"></noscript></p>',
    'Map ![Map](/map.png)',
  ],
  [
    'the room of an invisible cell, and the label of an icon',
    '<table><tr><th>A<th>B<th>C<tr><td style="visibility:hidden">h<td>SSO<td><i class="tick" aria-label="Yes"></i></table>',
    '| A | B | C |\n| --- | --- | --- |\n|  | SSO | Yes |',
  ],
])('a page shows %s', async (_, html, markdown) => {
  expect(await converted(html, { name: 'a.html' })).toMatchObject({ markdown, quality: { grade: 'A' } });
});

describe('the way down', () => {
  test('5,000 nested elements keep their text', async () => {
    expect(await markdownOf(`${'<div>'.repeat(5000)}<p>core</p>`)).toBe('core');
  });

  test('an empty choice gives way to the whole page', async () => {
    const { markdown, attempts } = await converted('<div id="a"><hr hidden></div><p>Text', {
      rules: { selector: '#a' },
    });
    expect(markdown).toBe('Text');
    expect(attempts).toEqual([{ step: 'main-content', error: 'it found no text or image' }, { step: 'whole-page' }]);
  });

  test('plain text comes last, obeys --remove, and is never graded A', async () => {
    const html = '<body><div hidden><h1>One</h1>Two<p class="ad">Buy</p><script>code()</script></div>';
    const { markdown, attempts, quality } = await converted(html, { rules: { remove: ['.ad'] } });
    expect(markdown).toBe('One\n\nTwo');
    expect(attempts.map(({ step }) => step)).toEqual(['main-content', 'whole-page', 'plain-text']);
    expect(quality.grade).not.toBe('A');
  });

  test('an empty page still gives its links and signals', async () => {
    const result = await attempt('<html><link rel="next" href="b"><script src="app.js"></script>', {
      url: 'https://a.test/',
    });
    expect(result).toMatchObject({
      kind: 'empty',
      links: ['https://a.test/b'],
      signals: { scripts: [expect.any(String)] },
    });
  });

  const spin = () => {
    for (;;);
  };
  const fail = () => {
    throw new Error('boom');
  };
  const down = (last: (attempts: unknown) => unknown) => {
    const steps = [
      { name: 'main-content', run: (_: unknown, inTime: (work: () => void) => void) => inTime(spin) },
      { name: 'whole-page', run: fail },
      { name: 'plain-text', run: last },
    ];
    return descend({ steps, size: 1e9, deadline: performance.now() + 300 } as never);
  };

  test('a timeout and a throw are recorded, and stepped past', async () => {
    expect(await down((attempts) => ({ kind: 'converted', conversion: { attempts } }))).toEqual({
      kind: 'converted',
      conversion: {
        attempts: [
          { step: 'main-content', error: 'it ran out of time' },
          { step: 'whole-page', error: 'boom' },
          { step: 'plain-text' },
        ],
      },
    });
  });

  test('when all fail, one error gives each cause', async () => {
    const detail = 'main-content: it ran out of time; whole-page: boom; plain-text: boom';
    expect(await down(fail)).toEqual({ kind: 'failed', reason: 'conversion-failed', detail });
  });
});

test('the title falls back to the first heading, and tokens are counted on request', async () => {
  const { metadata, quality } = await converted('<h2>First</h2><p>Text</p><h2>Second</h2><p>More', {
    countTokens: true,
  });
  expect(metadata.title).toBe('First');
  expect(quality.tokens!.html).toBeGreaterThan(quality.tokens!.markdown);
});

test('a saved page has the same body and addresses, and none of what only a crawl asks', async () => {
  const html = `<main><h1>Tea</h1><p>Green tea is steamed, and black tea is left to darken.</p><div id="more"></div>
    <a href="/tea/7/delete" data-method="post">Delete</a></main><script src="/app.js"></script>`;
  const url = 'https://a.test/tea';
  const [sent, saved] = [await converted(html, { url }), await converted(html, { url, isSaved: true })];
  expect(saved.markdown).toBe(sent.markdown);
  expect(saved.links).toEqual(sent.links.map(urlOf));
  expect(sent.links[0]).toContain('POST');
  expect([sent.signals.shapes, saved.signals.shapes]).toEqual([['mount div#more'], undefined]);
});
