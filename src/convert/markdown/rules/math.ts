import type { Node } from '../tree/node.js';
import type { Rule } from './rule.js';

/** A formula on one line between dollar signs. */
export function delimitedTex({ text, details }: Node): string {
  const tex = text
    .replace(/\\.|%.*/g, (found) => (found.startsWith('%') ? '' : found))
    .replace(/\s+/g, ' ')
    .trim()
    // A last backslash would escape the closing sign.
    .replace(/\\$/, '\\ {}');
  return details.display ? `$$${tex}$$` : `$${tex}$`;
}

// A parser without math reads TeX as Markdown. TeX ignores spaces, so one is set wherever a tag or a link could start.
export const math: Rule = {
  names: ['MATH'],
  write(_, node) {
    // Two formulas that touch would open display math between them.
    const gap = node.previousSibling?.is('MATH') ? ' ' : '';
    const tex =
      gap +
      delimitedTex(node)
        .replace(/<(?! )|\](?=\()|\[(?=\^)|&(?=#?\w+;)/g, '$& ')
        .replaceAll('`', '‘')
        // In a cell, this would be read as an escaped pipe.
        .replace(/\\./g, (command) => (command === '\\|' && node.within('TD', 'TH') ? '‖' : command));
    return node.within('A') ? tex.replaceAll('[', '\\lbrack ').replaceAll(']', '\\rbrack ') : tex;
  },
};
