import { asBlock, type Rule } from './rule.js';

export const paragraph: Rule = {
  names: ['P'],
  write(content, node) {
    if (node.parentNode?.is('TD', 'TH')) return (node.previousSibling ? '<br>' : '') + content.replaceAll('|', '\\|');
    // Markup can carry "]:" into a paragraph that opens with "[", which would then read as a link's definition.
    const looksLikeDefinition = /^\[[^\\[\]]*(?:\\.[^\\[\]]*)*\]:/s.test(content);
    return asBlock(looksLikeDefinition ? `&#32;${content}` : content, node);
  },
};
