import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { nameOf } from '../../../outputs/export/pages.js';
import type { Fate } from '../../../outputs/report/fate.js';
import { readFirst } from '../../../outputs/search/read.js';
import { partNumber, partOf } from '../paging.js';
import { factLines, failure } from '../results.js';
import { exportName, type Storage } from '../storage.js';

const inputSchema = z.strictObject({
  url: z
    .string()
    .min(1)
    .describe("The page's URL, or a converted file's path. With #anchor, only that section is read"),
  export: exportName,
  part: partNumber,
});

export function addReadPage(server: McpServer, storage: Storage): void {
  const description =
    'Read a page of an export, or one section with its subsections, as Markdown, with no network. A long text comes in parts.';
  const annotations = { readOnlyHint: true, openWorldHint: false };
  server.registerTool('read_page', { description, inputSchema, annotations }, async ({ url, part, ...input }) => {
    const reading = await readFirst(storage.find(input.export), url);
    if ('fate' in reading) return noSuchPage(reading.fate);
    const { row, sections, unknownAnchor } = reading;
    const note = unknownAnchor && 'no section has that anchor, so this is the whole page; outline lists the anchors';
    const { title, retrieved_at: retrievedAt, quality } = row;
    return partOf({ source: nameOf(row), title, retrievedAt, quality, sections, note }, part);
  });
}

export function noSuchPage(fate: Fate): CallToolResult {
  const similar = fate.status === 'absent' && fate.similar.join(' ');
  return failure('There is no such page.', factLines({ status: fate.status, detail: fate.detail, similar }));
}
