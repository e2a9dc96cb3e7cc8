import { asBlock, type Rule } from './rule.js';

export const blockquote: Rule = {
  names: ['BLOCKQUOTE'],
  write(content, node) {
    const { label } = node.details;
    // Without alerts, a parser reads the marker as a paragraph, which only some blocks may interrupt.
    const marker = label ? `[!${label}]${node.childNodes[0]?.is('P') ? '\n' : '\n\n'}` : '';
    const lines = (marker + content.trim()).split('\n');
    return asBlock(lines.map((line) => (line ? `> ${line}` : '>')).join('\n'), node);
  },
};
