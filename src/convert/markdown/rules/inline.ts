import type { Phrasing } from '../tree/node.js';
import { emphasis } from './emphasis.js';
import { backticksAround, escapeAlt, target } from './escape.js';
import { inTag } from './html.js';
import { inlineMath } from './math.js';
import { addressOf, within, type Cursor, type Rule, type Rules } from './rule.js';
import { escapeText } from './text.js';

const AUTOLINK = /^https?:\/\/[^\s<>`\\|]+$/;

const INLINE_RULES: Rules<Phrasing['type']> = {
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
    const first = value[0];
    const last = value[value.length - 1];
    const padding = first === '`' || last === '`' || (first === ' ' && last === ' ' && value.trim()) ? ' ' : '';
    return ticks + padding + value + padding + ticks;
  },

  link({ url, title, children }, content) {
    const only = children.length === 1 ? children[0] : undefined;
    const showsItsUrl = !title && only?.type === 'text' && only.value === url;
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

const RULE_BY_TYPE = new Map(Object.entries(INLINE_RULES)) as Map<string, Rule<Phrasing['type']>>;

/** Writes what a line or a mark holds. */
export function writeInline(nodes: readonly Phrasing[], parent: Cursor): string {
  const { imageTargets } = parent;
  let first: Cursor | undefined;
  let previous: { -readonly [Key in keyof Cursor]: Cursor[Key] } | undefined;
  for (const node of nodes) {
    const at: Cursor = { node, parent, previous, next: undefined, imageTargets };
    if (previous) previous.next = at;
    first ??= at;
    previous = at;
  }
  let markdown = '';
  for (let at = first; at; at = at.next) {
    const node = at.node as Phrasing;
    markdown += RULE_BY_TYPE.get(node.type)!(node, 'children' in node ? writeInline(node.children, at) : '', at);
  }
  return markdown;
}
