import type { JoinedSection } from '../export/sections.js';
import { splitBlocks } from '../export/split/index.js';

/** About 6,000 tokens in any script, well within what clients take from one call. */
const PART_BYTES = 20_000;

/** A section, or a piece of a long one. */
export interface Passage {
  readonly section: JoinedSection;
  readonly text: string;
  /** Which part of all the sections holds it, from 1. */
  readonly part: number;
  /** Which piece of its own section it is, from 1. */
  readonly piece: number;
}

export function passagesOf(sections: readonly JoinedSection[]): Passage[] {
  const fits = (text: string): boolean => Buffer.byteLength(text) <= PART_BYTES;
  let [part, filled] = [1, 0];
  return sections.flatMap((section) =>
    splitBlocks(section.blocks, fits).map((text, index) => {
      const size = Buffer.byteLength(`${text}\n\n`);
      if (filled > 0 && filled + size > PART_BYTES) [part, filled] = [part + 1, 0];
      filled += size;
      return { section, text, part, piece: index + 1 };
    }),
  );
}
