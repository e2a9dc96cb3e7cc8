import { basename } from 'node:path';
import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { choiceOptions } from '../../../options/export.js';
import { parseOptions } from '../../../options/parse.js';
import type { Searcher } from '../../../outputs/search/index.js';
import { answer, factLines } from '../results.js';
import { exportName, type Storage } from '../storage.js';

const texts = (description: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(z.string().min(1).max(500)).max(20).optional().describe(description);

const inputSchema = z.strictObject({
  query: z
    .string()
    .min(1)
    .max(1000)
    .describe('An API name, some words or a question, in any language; "quotes" keep a phrase together'),
  export: exportName,
  limit: z.int().min(1).max(25).default(10).describe('How many results'),
  offset: z.int().min(0).default(0).describe('How many of the best to skip'),
  include: texts('Search only paths that match these globs, such as /docs/api/**'),
  exclude: texts('Leave out paths that match these globs'),
  excludeKind: texts('Leave out these kinds of page: article, documentation, product, thread, listing, other'),
  withCompilations: z
    .boolean()
    .optional()
    .describe('Also search pages that only repeat others, such as a one-page manual'),
});

export function addSearchExport(server: McpServer, storage: Storage, searcher: Searcher): void {
  const description =
    'Search one export, or all of them. Each result is a section, with the url and part for read_page.';
  const annotations = { readOnlyHint: true, openWorldHint: false };
  server.registerTool(
    'search_export',
    { description, inputSchema, annotations },
    async ({ query, limit, offset, export: name, ...filters }, { mcpReq: { signal } }) => {
      const roots = storage.find(name);
      const request = { ...parseOptions(choiceOptions, filters), limit, offset, signal };
      const { results, total, warnings } = await searcher.search(roots, query, request);
      const end = offset + results.length;
      const ours = factLines({
        export: roots.map((root) => basename(root)).join(', '),
        results:
          results.length > 0 ? `${offset + 1} to ${end} of ${total}` : `none${total > 0 ? ` past ${total}` : ''}`,
        next: end < total && `call again with offset ${end}`,
        warning: warnings.join(' '),
      });
      const found = results.map(({ url, title, headings, part, grade, excerpt, export: root }) =>
        factLines({
          url,
          title,
          section: headings.join(' > '),
          part,
          grade,
          export: roots.length > 1 && basename(root),
          excerpt,
        }),
      );
      return answer(ours, found.join('\n\n'));
    },
  );
}
