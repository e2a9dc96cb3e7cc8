import type { Env } from 'markdown-it';
import type { Metadata, Warning } from '../../model.js';
import { oneLine } from '../text/spaces.js';
import type { TableCell } from './markup.js';

/** The tree of a piece takes hundreds of times its length. One this long is gone again before the collector keeps it. */
export const PIECE_LENGTH = 4_000;
/** A document, and then a block, is cut only when it is longer than this, as a log or a table of data is. */
export const MAX_WHOLE_LENGTH = 60_000;
const BLOCK_TAG = /<(\/?)(table|[uo]l|blockquote|section)\b|<(?:p|h[1-6])>/g;
/** Stands for what came before, in a piece that goes on with a block. */
export const LEAD_IN = '…';

/** A document, as HTML for the Markdown writer. */
export interface DocumentContent {
  /** Made as they are asked for, so that a long document is never a tree all at once. */
  readonly pieces: Iterable<Piece>;
  readonly metadata: Metadata;
  readonly warnings: readonly Warning[];
  /** For Markdown: the definitions of its links, which may stand in another piece than their uses. */
  readonly definitions?: Env;
}

/** Whole blocks of a document. */
export interface Piece {
  readonly html: string;
  /** Its first block is more of the last piece's, after a header row or a lead-in that is not to be written. */
  readonly continues?: 'table' | 'paragraph' | 'code';
  /** For a document that is Markdown already: its text, in the parts that make up `html`. */
  readonly passages?: readonly Passage[];
  /** For more of a table with no merged cells: the rows that make up `html`, below its lead-in. */
  readonly rows?: readonly (readonly TableCell[])[];
  /** For more of a block of code that holds nothing to mend: all of the piece's Markdown. */
  readonly markdown?: string;
}

/** A top-level block of Markdown. */
export interface Passage {
  readonly source: string;
  readonly html: string;
  readonly hasRawHtml: boolean;
  /** The targets of its links and images. */
  readonly links: readonly string[];
  /** It holds only words: nothing that the writer would mend, or the account would count. */
  readonly isProse: boolean;
}

/** Takes an image out of a document, and gives the `src` that stands for it. */
export type SaveImage = (bytes: Uint8Array, extension: string) => string;

/** The document is past one of the fixed limits. */
export class TooLargeError extends Error {}

/** The same memory, with no copy. */
export const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** Leaves out the fields that the document does not state. */
export function statedMetadata(fields: {
  [Key in 'title' | 'description' | 'author' | 'language']?: unknown;
}): Metadata {
  return Object.fromEntries(
    Object.entries(fields).flatMap(([key, value]) =>
      typeof value === 'string' && /\S/.test(value) ? [[key, oneLine(value)]] : [],
    ),
  );
}

/**
 * Cuts the HTML that a reader has made, before a paragraph or heading that no other block holds. Its text is escaped
 * and its tags are closed, so counting them is enough.
 */
export function* piecesIn(html: string): Generator<Piece> {
  let [start, depth] = [0, 0];
  for (const { 1: slash, 2: holder, index } of html.length > MAX_WHOLE_LENGTH ? html.matchAll(BLOCK_TAG) : []) {
    if (holder) depth += slash ? -1 : 1;
    else if (depth === 0 && index - start >= PIECE_LENGTH) yield { html: html.slice(start, (start = index)) };
  }
  yield { html: html.slice(start) };
}

/** Gathers short pieces of HTML into ones that are worth a pass of the writer. */
export function* gathered(pieces: Iterable<Piece>): Generator<Piece> {
  let held: Piece | undefined;
  for (const piece of pieces) {
    if (held && !held.rows && !piece.continues && held.html.length < PIECE_LENGTH)
      held = { ...held, html: held.html + piece.html };
    else {
      if (held) yield held;
      held = piece;
    }
  }
  if (held) yield held;
}
