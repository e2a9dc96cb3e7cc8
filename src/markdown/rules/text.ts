import type { Node } from '../tree/node.js';
import { REFERENCE_START } from './escape.js';
import type { Rule } from './rule.js';

// Only what a parser could take for markup is escaped: people and language models read the raw text, in which
// snake_case, a < b, a * b and list[0] should stand as they are. Any markup may touch the ends of a text.
const MARKUP = new RegExp(
  [
    String.raw`\\(?![\p{L}\p{N} ])`,
    '`',
    String.raw`(?<! )\*|\*(?! )`,
    String.raw`(?<![\p{L}\p{N}_])_+|(?<!_)_+(?![\p{L}\p{N}_])`,
    String.raw`(?<! )~|~(?![^~])`,
    String.raw`<(?! |[\d=-][^\s<>@]* )`,
    String.raw`\[(?=\^)|\](?=\()`,
    REFERENCE_START,
  ].join('|'),
  'gu',
);
const MAY_BE_MARKUP = /[\\`*_~<[\]&$]/;
/** What would open a block at the start of a line: a heading, quote, item, rule, underline or table. */
const BLOCK_START = /^(?:#{1,6}(?= |$)|>|[-+](?= |$)|[-=](?=[-= ]*$)|[-:|](?=[-:| ]*$)|\[(?=[ xX]\]|!))/;
const ITEM_NUMBER = /^(\d{1,9})([.)](?: |$))/;

const escapeEach = (signs: string): string => signs.replace(/./g, '\\$&');

function lineOf(node: Node): Node {
  let line = node;
  while (line.parentNode && !/^(?:P|H\d)$/.test(line.nodeName)) line = line.parentNode;
  return line;
}

const linesWithMath = new WeakMap<Node, boolean>();

function isBesideMath(node: Node): boolean {
  const line = lineOf(node);
  if (!linesWithMath.has(line))
    linesWithMath.set(
      line,
      line.holds((other) => other.is('MATH')),
    );
  return linesWithMath.get(line) === true;
}

function escapeInline(node: Node): string {
  if (!MAY_BE_MARKUP.test(node.text)) return node.text;
  let escaped = node.text.replace(MARKUP, escapeEach);
  if (/[[\]]/.test(escaped) && node.within('A'))
    escaped = escaped.replace(/\\.|[[\]]/g, (sign) => (sign.length > 1 ? sign : `\\${sign}`));
  return escaped.includes('$') && isBesideMath(node) ? escaped.replaceAll('$', '\\$') : escaped;
}

function startsLine({ previousSibling, parentNode }: Node): boolean {
  return previousSibling ? previousSibling.is('BR') : !!parentNode?.is('P');
}

export const text: Rule = {
  names: ['TEXT'],
  write(_, node) {
    let escaped = escapeInline(node);
    if (startsLine(node) && !node.within('TD', 'TH')) {
      escaped = escaped.replace(BLOCK_START, '\\$&').replace(ITEM_NUMBER, '$1\\$2');
      // "[label]: target" would define a link, and vanish.
      if (escaped.startsWith('[') && (!escaped.includes(']') || escaped.includes(']:'))) escaped = `\\${escaped}`;
    }
    if (node.previousSibling?.is('NOTE-REFERENCE')) escaped = escaped.replace(/^[(:]/, '\\$&');
    return node.nextSibling?.is('A', 'NOTE-REFERENCE') ? escaped.replace(/!$/, '\\!') : escaped;
  },
};
