import { nodesOf, type Node } from '../tree/node.js';
import { REFERENCE_START } from './escape.js';
import { within, type Cursor } from './rule.js';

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

const factsOfLines = new WeakMap<Cursor, LineFacts>();
const DELIMITED: readonly Node['type'][] = ['inlineMath', 'emphasis', 'strong', 'delete'];

function factsAround(at: Cursor): LineFacts {
  // A cell's paragraphs share one line.
  const line = within(at, 'tableCell') ?? within(at, 'paragraph', 'heading') ?? at;
  const known = factsOfLines.get(line);
  if (known) return known;
  const facts: LineFacts = { hasMath: false, delimiters: {} };
  const count = (signs: Iterable<string>): void => {
    for (const sign of signs) facts.delimiters[sign] = (facts.delimiters[sign] ?? 0) + 1;
  };
  for (const other of nodesOf(line.node)) {
    if (other.type === 'inlineMath') facts.hasMath = true;
    if (DELIMITED.includes(other.type)) count('*_~');
    // GitHub also strikes between single tildes, of which the first may follow a space.
    else if (other.type === 'text')
      count(
        [...other.value.matchAll(DELIMITERS), ...other.value.matchAll(/(?<= )~(?=[^~ ])/g)].map(([run]) =>
          run.charAt(0),
        ),
      );
  }
  factsOfLines.set(line, facts);
  return facts;
}

function escapeInline(value: string, at: Cursor): string {
  if (!MAY_BE_MARKUP.test(value)) return value;
  let escaped = value.replace(MARKUP, (signs) =>
    /^[*_~]/.test(signs) && factsAround(at).delimiters[signs.charAt(0)] === 1 ? signs : escapeEach(signs),
  );
  if (/[[\]]/.test(escaped) && within(at, 'link'))
    escaped = escaped.replace(/\\.|[[\]]/g, (sign) => (sign.length > 1 ? sign : `\\${sign}`));
  return escaped.includes('$') && factsAround(at).hasMath ? escaped.replaceAll('$', '\\$') : escaped;
}

function escapeLineStart(line: string): string {
  if (/^[A-Za-z]/.test(line)) return line;
  const escaped = line.replace(BLOCK_START, '\\$&').replace(BLOCK_START_RUN, escapeEach).replace(ITEM_NUMBER, '$1\\$2');
  // "[label]: target" would define a link, and vanish.
  return escaped.startsWith('[') && escaped.includes(']:') ? `\\${escaped}` : escaped;
}

const startsLine = ({ previous, parent }: Cursor): boolean =>
  previous ? previous.node.type === 'break' : parent?.node.type === 'paragraph';

export function escapeText(value: string, at: Cursor): string {
  const { previous, next } = at;
  let escaped = escapeInline(value, at);
  if (startsLine(at) && !within(at, 'tableCell')) escaped = escapeLineStart(escaped);
  if (previous?.node.type === 'footnoteReference')
    escaped = escaped.replace(startsLine(previous) ? /^[(:]/ : /^\(/, '\\$&');
  const opensImage = (next?.node.type === 'link' || next?.node.type === 'footnoteReference') && escaped.endsWith('!');
  return opensImage ? `${escaped.slice(0, -1)}\\!` : escaped;
}
