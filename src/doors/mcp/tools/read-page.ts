import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { isPage, nameOf, readPageFile } from '../../../outputs/export/pages.js';
import { fateOf } from '../../../outputs/report/fate.js';
import { bodyOfPageFile } from '../../../store/page-file.js';
import { partNumber, partOf } from '../paging.js';
import { factLines, failure } from '../results.js';
import { exportName, type Storage } from '../storage.js';

const inputSchema = z.strictObject({
  url: z.string().min(1).describe("The page's URL, or a converted file's path, as search_export gives it"),
  export: exportName,
  part: partNumber,
});

export function addReadPage(server: McpServer, storage: Storage): void {
  const description = 'Read a page of an export as Markdown, with no network. A long page comes in parts.';
  const annotations = { readOnlyHint: true, openWorldHint: false };
  server.registerTool('read_page', { description, inputSchema, annotations }, async ({ url, part, ...input }) => {
    const { root, name } = storage.find(input.export);
    const fate = await fateOf(root, url);
    const row = fate.status === 'absent' ? undefined : [fate, ...fate.redirects].find(isPage);
    if (!row) {
      const similar = fate.status === 'absent' && fate.similar.join(' ');
      return failure(
        `The export ${name} has no such page.`,
        factLines({ status: fate.status, detail: fate.detail, similar }),
      );
    }
    const markdown = bodyOfPageFile(readPageFile(root, row));
    return partOf(
      { source: nameOf(row), title: row.title, retrievedAt: row.retrieved_at, quality: row.quality, markdown },
      part,
    );
  });
}
