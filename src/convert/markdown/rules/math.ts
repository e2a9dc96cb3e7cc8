import { within, type Rule } from './rule.js';

/** GitHub reads TeX between bare dollar signs as Markdown first: `\{` loses its backslash, and `*` or `}_` opens emphasis. */
const READ_AS_MARKDOWN = /\\[!-/:-@[-`{-~]|(?<! )\*|\*(?! )|~|(?<![\p{L}\p{N}])_/u;

export const oneLineTex = (tex: string): string =>
  tex
    .replace(/\\.|%.*/g, (found) => (found.startsWith('%') ? '' : found))
    .replace(/\s+/g, ' ')
    .trim()
    // A last backslash would escape the closing sign.
    .replace(/\\$/, '\\ {}');

export const inDollars = (tex: string, display: boolean): string => (display ? `$$${tex}$$` : `$${tex}$`);

// A parser without math reads TeX as Markdown. TeX ignores spaces, so one is set wherever a tag or a link could start.
export const inlineMath: Rule<'inlineMath'> = ({ value, display }, _, at) => {
  // Two formulas that touch would open display math between them.
  const gap = at.previous?.node.type === 'inlineMath' ? ' ' : '';
  let tex = oneLineTex(value)
    .replace(/<(?! )|\](?=\()|\[(?=\^)|&(?=#?\w+;)/g, '$& ')
    .replaceAll('`', '‘')
    // In a cell, this would be read as an escaped pipe.
    .replace(/\\./g, (command) => (command === '\\|' && within(at, 'tableCell') ? '‖' : command));
  if (within(at, 'link')) tex = tex.replaceAll('[', '\\lbrack ').replaceAll(']', '\\rbrack ');
  const mayEndEmphasis = tex.includes('_') && within(at, 'emphasis', 'strong');
  if (!READ_AS_MARKDOWN.test(tex) && !mayEndEmphasis) return gap + inDollars(tex, display);
  const standsAlone = display && at.parent?.node.type === 'paragraph' && !at.previous && !at.next;
  // GitHub leaves a math fence in a list as a listing.
  return standsAlone && !within(at, 'listItem', 'tableCell', 'footnoteDefinition')
    ? `\`\`\`math\n${tex}\n\`\`\``
    : `${gap}$\`${tex}\`$`;
};
