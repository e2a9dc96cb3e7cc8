import type { Token } from 'markdown-it';
import { LEAD_IN, MAX_WHOLE_LENGTH, PIECE_LENGTH, type Piece } from './content.js';

/** A tag, or a link whose target may need the writer. */
const MARKUP = /<[a-z/!?]|\]\((?!https?:\/\/)/gi;
/** The writer leaves a sign unescaped that has no partner in its paragraph, and an earlier part may hold one. */
const FIRST_LINE = `${LEAD_IN}\\*.\\_.\\~${LEAD_IN}\n`;
const BLANK_LINE = /\n[ \t]*\n/g;

/** Lines of a Markdown text that read alone as they do in their place. */
export interface Stretch {
  readonly text: string;
  readonly continues?: Piece['continues'];
  /** It opens with part of a block that may hold markup. That can reach across a cut, where no parser would see it. */
  readonly doubted: boolean;
}

/** The tokens of each top-level block. */
export function blocksOf(tokens: readonly Token[]): Token[][] {
  const blocks: Token[][] = [];
  for (const token of tokens) {
    if (token.level === 0 && token.nesting >= 0) blocks.push([]);
    blocks.at(-1)!.push(token);
  }
  return blocks;
}

/** Cuts a text between its blocks, and inside a very long paragraph, table or list. */
export function* stretchesOf(body: string, outline: (text: string) => Token[]): Generator<Stretch, void, void> {
  if (body.length <= MAX_WHOLE_LENGTH) return yield { text: body, doubted: false };
  let cutBlock: { kind: Piece['continues']; leadIn: string; doubted: boolean } | undefined;
  let isInBlock = false;
  for (let start = 0, length = PIECE_LENGTH; start <= body.length;) {
    const lineEnd = body.indexOf('\n', start + length);
    const leadIn = cutBlock?.leadIn ?? '';
    const window = leadIn + body.slice(start, lineEnd < 0 ? undefined : lineEnd);
    const stretch = { continues: cutBlock?.kind, doubted: cutBlock?.doubted ?? false };
    if (lineEnd < 0) return yield { ...stretch, text: window };
    const lines = window.split('\n');
    const cut = cutOf(blocksOf(outline(window)), lines.length, isInBlock || length >= MAX_WHOLE_LENGTH);
    if (!cut) {
      length *= 2;
      continue;
    }
    const text = lines.slice(0, cut.line).join('\n');
    const { inside: kind } = cut;
    const doubted = cutBlock?.doubted ?? (kind !== undefined && mayHoldMarkup(body, start));
    yield { ...stretch, text, doubted };
    cutBlock = kind && { kind, doubted, leadIn: kind === 'table' ? `${lines[0]}\n${lines[1]}\n` : FIRST_LINE };
    isInBlock = cut.isInBlock;
    start += text.length + 1 - leadIn.length;
    length = PIECE_LENGTH;
  }
}

/** The line before which to cut. The last block may go on past these lines, so it is left for the next stretch. */
function cutOf(
  blocks: readonly Token[][],
  lineCount: number,
  mayCutBlock: boolean,
): { line: number; isInBlock: boolean; inside?: Piece['continues'] } | undefined {
  const last = blocks.at(-1);
  if (!last) return undefined;
  const { type, map } = last[0]!;
  if (map![0] > 0) return { line: map![0], isInBlock: false };
  if (!mayCutBlock) return undefined;
  const item = last.findLast((token) => token.type === 'list_item_open' && token.level === 1)?.map![0];
  if (item) return { line: item, isInBlock: true };
  // The lines that are left behind show that the block goes on after the cut.
  const line = lineCount - 2;
  const inside = type === 'paragraph_open' ? 'paragraph' : type === 'table_open' ? 'table' : undefined;
  return inside && map![1] === lineCount && line > 2 ? { line, isInBlock: true, inside } : undefined;
}

function mayHoldMarkup(body: string, blockStart: number): boolean {
  BLANK_LINE.lastIndex = blockStart;
  return body.slice(blockStart, BLANK_LINE.exec(body)?.index).search(MARKUP) >= 0;
}
