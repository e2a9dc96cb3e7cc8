import type { Phrasing } from '../tree/node.js';
import { emphasis } from './emphasis.js';
import { backticksAround, escapeAlt, target } from './escape.js';
import { inTag } from './html.js';
import { inlineMath } from './math.js';
import { addressOf, within, type Rules } from './rule.js';
import { escapeText } from './text.js';

const AUTOLINK = /^https?:\/\/[^\s<>`\\|]+$/;

export const INLINE_RULES: Rules<Phrasing['type']> = {
  text: ({ value }, _, at) => escapeText(value, at),
  emphasis,
  strong: emphasis,
  delete: emphasis,
  // Markdown has no superscript or subscript, and flattening them turns 2⁷ into 27.
  superscript: ({ type }, content) => inTag(type, content),
  subscript: ({ type }, content) => inTag(type, content),
  inlineMath,
  break: (_node, _content, at) => (within(at, 'tableCell') ? '<br>' : '  \n'),
  footnoteReference: ({ label }) => `[^${label}]`,

  inlineCode({ value }, _, at) {
    // In a cell, parsers disagree on whether an escaped pipe after a backslash ends it.
    if (value.includes('\\|') && within(at, 'tableCell'))
      return `<code>${value.replace(/[\\`*_~<[\]&$]/g, '\\$&')}</code>`;
    const ticks = value.includes('`') ? backticksAround(value, 1) : '`';
    // A parser takes one space off each end when both have one.
    const isSpaced = value.startsWith(' ') && value.endsWith(' ') && value.trim() !== '';
    const padding = isSpaced || value.startsWith('`') || value.endsWith('`') ? ' ' : '';
    return ticks + padding + value + padding + ticks;
  },

  link({ url, title, children: [only, second] }, content) {
    const showsItsUrl = !title && !second && only?.type === 'text' && only.value === url;
    return showsItsUrl && AUTOLINK.test(url) && !/%|&#?\w+;|xn--/.test(url)
      ? `<${url}>`
      : `[${content}]${target(url, title)}`;
  },

  image(node, _, at) {
    const { alt, title } = node;
    const address = addressOf(node, at);
    // Its neighbours were escaped for an image, so none of its signs may stand bare.
    if (address === undefined) return alt.replace(/[!-/:-@[-`{-~]/g, '\\$&');
    return `![${escapeAlt(alt)}]${target(address, title === alt ? '' : title)}`;
  },
};
