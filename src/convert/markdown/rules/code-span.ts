import { backticksAround } from './backticks.js';
import type { Rule } from './rule.js';

export const codeSpan: Rule = {
  names: ['CODE'],
  write(_, node) {
    const { text } = node;
    // In a cell, parsers disagree on whether an escaped pipe after a backslash ends it.
    if (text.includes('\\|') && node.within('TD', 'TH'))
      return `<code>${text.replace(/[\\`*_~<[\]&$]/g, '\\$&')}</code>`;
    const ticks = text.includes('`') ? backticksAround(text, 1) : '`';
    // A parser takes one space off each end when both have one.
    const isSpaced = text.startsWith(' ') && text.endsWith(' ') && text.trim() !== '';
    const padding = isSpaced || text.startsWith('`') || text.endsWith('`') ? ' ' : '';
    return ticks + padding + text + padding + ticks;
  },
};
