import type { Metadata, Warning } from '../../model.js';
import { oneLine } from '../text/spaces.js';

/** A document, as HTML for the Markdown writer. */
export interface DocumentContent {
  readonly html: string;
  readonly metadata: Metadata;
  readonly warnings: readonly Warning[];
  /** For a document that is Markdown already: its text, in the pieces that make up `html`. */
  readonly passages?: readonly Passage[];
}

/** A top-level block of Markdown. */
export interface Passage {
  readonly source: string;
  readonly html: string;
  readonly hasRawHtml: boolean;
  /** The targets of its links and images. */
  readonly links: readonly string[];
}

/** Takes an image out of a document, and gives the `src` that stands for it. */
export type SaveImage = (bytes: Uint8Array, extension: string) => string;

/** The document is past one of the fixed limits. */
export class TooLargeError extends Error {}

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
