import { hash } from 'node:crypto';
import type { Grade } from '../../model.js';
import { bodyOfPageFile } from '../../store/page-file.js';
import { loadTokenCounter } from '../../convert/text/tokens.js';
import { nameOf, originalPages, readPageFile, type PageRow } from './pages.js';
import { sectionsOf, sectionUrl, withoutBareHeadings } from './sections.js';
import { splitBlocks } from './split/index.js';

/** Longer texts count as too long unseen: the tokenizer is slow on long runs of one character. */
const MAX_CHARACTERS_A_TOKEN = 16;
const ID_LENGTH = 32;

/** One line of the chunks format. What is unknown is null. */
export interface Chunk {
  readonly id: string;
  readonly url: string | null;
  /** Of a converted file. */
  readonly path?: string;
  readonly title: string | null;
  readonly headings: readonly string[];
  readonly text: string;
  readonly tokens: number;
  readonly retrieved_at: string | null;
  readonly grade: Grade | null;
}

export async function* chunksOfExport(root: string, maxTokens: number): AsyncGenerator<Chunk> {
  const count = await loadTokenCounter();
  for await (const row of originalPages(root))
    yield* chunksOfPage(row, bodyOfPageFile(readPageFile(root, row)), maxTokens, count);
}

export function* chunksOfPage(
  row: PageRow,
  markdown: string,
  maxTokens: number,
  count: (text: string) => number,
): Generator<Chunk> {
  const fits = (text: string): boolean =>
    Buffer.byteLength(text) <= maxTokens ||
    (text.length <= maxTokens * MAX_CHARACTERS_A_TOKEN && count(text) <= maxTokens);
  const repeats = new Map<string, number>();
  for (const section of withoutBareHeadings(sectionsOf(markdown, row.headings))) {
    for (const text of splitBlocks(section.blocks, fits)) {
      const earlier = repeats.get(text) ?? 0;
      repeats.set(text, earlier + 1);
      yield {
        id: hash('sha256', `${nameOf(row)}\n${earlier}\n${text}`).slice(0, ID_LENGTH),
        url: row.url ? sectionUrl(row.url, section) : null,
        path: row.path,
        title: row.title ?? null,
        headings: section.headings,
        text,
        tokens: count(text),
        retrieved_at: row.retrieved_at ?? null,
        grade: row.quality?.grade ?? null,
      };
    }
  }
}
