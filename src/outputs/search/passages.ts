import type { Heading } from '../../model.js';
import { sectionsOf, withoutBareHeadings, type Section } from '../export/sections.js';
import { splitBlocks } from '../export/split/index.js';

/** About 6,000 tokens in any script, well within what clients take from one call. */
const PART_BYTES = 20_000;

/** A section, or a piece of a long one, and the part of the page that holds it. */
export interface Passage {
  readonly section: Section;
  readonly text: string;
  readonly part: number;
}

export function passagesOf(markdown: string, headings?: readonly Heading[]): Passage[] {
  const fits = (text: string): boolean => Buffer.byteLength(text) <= PART_BYTES;
  let [part, filled] = [1, 0];
  return withoutBareHeadings(sectionsOf(markdown, headings)).flatMap((section) =>
    splitBlocks(section.blocks, fits).map((text) => {
      const size = Buffer.byteLength(`${text}\n\n`);
      if (filled > 0 && filled + size > PART_BYTES) [part, filled] = [part + 1, 0];
      filled += size;
      return { section, text, part };
    }),
  );
}
