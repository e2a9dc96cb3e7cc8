import type { CallToolResult } from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { JoinedSection } from '../../outputs/export/sections.js';
import { passagesOf } from '../../outputs/search/passages.js';
import type { Quality } from '../../model.js';
import { answer, factLines, failure } from './results.js';

const MAX_NOTES = 5;

export const partNumber = z.int().min(1).default(1).describe('Which part of a long page, from 1');

export interface ReadablePage {
  readonly source: string;
  readonly title?: string;
  readonly retrievedAt?: string;
  readonly quality?: Pick<Quality, 'grade' | 'partial' | 'reasons' | 'warnings'>;
  readonly sections: readonly JoinedSection[];
  /** In our own words. */
  readonly note?: string;
}

/** One part of a page, with its source and grade. */
export function partOf(
  { source, title, retrievedAt, quality, sections, note }: ReadablePage,
  part: number,
): CallToolResult {
  const passages = passagesOf(sections);
  const parts = passages.at(-1)?.part ?? 1;
  if (part > parts) return failure(`There is no part ${part}: the last is ${parts}.`);
  const ours = factLines({
    grade: quality && `${quality.grade}${quality.partial ? ', partial' : ''}`,
    retrieved_at: retrievedAt,
    part: `${part} of ${parts}${part < parts ? `; call again with part ${part + 1} for more` : ''}`,
    note,
  });
  const notes = [...new Set([...(quality?.reasons ?? []), ...(quality?.warnings ?? [])])].slice(0, MAX_NOTES);
  const texts = passages.filter((passage) => passage.part === part).map(({ text }) => text);
  return answer(ours, [factLines({ source, title, notes: notes.join('; ') }), ...texts].join('\n\n'));
}
