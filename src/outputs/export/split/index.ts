import { blocksOf, type Block } from './blocks.js';
import { splitWrapped, pack, type Fits, type Split } from './pack.js';
import { splitHtmlTable, splitPipeTable } from './tables.js';
import { splitLiteral, splitProse } from './text.js';

/** "Example:", or a term or signature in bold, belongs with the block after it. */
const LEAD_IN = /[:：]$|^\*\*.*\*\*$/;
/** Each level of lists and quotes measures its pieces again, so deeper ones are split as plain lines. */
const MAX_NESTING = 8;
const ITEM_MARKER = /^ {0,3}(?:[-+*]|\d{1,9}[.)]) {0,4}/;

/** Splits blocks into pieces that fit and that are each sound Markdown. Headings stay with what follows them. */
export function splitBlocks(blocks: readonly Block[], fits: Fits, depth = 0): string[] {
  const whole = textOf(blocks);
  if (fits(whole)) return [whole];
  const firstBody = Math.max(
    0,
    blocks.findIndex(({ label }) => label === undefined),
  );
  const headings = textOf(blocks.slice(0, firstBody));
  // Headings that take over half of the room stand alone instead.
  const opening = headings && fits(headings + headings) ? splitUnder(headings, blocks[firstBody]!, fits, depth) : [];
  const rest = blocks.slice(opening.length > 0 ? firstBody + 1 : 0).flatMap((block) => splitBlock(block, fits, depth));
  return pack(withLeadInsJoined([...opening, ...rest], fits), '\n\n', fits, splitProse);
}

function withLeadInsJoined(pieces: readonly string[], fits: Fits): string[] {
  const joined: string[] = [];
  let leadsIn = false;
  for (const piece of pieces.filter((text) => text.trim())) {
    joined.push(leadsIn && fits(`${joined.at(-1)}\n\n${piece}`) ? `${joined.pop()}\n\n${piece}` : piece);
    leadsIn = LEAD_IN.test(piece);
  }
  return joined;
}

function textOf(blocks: readonly Block[]): string {
  return blocks.map(({ text }) => text).join('\n\n');
}

function splitUnder(headings: string, block: Block, fits: Fits, depth: number): string[] {
  const under = (piece: string): string => `${headings}\n\n${piece}`;
  const pieces = splitBlock(block, (piece) => fits(under(piece)), depth);
  return pieces.map((piece, index) => (index === 0 ? under(piece) : piece));
}

function splitBlock(block: Block, fits: Fits, depth: number): string[] {
  return fits(block.text) ? [block.text] : (splitByKind(block, fits, depth) ?? splitProse(block.text, fits));
}

function splitByKind({ token, text, items }: Block, fits: Fits, depth: number): string[] | undefined {
  const splitInner: Split = (inner, innerFits) =>
    depth < MAX_NESTING ? splitBlocks(blocksOf(inner), innerFits, depth + 1) : splitProse(inner, innerFits);
  switch (token.type) {
    case 'fence': {
      const fenced = (code: string): string => `${token.markup}${token.info}\n${code}\n${token.markup}`;
      return splitWrapped(token.content.replace(/\n$/, ''), fenced, fits, splitLiteral);
    }
    case 'code_block':
      return splitWrapped(token.content.trimEnd(), (code) => code.replace(/^/gm, '    '), fits, splitLiteral);
    case 'table_open':
      return splitPipeTable(text, fits);
    case 'html_block':
      return splitHtmlTable(text, fits) ?? splitLiteral(text, fits);
    case 'blockquote_open':
      return splitWrapped(text.replace(/^ {0,3}> ?/gm, ''), (quote) => quote.replace(/^/gm, '> '), fits, splitInner);
    case 'bullet_list_open':
    case 'ordered_list_open':
      return pack(items, '\n', fits, (item) => splitItem(item, fits, splitInner));
    default:
      return undefined;
  }
}

/** The item's first piece keeps its marker. The others lose their indent, which alone would make them code. */
function splitItem(item: string, fits: Fits, splitInner: Split): string[] {
  const [marker] = ITEM_MARKER.exec(item) ?? [];
  if (!marker) return splitProse(item, fits);
  const indent = ' '.repeat(marker.length);
  const indented = new RegExp(`\\n {1,${marker.length}}`, 'g');
  const unmarked = (piece: string): string => piece.slice(marker.length).replace(indented, '\n');
  const marked = (piece: string): string => marker + piece.replace(/\n(?=.)/g, `\n${indent}`);
  const pieces = splitWrapped(unmarked(item), marked, fits, splitInner);
  return pieces?.map((piece, index) => (index === 0 ? piece : unmarked(piece))) ?? splitProse(item, fits);
}
