import { getOuterHTML } from 'domutils';
import fc from 'fast-check';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { expect, test } from 'vitest';
import { bodyOf, parseHtml } from '../../../src/convert/html/parse.js';

const TAGS =
  'html head body p b a pre table tr td select option script style title textarea svg template noscript colgroup caption li math'.split(
    ' ',
  );
const piece = fc.oneof(
  fc.constantFrom(...TAGS.flatMap((tag) => [`<${tag}>`, `</${tag}>`, `<${tag} `, `<${tag} id="a b>" x="" id="2">`])),
  fc.constantFrom(
    '<my-box\n hidden  ID=\'a"/\' x:y="/" />',
    '<path viewBox="1" @a.b/>',
    '<g a b >',
    '</g a="">',
    '<br/>',
    '<A HREF=/a/b/ Class=x"y',
    '<i title="a&amp;b" lang=&lt; é=\'&lt;😀\'',
    '<u a = b c\fd=e\u00a0f',
    '<a=b',
    '</',
  ),
  fc.constantFrom(
    'data-x1="',
    'CLASS',
    '=',
    '/',
    '-',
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

const outline = (node) => [
  node.name || node.data,
  node.prev?.type,
  node.next?.type,
  (node.children ?? []).map(outline),
];

test.each([
  '<b><div>one<p>two</p><i>three</i></b>four</div>',
  '<div>before<table>stray<p>one</p>text<tr><td>cell</td></tr><p>two</p></table>after</div>',
  '<p><table><tr><td>a paragraph holds a table only in quirks mode',
])('%s is repaired as parse5 repairs it, in either mode', (markup) => {
  for (const html of [markup, `<!doctype html>${markup}`])
    expect(outline(bodyOf(parseHtml(html)))).toEqual(outline(bodyOf(parse(html, { treeAdapter: adapter }))));
});

test('any markup gives the tree that plain parse5 gives', () => {
  const agrees = fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (pieces) => {
    const html = pieces.join('');
    expect(getOuterHTML(parseHtml(html))).toBe(getOuterHTML(parse(html, { treeAdapter: adapter })));
  });
  fc.assert(agrees, { seed: 7, numRuns: 5000 });
});
