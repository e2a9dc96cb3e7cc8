import { asBlock, type Rule } from './rule.js';

export const paragraph: Rule = {
  names: ['P'],
  write(content, node) {
    if (node.parentNode?.is('TD', 'TH')) return (node.previousSibling ? '<br>' : '') + content.replaceAll('|', '\\|');
    // A code span can carry "]:" into a leading link, which would then read as a link's definition.
    const looksLikeDefinition = content.startsWith('[') && /^\[(?:\\.|[^\\[\]])*\]:/s.test(content);
    return asBlock(looksLikeDefinition ? `&#32;${content}` : content, node);
  },
};
