import { getOuterHTML } from 'domutils';
import fc from 'fast-check';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { expect, test } from 'vitest';
import { parseHtml } from '../../src/html/parse.js';

const TAGS =
  'html head body p b a pre table tr td select option script style title textarea svg template noscript colgroup caption li math'.split(
    ' ',
  );
const piece = fc.oneof(
  fc.constantFrom(...TAGS.flatMap((tag) => [`<${tag}>`, `</${tag}>`, `<${tag} `, `<${tag} id="a b>" x="" id="2">`])),
  fc.constantFrom(
    'data-x1="',
    'CLASS',
    'href=',
    '__proto__="1"',
    '"',
    "'",
    '>',
    '/>',
    '<',
    '<!--',
    '-->',
    '<![CDATA[',
    ']]>',
  ),
  fc.constantFrom(
    'word',
    ' word',
    'two words ',
    ' ',
    '\n',
    '\r\n',
    '\r',
    '\t',
    '\0',
    '&amp;',
    '&not',
    '&#x41;',
    '&',
    'é',
    '😀',
    '\ud83d',
  ),
);

test('any markup gives the tree that plain parse5 gives', () => {
  const agrees = fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (pieces) => {
    const html = pieces.join('');
    expect(getOuterHTML(parseHtml(html))).toBe(getOuterHTML(parse(html, { treeAdapter: adapter })));
  });
  fc.assert(agrees, { seed: 7, numRuns: 5000 });
});
