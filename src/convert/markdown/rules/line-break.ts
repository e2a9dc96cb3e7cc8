import type { Rule } from './rule.js';

export const lineBreak: Rule = {
  names: ['BR'],
  write: (_, node) => (node.within('TD', 'TH') ? '<br>' : '  \n'),
};
