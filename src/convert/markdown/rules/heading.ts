import { asBlock, type Rule } from './rule.js';

export const heading: Rule = {
  names: ['H1', 'H2', 'H3', 'H4', 'H5', 'H6'],
  // A parser drops hashes that end a heading after a space.
  write: (content, node) =>
    asBlock(`${'#'.repeat(Number(node.nodeName[1]))} ${content.replace(/(?<=^| )#+$/, '\\$&')}`, node),
};
