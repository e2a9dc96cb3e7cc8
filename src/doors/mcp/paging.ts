import type { CallToolResult } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { sectionsOf, withoutBareHeadings, type Section } from '../../outputs/export/sections.js';
import { splitBlocks } from '../../outputs/export/split/index.js';
import type { Heading, Quality } from '../../model.js';
import { answer, factLines, failure } from './results.js';

/** About 6,000 tokens in any script, well within what clients take from one call. */
const PART_BYTES = 20_000;
const MAX_NOTES = 5;

export const partNumber = z.int().min(1).default(1).describe('Which part of a long page, from 1');

/** A section, or a piece of a long one, and the part of the page that holds it. */
export interface Passage {
  readonly section: Section;
  readonly text: string;
  readonly part: number;
}

export interface ReadablePage {
  readonly source: string;
  readonly title?: string;
  readonly retrievedAt?: string;
  readonly quality?: Pick<Quality, 'grade' | 'partial' | 'reasons' | 'warnings'>;
  readonly markdown: string;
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

/** One part of a page, with its source and grade. */
export function partOf({ source, title, retrievedAt, quality, markdown }: ReadablePage, part: number): CallToolResult {
  const passages = passagesOf(markdown);
  const parts = passages.at(-1)?.part ?? 1;
  if (part > parts) return failure(`There is no part ${part}: the last is ${parts}.`);
  const ours = factLines({
    grade: quality && `${quality.grade}${quality.partial ? ', partial' : ''}`,
    retrieved_at: retrievedAt,
    part: `${part} of ${parts}${part < parts ? `; call again with part ${part + 1} for more` : ''}`,
  });
  const notes = [...new Set([...(quality?.reasons ?? []), ...(quality?.warnings ?? [])])].slice(0, MAX_NOTES);
  const texts = passages.filter((passage) => passage.part === part).map(({ text }) => text);
  return answer(ours, [factLines({ source, title, notes: notes.join('; ') }), ...texts].join('\n\n'));
}
