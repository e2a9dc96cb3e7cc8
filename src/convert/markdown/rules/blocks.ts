import type { Block, Node } from '../tree/node.js';
import { backticksAround } from './escape.js';
import { toHtml } from './html.js';
import type { Cursor, Rules } from './rule.js';

/** One word, perhaps with a quoted title: all that a link's definition holds. */
const LIKE_LINK_TARGET = /^(?:<[^>\n]*>|\S*)(?:\s+["'(].*)?[ \t]*$/m;
const NOTE_INDENT = 4;

const isSpread = (list: Node | undefined): boolean => list?.type === 'list' && list.spread;
const endsItself = (node: Node | undefined): boolean => node?.type === 'code' || node?.type === 'heading';

/** Whether a block may follow the one before it, or a task's box, in a tight list item with no blank line between. */
function followsClosely(block: Node, before: Node | undefined): boolean {
  if (before?.type === 'table' || before?.type === 'htmlTable') return false;
  if (endsItself(before) || endsItself(block)) return block.type !== 'htmlTable';
  if (before?.type !== 'paragraph') return false;
  // Only a list that starts at 1 may interrupt a paragraph.
  return block.type === 'list' ? !block.ordered || block.children[0]?.number === 1 : block.type === 'blockquote';
}

/** Sets a block's Markdown off from what stands before it. */
function asBlock(markdown: string, { node, parent, previous }: Cursor): string {
  const item = parent?.node.type === 'listItem' ? parent.node : undefined;
  if (!previous && (item?.checked === undefined || node.type === 'paragraph')) return markdown;
  const isTight = item && !isSpread(parent?.parent?.node);
  return (isTight && followsClosely(node, previous?.node) ? '\n' : '\n\n') + markdown;
}

/** Indents every line but the first, and leaves blank lines empty. */
const hang = (content: string, width: number): string => content.replace(/\n(?!\n)/g, `\n${' '.repeat(width)}`);

/** Lists in a row would merge into one, so every second one takes the other marker. */
const alternate = new WeakSet<Cursor>();

function markerOf(number: number, list: Cursor): string {
  const { node, previous } = list;
  const ordered = node.type === 'list' && node.ordered;
  if (previous?.node.type === 'list' && previous.node.ordered === ordered && !alternate.has(previous))
    alternate.add(list);
  if (!ordered) return alternate.has(list) ? '+' : '-';
  return `${number}${alternate.has(list) ? ')' : '.'}`;
}

export const BLOCK_RULES: Rules<Exclude<Block['type'], 'table' | 'thematicBreak'> | 'listItem'> = {
  htmlTable: (node, _, at) => asBlock(toHtml(node, at), at),
  list: (_, content, at) => asBlock(content, at),
  // A parser drops hashes that end a heading after a space.
  heading: ({ depth }, content, at) => asBlock(`${'#'.repeat(depth)} ${content.replace(/(?<=^| )#+$/, '\\$&')}`, at),

  paragraph(_, content, at) {
    if (at.parent?.node.type === 'tableCell') return (at.previous ? '<br>' : '') + content.replaceAll('|', '\\|');
    // Markup can carry "]:" into a paragraph that opens with "[", which would then read as a link's definition.
    const looksLikeDefinition = /^\[[^\\[\]]*(?:\\.[^\\[\]]*)*\]:/s.test(content);
    return asBlock(looksLikeDefinition ? `&#32;${content}` : content, at);
  },

  code({ value, lang }, _, at) {
    const fence = backticksAround(value, 3);
    return asBlock(`${fence}${lang}\n${value && `${value}\n`}${fence}`, at);
  },

  listItem({ number }, content, at) {
    const list = at.parent ?? at;
    const marker = markerOf(number, list);
    const gap = !at.previous ? '' : isSpread(list.node) ? '\n\n' : '\n';
    return gap + (content ? `${marker} ${hang(content.trim(), marker.length + 1)}` : marker);
  },

  blockquote({ alert, children: [first] }, content, at) {
    // Without alerts, a parser reads the marker as a paragraph, which only some blocks may interrupt.
    let marker = alert ? `[!${alert.toUpperCase()}]${first?.type === 'paragraph' ? '\n' : '\n\n'}` : '';
    // GitHub shows an alert only at the top level, and its bare marker anywhere else.
    if (alert && at.parent?.node.type !== 'root') marker = `**${alert}**\n\n`;
    const lines = (marker + content.trim()).split('\n');
    return asBlock(lines.map((line) => (line ? `> ${line}` : '>')).join('\n'), at);
  },

  // A parser without footnotes would take "[^1]: Ibid." for a link's definition and hide it. One more word prevents that.
  footnoteDefinition({ label, children }, content, at) {
    const blocks = children[0]?.type === 'paragraph' ? content.trim() : `&nbsp;\n\n${content.trim()}`.trim();
    const [first = ''] = blocks.split('\n', 1);
    const opening = LIKE_LINK_TARGET.test(first) ? first.replace(/ {0,2}$/, ' &nbsp;$&') : first;
    return asBlock(`[^${label}]: ${hang(opening + blocks.slice(first.length), NOTE_INDENT)}`, at);
  },
};
