import { asBlock, type Rule } from './rule.js';

export const blockquote: Rule = {
  names: ['BLOCKQUOTE'],
  write(content, node) {
    const { label } = node.details;
    // Without alerts, a parser reads the marker as a paragraph, which only some blocks may interrupt.
    let marker = label ? `[!${label}]${node.childNodes[0]?.is('P') ? '\n' : '\n\n'}` : '';
    // GitHub shows an alert only at the top level, and its bare marker anywhere else.
    if (label && !node.parentNode?.is('DIV')) marker = `**${label.charAt(0)}${label.slice(1).toLowerCase()}**\n\n`;
    const lines = (marker + content.trim()).split('\n');
    return asBlock(lines.map((line) => (line ? `> ${line}` : '>')).join('\n'), node);
  },
};
