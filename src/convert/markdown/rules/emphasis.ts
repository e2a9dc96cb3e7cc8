import { childrenOf, type Node, type NodeOf } from '../tree/node.js';
import { inTag } from './html.js';
import { within, type Cursor } from './rule.js';

type Side = 'space' | 'punctuation' | 'word';

const PUNCTUATION = /[\p{P}!-/:-@[-`{-~]/u;
/** Parsers disagree on whether symbols such as € and emoji are punctuation, so each side assumes the worse. */
const PUNCTUATION_OR_SYMBOL = /[\p{P}\p{S}]/u;

const firstOf = (text: string): string => [...text.slice(0, 2)][0] ?? '';
const lastOf = (text: string): string => [...text.slice(-2)].at(-1) ?? '';

function outside({ parent }: Cursor, neighbour: Cursor | undefined, edgeOf: (text: string) => string): Side {
  if (!neighbour) return parent?.node.type === 'paragraph' || parent?.node.type === 'heading' ? 'space' : 'punctuation';
  if (neighbour.node.type !== 'text') return 'punctuation';
  const edge = edgeOf(neighbour.node.value);
  return edge === ' ' ? 'space' : PUNCTUATION.test(edge) ? 'punctuation' : 'word';
}

const isEmphasis = (node: Node): boolean => node.type === 'emphasis' || node.type === 'strong';
const emphasisAround = (at: Cursor | undefined): Cursor | undefined => at && within(at, 'emphasis', 'strong');
const holdsEmphasis = (node: Node): boolean =>
  childrenOf(node).some((child) => isEmphasis(child) || holdsEmphasis(child));

/** Nested emphasis alternates its sign, so that runs never merge. Bold keeps the asterisks where it can. */
function signOf(at: Cursor): '*' | '_' {
  const outer = emphasisAround(at);
  if (outer) return signOf(outer) === '*' ? '_' : '*';
  return at.node.type === 'emphasis' && holdsEmphasis(at.node) ? '_' : '*';
}

function canDelimit(sign: string, content: string, at: Cursor): boolean {
  const before = outside(at, at.previous, lastOf);
  const after = outside(at, at.next, firstOf);
  const startsWithSign = PUNCTUATION_OR_SYMBOL.test(firstOf(content));
  if (before === 'word' && (sign === '_' || startsWithSign)) return false;
  if (after === 'word' && (sign === '_' || PUNCTUATION_OR_SYMBOL.test(lastOf(content)))) return false;
  if (sign === '~') return true;
  if (at.previous && isEmphasis(at.previous.node)) return false;
  // Two levels down the sign is in use again, and an opener that could also close would end that one.
  const mayClose = before === 'word' || (before === 'punctuation' && startsWithSign);
  return !(mayClose && emphasisAround(emphasisAround(at)));
}

/** Delimiters work only beside certain characters: `**注意：**请` is not bold. There the tag is written instead. */
export function emphasis({ type }: NodeOf<'emphasis' | 'strong' | 'delete'>, content: string, at: Cursor): string {
  const sign = type === 'delete' ? '~' : signOf(at);
  const delimiter = type === 'emphasis' ? sign : sign + sign;
  return canDelimit(sign, content, at) ? delimiter + content + delimiter : inTag(type, content);
}
