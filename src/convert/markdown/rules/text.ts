import type { Node } from '../tree/node.js';
import { REFERENCE_START } from './escape.js';
import type { Rule } from './rule.js';

// Only what a parser could take for markup is escaped: people and language models read the raw text, in which
// snake_case, a < b, a * b and list[0] should stand as they are. Any markup may touch the ends of a text.
const DELIMITER = String.raw`(?<![ *])\*+|(?<!\*)\*+(?![ *])|(?<![\p{L}\p{N}_])_+|(?<!_)_+(?![\p{L}\p{N}_])|(?<![ ~])~+|~{2,}|~$`;
const DELIMITERS = new RegExp(DELIMITER, 'gu');
const OTHER_MARKUP = String.raw`\\(?![\p{L}\p{N} ])|\x60|<(?! |[\d=-][^\s<>@]* )|\[(?=\^)|\](?=\()|${REFERENCE_START}`;
const MARKUP = new RegExp(`${DELIMITER}|${OTHER_MARKUP}`, 'gu');
const MAY_BE_MARKUP = /[\\`*_~<[\]&$]/;
/** What would open a block at the start of a line: a heading, quote, item, rule, fence, underline, table or task. */
const BLOCK_START = /^(?:#{1,6}(?= |$)|>|[-+](?= |$)|[-=](?=[-= ]*$)|[-:|](?=[-:| ]*$)|\[(?=[ xX]\]|!))/;
const BLOCK_START_RUN = /^(?:\*(?= |$)|[*_]+(?=[*_ ]*$)|~{3,})/;
const ITEM_NUMBER = /^(\d{1,9})([.)](?: |$))/;

const escapeEach = (signs: string): string => signs.replace(/./g, '\\$&');

interface LineFacts {
  hasMath: boolean;
  /** How many runs of each sign could open or close a span in the line. A sign needs a partner to be markup. */
  readonly delimiters: Record<string, number>;
}

const factsOfLines = new WeakMap<Node, LineFacts>();

function factsAround(node: Node): LineFacts {
  // A cell's paragraphs share one line, and so do the rows of a header.
  const cell = node.within('TD', 'TH');
  const isHeader = cell?.is('TH') || cell?.within('THEAD');
  const line =
    (isHeader ? cell?.within('TABLE') : cell) ?? node.within('P', 'H1', 'H2', 'H3', 'H4', 'H5', 'H6') ?? node;
  const known = factsOfLines.get(line);
  if (known) return known;
  const facts: LineFacts = { hasMath: false, delimiters: {} };
  const count = (signs: Iterable<string>): void => {
    for (const sign of signs) facts.delimiters[sign] = (facts.delimiters[sign] ?? 0) + 1;
  };
  for (const other of line.descendants()) {
    if (other.is('MATH')) facts.hasMath = true;
    if (other.is('MATH', 'EM', 'STRONG', 'DEL')) count('*_~');
    // GitHub also strikes between single tildes, of which the first may follow a space.
    else if (other.is('TEXT'))
      count(
        [...other.text.matchAll(DELIMITERS), ...other.text.matchAll(/(?<= )~(?=[^~ ])/g)].map(([run]) => run.charAt(0)),
      );
  }
  factsOfLines.set(line, facts);
  return facts;
}

function escapeInline(node: Node): string {
  if (!MAY_BE_MARKUP.test(node.text)) return node.text;
  let escaped = node.text.replace(MARKUP, (signs) =>
    /^[*_~]/.test(signs) && factsAround(node).delimiters[signs.charAt(0)] === 1 ? signs : escapeEach(signs),
  );
  if (/[[\]]/.test(escaped) && node.within('A'))
    escaped = escaped.replace(/\\.|[[\]]/g, (sign) => (sign.length > 1 ? sign : `\\${sign}`));
  return escaped.includes('$') && factsAround(node).hasMath ? escaped.replaceAll('$', '\\$') : escaped;
}

function escapeLineStart(line: string): string {
  const escaped = line.replace(BLOCK_START, '\\$&').replace(BLOCK_START_RUN, escapeEach).replace(ITEM_NUMBER, '$1\\$2');
  // "[label]: target" would define a link, and vanish.
  return escaped.startsWith('[') && escaped.includes(']:') ? `\\${escaped}` : escaped;
}

function startsLine({ previousSibling, parentNode }: Node): boolean {
  return previousSibling ? previousSibling.is('BR') : !!parentNode?.is('P');
}

export const text: Rule = {
  names: ['TEXT'],
  write(_, node) {
    let escaped = escapeInline(node);
    if (startsLine(node) && !node.within('TD', 'TH')) escaped = escapeLineStart(escaped);
    const before = node.previousSibling;
    if (before?.is('NOTE-REFERENCE')) escaped = escaped.replace(startsLine(before) ? /^[(:]/ : /^\(/, '\\$&');
    return node.nextSibling?.is('A', 'NOTE-REFERENCE') ? escaped.replace(/!$/, '\\!') : escaped;
  },
};
