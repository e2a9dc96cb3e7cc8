import type { JoinLines } from './join-lines.js';
import { markerOf } from './lists.js';
import type { Line } from './span.js';
import { tableAt } from './tables.js';

/** Sizes that differ by less than this share are the same. */
const SIZE_TOLERANCE = 0.06;
/** Lines further apart than this, against the document's usual pitch, are in two paragraphs. */
const PARAGRAPH_SPACING = 1.13;
// Distances are in ems.
const MIN_PITCH = 1.25;
const MAX_HEADING_PITCH = 1.6;
const MAX_CODE_PITCH = 3;
const INDENT = 0.7;
const LETTER_WIDTH = 0.55;
const MAX_OVERHANG = 5;
const OVERHANGING_SHARE = 0.15;
/** How many footnotes, captions and tables may stand between the halves of a paragraph. */
const MAX_INTERRUPTIONS = 8;
const SENTENCE_END = /[.!?:。！？：]["'”’)\]]*$/;
const CONTENTS_ENTRY = /(\. ?){5}\s*\w+$/;

export interface Style {
  readonly bodySize: number;
  /** The usual distance between baselines, in ems. */
  readonly pitch: number;
  /** False for a document that is typed in one fixed-width font throughout. */
  readonly monospaceIsCode: boolean;
  readonly join: JoinLines;
}

interface LineBlock {
  readonly kind: 'text' | 'code';
  readonly lines: Line[];
}

export type Block = LineBlock | { readonly kind: 'markup'; readonly html: string };

const isSameSize = (a: number, b: number): boolean => Math.abs(a - b) <= SIZE_TOLERANCE * Math.max(a, b);

/** Gathers the lines of all regions, in order, into paragraphs, code, tables and images. */
export function blocksOf(regions: readonly (readonly Line[])[], style: Style): Block[] {
  const blocks: Block[] = [];
  for (const lines of regions) {
    const margin = marginOf(lines, style);
    // The paragraph that the line before went to, which need not be the last block.
    let open: LineBlock | undefined;
    for (let at = 0; at < lines.length; at++) {
      const line = lines[at]!;
      const table = tableAt(lines, at, style.join);
      if (table ?? line.isImage) {
        blocks.push({ kind: 'markup', html: table?.html ?? `<p>${line.html}</p>` });
        at += (table?.lineCount ?? 1) - 1;
        open = undefined;
        continue;
      }
      const isCode = line.monospace && style.monospaceIsCode;
      if (open?.kind === 'text' && continues(open.lines, line, margin, style)) open.lines.push(line);
      else if (open?.kind === 'code' && continuesCode(open.lines.at(-1)!, line)) open.lines.push(line);
      else {
        open = at === 0 && !isCode ? unfinished(blocks, line) : undefined;
        if (open) open.lines.push(line);
        else blocks.push((open = { kind: isCode ? 'code' : 'text', lines: [line] }));
      }
    }
  }
  return blocks;
}

/** Where lines wrap. The odd one that sticks out does not count. */
function marginOf(lines: readonly Line[], { bodySize }: Style): number {
  const edges = lines.map(({ right }) => right).sort((a, b) => b - a);
  return Math.max(edges[Math.floor(edges.length * OVERHANGING_SHARE)]!, edges[0]! - MAX_OVERHANG * bodySize);
}

function continuesCode(before: Line, line: Line): boolean {
  return line.spans[0]!.monospace && line.baseline - before.baseline <= MAX_CODE_PITCH * line.size;
}

function continues(paragraph: readonly Line[], line: Line, margin: number, style: Style): boolean {
  const before = paragraph.at(-1)!;
  const { size } = line;
  if (!isSameSize(before.size, size) || CONTENTS_ENTRY.test(before.text)) return false;
  const pitch = (line.baseline - before.baseline) / size;
  const marker = markerOf(line.text);
  if (size > style.bodySize && !isSameSize(size, style.bodySize) && pitch <= MAX_HEADING_PITCH)
    return !marker && !/^\d+\.\d/.test(line.text);
  if (pitch > Math.max(MIN_PITCH, style.pitch) * PARAGRAPH_SPACING) return false;

  // A line was wrapped if the next word could not have fitted on it.
  const nextWord = /^[^\s\u2e80-\uffff]*/.exec(line.text)![0];
  const isWrapped = margin - before.right < (nextWord.length + 3) * LETTER_WIDTH * size;
  const isMidSentence = !SENTENCE_END.test(before.text);
  if (marker && (marker.isBullet || !isWrapped || !isMidSentence || markerOf(paragraph[0]!.text))) return false;
  if (line.monospace && style.monospaceIsCode) return isWrapped && isMidSentence;
  if (isMidSentence && /^\p{Ll}/u.test(line.text) && (isWrapped || !before.bold)) return true;
  if (before.bold !== line.bold && paragraph.length === 1 && !isWrapped) return false;
  const shift = (line.left - before.left) / size;
  // Only a paragraph's second line may start elsewhere than the line before it.
  const isIndented = Math.abs(shift) > INDENT && (paragraph.length > 1 || (shift > 0 && !markerOf(before.text)));
  return isWrapped && !(isIndented && (!isMidSentence || shift < 0));
}

/** The paragraph that the end of a column or page cut off, if `line` carries it on. */
function unfinished(blocks: readonly Block[], line: Line): LineBlock | undefined {
  const block = blocks
    .slice(-MAX_INTERRUPTIONS)
    .findLast(
      (other) =>
        other.kind !== 'markup' && (other.lines[0]!.size > line.size || isSameSize(other.lines[0]!.size, line.size)),
    );
  if (block?.kind !== 'text' || markerOf(line.text)) return undefined;
  const last = block.lines.at(-1)!;
  if (!isSameSize(last.size, line.size) || SENTENCE_END.test(last.text) || CONTENTS_ENTRY.test(last.text))
    return undefined;
  const isFull = block.lines.length > 1 && last.right > block.lines.at(-2)!.right - last.size;
  return /^\p{Ll}/u.test(line.text) || (isFull && last.bold === line.bold) ? block : undefined;
}
