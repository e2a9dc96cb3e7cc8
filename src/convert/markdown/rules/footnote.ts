import { asBlock, hang, type Rule } from './rule.js';

/** One word, perhaps with a quoted title: all that a link's definition holds. */
const LIKE_LINK_TARGET = /^(?:<[^>\n]*>|\S*)(?:\s+["'(].*)?[ \t]*$/m;
const NOTE_INDENT = 4;

export const footnoteReference: Rule = {
  names: ['NOTE-REFERENCE'],
  write: (_, node) => `[^${node.details.label}]`,
};

// A parser without footnotes would take "[^1]: Ibid." for a link's definition and hide it. One more word prevents that.
export const footnote: Rule = {
  names: ['NOTE'],
  write(content, node) {
    const blocks = node.childNodes[0]?.is('P') ? content.trim() : `&nbsp;\n\n${content.trim()}`.trim();
    const [first = ''] = blocks.split('\n', 1);
    const opening = LIKE_LINK_TARGET.test(first) ? first.replace(/ {0,2}$/, ' &nbsp;$&') : first;
    return asBlock(`[^${node.details.label}]: ${hang(opening + blocks.slice(first.length), NOTE_INDENT)}`, node);
  },
};
