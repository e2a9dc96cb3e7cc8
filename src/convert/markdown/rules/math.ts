import type { Node } from '../tree/node.js';
import type { Rule } from './rule.js';

/** GitHub reads TeX between bare dollar signs as Markdown first: `\{` loses its backslash, and `*` or `}_` opens emphasis. */
const READ_AS_MARKDOWN = /\\[!-/:-@[-`{-~]|(?<! )\*|\*(?! )|~|(?<![\p{L}\p{N}])_/u;

const oneLineTex = ({ text }: Node): string =>
  text
    .replace(/\\.|%.*/g, (found) => (found.startsWith('%') ? '' : found))
    .replace(/\s+/g, ' ')
    .trim()
    // A last backslash would escape the closing sign.
    .replace(/\\$/, '\\ {}');

export const delimitedTex = (node: Node, tex = oneLineTex(node)): string =>
  node.details.display ? `$$${tex}$$` : `$${tex}$`;

// A parser without math reads TeX as Markdown. TeX ignores spaces, so one is set wherever a tag or a link could start.
export const math: Rule = {
  names: ['MATH'],
  write(_, node) {
    // Two formulas that touch would open display math between them.
    const gap = node.previousSibling?.is('MATH') ? ' ' : '';
    let tex = oneLineTex(node)
      .replace(/<(?! )|\](?=\()|\[(?=\^)|&(?=#?\w+;)/g, '$& ')
      .replaceAll('`', '‘')
      // In a cell, this would be read as an escaped pipe.
      .replace(/\\./g, (command) => (command === '\\|' && node.within('TD', 'TH') ? '‖' : command));
    if (node.within('A')) tex = tex.replaceAll('[', '\\lbrack ').replaceAll(']', '\\rbrack ');
    if (!READ_AS_MARKDOWN.test(tex)) return gap + delimitedTex(node, tex);
    const standsAlone = node.details.display && node.parentNode?.is('P') && node.parentNode.childNodes.length === 1;
    // GitHub leaves a math fence in a list as a listing.
    return standsAlone && !node.within('LI', 'TD', 'TH', 'NOTE') ? `\`\`\`math\n${tex}\n\`\`\`` : `${gap}$\`${tex}\`$`;
  },
};
