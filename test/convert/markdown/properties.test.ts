import { isTag, isText } from 'domhandler';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import { findElements, textOf, walk } from '../../../src/convert/html/walk.js';
import { bodyOf, write } from './write.js';

const RUNS = { seed: 20270101, numRuns: 1000 };

// A plain parser that trusts its input, so that nothing unsafe is hidden by the parser's own care.
const parser = new MarkdownIt({ html: true });
parser.validateLink = () => true;
const roundTrip = (html) => bodyOf(parser.render(write(html).markdown));

const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
const PIECES = [
  ...'*_`~[]()<>!#|\\&-+=:;."\'€。文😀',
  ...[
    'a',
    'b1',
    ' ',
    ' ',
    '\n',
    '\n\n',
    '\u00a0',
    '1.',
    '2)',
    '**',
    '__',
    '~~',
    '```',
    '~~~',
    '---',
    '&amp;',
    ']:',
    '[^1]',
  ],
  ...['<img src=x onerror=f()>', '<script>', '</table>', '<!--', '](javascript:f())', '<1@a.b>', '<javascript:f()>'],
];
const piecesOf = (pieces) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 }).map((chosen) => escape(chosen.join('')));
const hostile = piecesOf(PIECES);
const many = (part, maxLength = 4) => fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(''));
const wrapped = (tags, content) =>
  fc.tuple(fc.constantFrom(...tags), content).map(([tag, inner]) => `<${tag}>${inner}</${tag}>`);

const { inlines, blocks } = fc.letrec((tie) => ({
  inlines: many(tie('inline')),
  inline: fc.oneof(
    { maxDepth: 4 },
    hostile,
    hostile,
    fc.constant('<br>'),
    wrapped(['em', 'strong', 'del', 'code', 'sub', 'span', 'b', 'i'], tie('inlines')),
    fc
      .tuple(hostile, hostile, tie('inlines'))
      .map(([url, title, text]) => `<a href="/p${url.replaceAll('#', '')}" title="${title}">${text}</a>`),
    fc
      .tuple(hostile, hostile)
      .map(([alt, title]) => `<img src="/p${title}" alt="${alt}" title="${title}" onerror="f()">`),
    hostile.map((text) => `<a href="javascript:f()" onclick="f()">${text}</a><script>f()</script>`),
  ),
  blocks: many(tie('block'), 3),
  block: fc.oneof(
    { maxDepth: 3 },
    wrapped(['p', 'h2', 'span'], tie('inlines')),
    fc.tuple(hostile, hostile).map(([name, code]) => `<pre class="language-${name}">${code}</pre>`),
    wrapped(['blockquote', 'div', 'b'], tie('blocks')),
    wrapped(['ul', 'ol'], many(wrapped(['li'], tie('blocks')), 2)),
    wrapped(['table'], many(wrapped(['tr'], many(wrapped(['td', 'th'], tie('blocks')), 2)), 2)),
  ),
}));

/** Each visible character, with the inline styles around it. */
function styledCharacters(root) {
  const STYLES = { em: 'i', i: 'i', strong: 'b', b: 'b', del: 's', s: 's', sub: 'sub', code: 'code' };
  const characters = [];
  walk(root, (node) => {
    if (!isText(node)) return !isTag(node) || node.name !== 'script';
    const styles = new Set();
    for (let at = node.parent; at; at = at.parent) if (STYLES[at.name]) styles.add(STYLES[at.name]);
    // Markdown has no styles inside code.
    const label = styles.has('code') ? 'code' : [...styles].sort().join();
    for (const character of node.data.replace(/\s/g, '')) characters.push([character, label]);
  });
  return characters;
}
const visibleText = (root) =>
  styledCharacters(root)
    .map(([character]) => character)
    .join('');

function expectNothingLive(root) {
  for (const { name, attribs } of findElements(root, () => true)) {
    expect(name).not.toBe('script');
    expect(['href', 'src', 'alt', 'title', 'class', 'start']).toEqual(expect.arrayContaining(Object.keys(attribs)));
    expect(attribs.href ?? attribs.src ?? 'https:').toMatch(/^https?:/);
  }
}

describe('any page', () => {
  it('keeps every character, gains no element and holds nothing live', () => {
    const SOURCES = {
      s: ['del'],
      em: ['em', 'i'],
      strong: ['strong', 'b', 'h2'],
      code: ['code', 'pre'],
      pre: ['code', 'pre'],
      th: ['table'],
      td: ['table'],
      thead: ['table'],
    };
    fc.assert(
      fc.property(blocks, (html) => {
        const [before, after] = [bodyOf(html), roundTrip(html)];
        expect(visibleText(after)).toBe(visibleText(before));
        expectNothingLive(after);
        const had = new Set(findElements(before, () => true).map(({ name }) => name));
        const isInvented = ({ name }) =>
          !['p', 'br'].includes(name) && !(SOURCES[name] ?? [name]).some((tag) => had.has(tag));
        expect(findElements(after, isInvented).map(({ name }) => name)).toEqual([]);
      }),
      RUNS,
    );
  });

  it('keeps each character in its styles', () => {
    fc.assert(
      fc.property(inlines, (html) => {
        expect(styledCharacters(roundTrip(`<p>${html}</p>`))).toEqual(styledCharacters(bodyOf(`<p>${html}</p>`)));
      }),
      RUNS,
    );
  });

  it('holds nothing live in or after a formula or a footnote', () => {
    const text = piecesOf([...PIECES, '$', '$$', '\\(', '\\)', '^2', 'javascript:f()']);
    const part = fc.oneof(
      text,
      wrapped(['code'], text),
      text.map((tex) => `<math alttext="${tex}"></math>`),
      text.map((tex) => `<a href="/a"><math alttext="${tex}"></math></a>`),
      fc.constant('<sup><a href="#fn1">1</a></sup>'),
    );
    fc.assert(
      fc.property(many(part, 6), many(part), (line, note) => {
        const after = roundTrip(`<p>${line}</p><p id="fn1">${note}</p>`);
        for (const link of findElements(after, ({ attribs }) => attribs.href === '#fn1')) delete link.attribs.href;
        expectNothingLive(after);
      }),
      RUNS,
    );
  });

  it('keeps every cell in its column', () => {
    const cell = fc.record({ columns: fc.integer({ min: 1, max: 3 }), rows: fc.integer({ min: 1, max: 3 }) });
    fc.assert(
      fc.property(fc.array(fc.array(cell, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 5 }), (rows) => {
        const taken = new Set();
        const expected = new Map();
        const html = rows.map((cells, row) => {
          let column = 0;
          const written = cells.map((span, index) => {
            while (taken.has(`${row},${column}`)) column++;
            expected.set(`r${row}c${index}`, column);
            for (let down = 0; down < span.rows; down++)
              for (let across = 0; across < span.columns; across++) taken.add(`${row + down},${column + across}`);
            return `<td colspan=${span.columns} rowspan=${span.rows}>r${row}c${index}`;
          });
          return `<tr>${written.join('')}`;
        });
        const actual = new Map();
        for (const row of findElements(
          roundTrip(`<table><tr><th>A<th>B${html.join('')}</table>`),
          ({ name }) => name === 'tr',
        ).slice(1))
          row.children
            .filter(isTag)
            .forEach((td, column) => textOf(td) && !actual.has(textOf(td)) && actual.set(textOf(td), column));
        expect(actual).toEqual(expected);
      }),
      RUNS,
    );
  });
});
