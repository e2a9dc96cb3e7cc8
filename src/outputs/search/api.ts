import type * as z from 'zod';
import { SitemillError } from '../../errors.js';
import { searchOptions } from '../../options/export.js';
import { parseOptions } from '../../options/parse.js';
import type { SearchResult } from './index.js';
import type { OutlineItem, StoredSections } from './read.js';
import type { UpdateWatcher } from './update.js';

export type { OutlineItem, SearchResult };

export type SearchInput = z.input<typeof searchOptions> &
  UpdateWatcher & { readonly onWarning?: (message: string) => void };

/** A page of an export, or one section of it. */
export interface StoredText {
  /** The page's URL, or a converted file's path. */
  readonly url: string;
  readonly title: string | null;
  readonly markdown: string;
}

/** The best sections, best first. Each folder is an export, or holds several. */
export async function search(
  folders: string | readonly string[],
  query: string,
  input: SearchInput = {},
): Promise<SearchResult[]> {
  const { signal, onNotice, onWarning, ...given } = input;
  const options = parseOptions(searchOptions, given);
  if (typeof query !== 'string' || !query.trim())
    throw new SitemillError('usage', 'The query is empty. Give a name, some words or a question.');
  const [{ Searcher }, { exportsAt }, { realPathOf }] = await Promise.all([
    import('./index.js'),
    import('./folders.js'),
    import('../export/destination.js'),
  ]);
  const roots = new Map(
    [folders]
      .flat()
      .flatMap(exportsAt)
      .map((root) => [realPathOf(root), root]),
  );
  const searcher = new Searcher();
  try {
    const { results, warnings } = await searcher.search([...roots.values()], query, { ...options, signal, onNotice });
    for (const warning of warnings) onWarning?.(warning);
    return results;
  } finally {
    await searcher.close();
  }
}

/** A page's Markdown or, when `url` has an anchor, that of the section with its subsections. */
export async function readPage(folder: string, url: string): Promise<StoredText> {
  const { row, sections } = await readOrRefuse(folder, url);
  const markdown = sections.flatMap(({ blocks }) => blocks.map(({ text }) => text)).join('\n\n');
  return { url: row.path ?? row.url!, title: row.title ?? null, markdown };
}

/** The headings and entries of a page, or of the section that the anchor in `url` names. */
export async function outline(folder: string, url: string): Promise<OutlineItem[]> {
  const { outlineOf } = await import('./read.js');
  return outlineOf(await readOrRefuse(folder, url));
}

/** From the first export in `folder` that has the page. */
async function readOrRefuse(folder: string, url: string): Promise<StoredSections> {
  const [{ readFirst }, { exportsAt }] = await Promise.all([import('./read.js'), import('./folders.js')]);
  const stored = await readFirst(exportsAt(folder), url);
  if ('fate' in stored) {
    const { fate } = stored;
    const similar = fate.status === 'absent' && fate.similar.length > 0 ? ` Similar: ${fate.similar.join(' ')}` : '';
    throw new SitemillError('usage', `${folder} has no page ${url}: ${fate.detail ?? fate.status}.${similar}`);
  }
  if (stored.unknownAnchor === undefined) return stored;
  const cure = 'Leave the anchor out for the whole page, or see its outline.';
  throw new SitemillError('usage', `The page has no section #${stored.unknownAnchor}. ${cure}`);
}
