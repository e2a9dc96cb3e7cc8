import { escapeAlt, target } from './escape.js';
import type { Rule } from './rule.js';

export const image: Rule = {
  names: ['IMG'],
  write: (_, { text, details: { url, title } }) =>
    `![${escapeAlt(text).replace(/^\^/, '\\^')}]${target(url, title === text ? '' : title)}`,
};
