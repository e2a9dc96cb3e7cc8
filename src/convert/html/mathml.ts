import { isTag, type Element } from 'domhandler';
import { textOf } from './walk.js';

const MAX_DEPTH = 60;
const ACCENTS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    '^': 'hat',
    ˆ: 'hat',
    '¯': 'bar',
    '‾': 'overline',
    '→': 'vec',
    '\u20d7': 'vec',
    '~': 'tilde',
    '˜': 'tilde',
    '˙': 'dot',
  }),
);
const LARGE_OPERATOR = /^(?:[∑∏∫⋃⋂]|\\?(?:lim|max|min)\s*)$/;
const FUNCTION_NAME = /^(?:a?(?:sin|cos|tan)h?|log|ln|exp|lim|max|min|det|gcd)$/;

function symbolsOf(token: Element): string {
  return textOf(token)
    .trim()
    .replace(/[\u2061-\u2064]/g, '')
    .replace(/[\\{}#$%&_]/g, (sign) => (sign === '\\' ? '\\backslash ' : `\\${sign}`));
}

const grouped = (tex: string): string => (/^(?:.|\\[a-z]+ ?)$/u.test(tex) ? tex : `{${tex}}`);

/** Writes presentation MathML as TeX. Symbols stay as Unicode, which MathJax and KaTeX both read. */
export function mathmlToTex(element: Element, depth = 0): string {
  if (depth > MAX_DEPTH) return symbolsOf(element);
  const parts = element.children.filter(isTag).map((child) => mathmlToTex(child, depth + 1));
  const [first = '', second = '', third = ''] = parts;
  switch (element.name) {
    case 'mi':
    case 'mo': {
      const name = symbolsOf(element);
      if (FUNCTION_NAME.test(name)) return `\\${name} `;
      return /^[a-z]{2,}$/i.test(name) ? `\\mathrm{${name}}` : name;
    }
    case 'mtext':
    case 'ms':
      return `\\text{${symbolsOf(element)}}`;
    case 'mspace':
      return '\\ ';
    case 'msup':
      return `${grouped(first)}^${grouped(second)}`;
    case 'msub':
      return `${grouped(first)}_${grouped(second)}`;
    case 'msubsup':
    case 'munderover':
      return `${grouped(first)}_${grouped(second)}^${grouped(third)}`;
    case 'munder':
      return LARGE_OPERATOR.test(first) ? `${first}_${grouped(second)}` : `\\underset{${second}}{${first}}`;
    case 'mover':
      return ACCENTS.has(second) ? `\\${ACCENTS.get(second)}{${first}}` : `\\overset{${second}}{${first}}`;
    case 'mfrac':
      return /^0\D*$/.test(element.attribs.linethickness ?? '')
        ? `{${first} \\atop ${second}}`
        : `\\frac{${first}}{${second}}`;
    case 'msqrt':
      return `\\sqrt{${parts.join('')}}`;
    case 'mroot':
      return `\\sqrt[${second}]{${first}}`;
    case 'mfenced':
      return `${element.attribs.open ?? '('}${parts.join(',')}${element.attribs.close ?? ')'}`.replace(
        /^\{(.*)\}$/s,
        '\\{$1\\}',
      );
    case 'mtable':
      return `\\begin{matrix}${parts.join(' \\\\ ')}\\end{matrix}`;
    case 'mtr':
    case 'mlabeledtr':
      return parts.join(' & ');
    case 'semantics':
      return first;
    case 'mphantom':
      return '';
    default:
      return parts.length > 0 ? parts.join('') : symbolsOf(element);
  }
}
