import type { Rule } from './rule.js';

// Markdown has no superscript or subscript, and flattening them turns 2⁷ into 27.
export const superscript: Rule = {
  names: ['SUP', 'SUB'],
  write: (content, node) => (node.is('SUP') ? `<sup>${content}</sup>` : `<sub>${content}</sub>`),
};
