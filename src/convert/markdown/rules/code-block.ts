import { backticksAround } from './backticks.js';
import { asBlock, type Rule } from './rule.js';

export const codeBlock: Rule = {
  names: ['PRE'],
  write(_, node) {
    const fence = backticksAround(node.text, 3);
    return asBlock(`${fence}${node.details.label ?? ''}\n${node.text && `${node.text}\n`}${fence}`, node);
  },
};
