import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { answer, factLines } from '../results.js';
import { SearchIndex } from '../../../outputs/search/index.js';
import { exportName, type Storage, type StoredExport } from '../storage.js';

const inputSchema = z.strictObject({
  query: z.string().min(1).max(1000).describe('Words in any language; "quotes" keep a phrase together'),
  export: exportName,
  limit: z.int().min(1).max(25).default(10).describe('How many results'),
  offset: z.int().min(0).default(0).describe('How many of the best to skip'),
});

export function addSearchExport(server: McpServer, storage: Storage): void {
  const indexes = new Map<string, { version: string; index: Promise<SearchIndex> }>();
  const indexOf = ({ root, version }: StoredExport): Promise<SearchIndex> => {
    const known = indexes.get(root);
    if (known?.version === version) return known.index;
    // The searches that wait for the old index asked first, so they end before it closes.
    known?.index.then(
      (old) => old.close(),
      () => undefined,
    );
    const index = SearchIndex.of(root);
    indexes.set(root, { version, index });
    return index;
  };

  const description = 'Search the pages of an export. Each result names a section, and the url and part for read_page.';
  const annotations = { readOnlyHint: true, openWorldHint: false };
  server.registerTool(
    'search_export',
    { description, inputSchema, annotations },
    async ({ query, limit, offset, ...input }) => {
      const stored = storage.find(input.export);
      const index = await indexOf(stored);
      const { total, isExact, hits } = index.search(query, limit, offset);
      const end = offset + hits.length;
      const ours = factLines({
        export: stored.name,
        results: hits.length > 0 ? `${offset + 1} to ${end} of ${total}` : `none${total > 0 ? ` past ${total}` : ''}`,
        next: end < total && `call again with offset ${end}`,
        note: total > 0 && !isExact && 'no section has every term, so these have some',
        warning: index.unread > 0 && `page files that could not be read, and were not searched: ${index.unread}`,
      });
      return answer(ours, hits.map(({ text, ...hit }) => factLines({ ...hit, excerpt: text })).join('\n\n'));
    },
  );
}
