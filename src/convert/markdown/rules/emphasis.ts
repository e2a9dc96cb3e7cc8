import type { Node } from '../tree/node.js';
import type { Rule } from './rule.js';

type Side = 'space' | 'punctuation' | 'word';

const PUNCTUATION = /[\p{P}!-/:-@[-`{-~]/u;
/** Parsers disagree on whether symbols such as € and emoji are punctuation, so each side assumes the worse. */
const PUNCTUATION_OR_SYMBOL = /[\p{P}\p{S}]/u;

const firstOf = (text: string): string => [...text.slice(0, 2)][0] ?? '';
const lastOf = (text: string): string => [...text.slice(-2)].at(-1) ?? '';

function outside(node: Node, neighbour: Node | undefined, edgeOf: (text: string) => string): Side {
  if (!neighbour) return node.parentNode?.is('A', 'EM', 'STRONG', 'DEL', 'SUP', 'SUB') ? 'punctuation' : 'space';
  if (!neighbour.is('TEXT')) return 'punctuation';
  const edge = edgeOf(neighbour.text);
  return edge === ' ' ? 'space' : PUNCTUATION.test(edge) ? 'punctuation' : 'word';
}

const isEmphasis = (node: Node): boolean => node.is('EM', 'STRONG');
const holdsEmphasis = (node: Node): boolean =>
  node.childNodes.some((child) => isEmphasis(child) || holdsEmphasis(child));

/** Nested emphasis alternates its sign, so that runs never merge. Bold keeps the asterisks where it can. */
function signOf(node: Node): '*' | '_' {
  const outer = node.within('EM', 'STRONG');
  if (outer) return signOf(outer) === '*' ? '_' : '*';
  return node.is('EM') && holdsEmphasis(node) ? '_' : '*';
}

function canDelimit(sign: string, content: string, node: Node): boolean {
  const before = outside(node, node.previousSibling, lastOf);
  const after = outside(node, node.nextSibling, firstOf);
  const startsWithSign = PUNCTUATION_OR_SYMBOL.test(firstOf(content));
  if (before === 'word' && (sign === '_' || startsWithSign)) return false;
  if (after === 'word' && (sign === '_' || PUNCTUATION_OR_SYMBOL.test(lastOf(content)))) return false;
  if (sign === '~') return true;
  if (node.previousSibling && isEmphasis(node.previousSibling)) return false;
  // Two levels down the sign is in use again, and an opener that could also close would end that one.
  const mayClose = before === 'word' || (before === 'punctuation' && startsWithSign);
  return !(mayClose && node.within('EM', 'STRONG')?.within('EM', 'STRONG'));
}

/** Delimiters work only beside certain characters: `**注意：**请` is not bold. There the tag is written instead. */
export const emphasis: Rule = {
  names: ['EM', 'STRONG', 'DEL'],
  write(content, node) {
    const sign = node.is('DEL') ? '~' : signOf(node);
    const delimiter = node.is('EM') ? sign : sign + sign;
    const tag = node.nodeName.toLowerCase();
    return canDelimit(sign, content, node) ? delimiter + content + delimiter : `<${tag}>${content}</${tag}>`;
  },
};
