import type { Resource } from '../model.js';

const XML_DECLARATION = /^\s*<\?xml\s/;
const VOID_TAGS = 'area base br col embed frame hr img input link meta param source track wbr'.split(' ');
// Found by its end, which is far rarer than its start.
const SELF_CLOSING = new RegExp(
  String.raw`/>(?<=<(?!(?:${VOID_TAGS.join('|')})[\s/])([a-z][\w:-]*)(?:\s[^<>]*)?/>)`,
  'g',
);

/** In XHTML `<script/>` is a whole element. An HTML parser would take the rest of the page for its text. */
export function asHtml(text: string, { contentType = '', name = '' }: Pick<Resource, 'contentType' | 'name'>): string {
  const isXhtml = XML_DECLARATION.test(text) || contentType.includes('xhtml') || /\.xhtml$/i.test(name);
  return isXhtml ? text.replace(SELF_CLOSING, '></$1>') : text;
}
