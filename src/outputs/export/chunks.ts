import { hash } from 'node:crypto';
import type { Grade, Metadata, PageKind } from '../../model.js';
import { loadTokenCounter } from '../../convert/text/tokens.js';
import type { PageChoice } from './choice.js';
import { portablePage, type TextOptions } from './page-text.js';
import { nameOf, originalPages, type PageRow } from './pages.js';
import { rememberingLines } from './remembered-counts.js';
import { fragmentOf, joinBareSections, sectionsOf, withFragment } from './sections.js';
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
  readonly kind: PageKind | null;
  readonly language: string | null;
  readonly published_at: string | null;
  readonly modified_at: string | null;
  readonly fields: Readonly<Record<string, string>>;
}

export async function* chunksOfExport(
  root: string,
  choice: PageChoice,
  options: TextOptions & { readonly maxTokens: number },
): AsyncGenerator<Chunk> {
  const count = await loadTokenCounter();
  for await (const original of originalPages(root)) {
    const row = choice.pageFor(original);
    if (!row) continue;
    const { markdown, metadata } = portablePage(root, row, options);
    yield* chunksOfPage(row, markdown, options.maxTokens, count, metadata);
  }
}

export function* chunksOfPage(
  row: PageRow,
  markdown: string,
  maxTokens: number,
  countTokens: (text: string) => number,
  metadata: Metadata = {},
): Generator<Chunk> {
  const count = rememberingLines(countTokens);
  const fits = (text: string): boolean =>
    Buffer.byteLength(text) <= maxTokens ||
    (text.length <= maxTokens * MAX_CHARACTERS_A_TOKEN && count(text) <= maxTokens);
  const repeats = new Map<string, number>();
  for (const section of joinBareSections(sectionsOf(markdown, row.headings))) {
    for (const text of splitBlocks(section.blocks, fits)) {
      const earlier = repeats.get(text) ?? 0;
      repeats.set(text, earlier + 1);
      yield {
        id: hash('sha256', `${nameOf(row)}\n${earlier}\n${text}`).slice(0, ID_LENGTH),
        url: row.url ? withFragment(row.url, fragmentOf(row.url, section)) : null,
        path: row.path,
        title: row.title ?? null,
        headings: section.headings,
        text,
        tokens: count(text),
        retrieved_at: row.retrieved_at ?? null,
        grade: row.quality?.grade ?? null,
        kind: row.kind ?? null,
        language: metadata.language ?? null,
        published_at: metadata.publishedAt ?? null,
        modified_at: metadata.modifiedAt ?? null,
        fields: metadata.fields ?? {},
      };
    }
  }
}
