import { basename } from 'node:path';
import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { PageChoice } from '../../../outputs/export/choice.js';
import { oneLine, shortened } from '../../../outputs/export/markdown-text.js';
import { nameOf, originalPages } from '../../../outputs/export/pages.js';
import { outlineLine, outlineOf, readFirst } from '../../../outputs/search/read.js';
import { answer, factLines } from '../results.js';
import { exportName, type Storage } from '../storage.js';
import { noSuchPage } from './read-page.js';

const MAX_LINES = 100;
const MAX_LINE_LENGTH = 500;

const inputSchema = z.strictObject({
  url: z.string().min(1).optional().describe('A page, or with #anchor one section. Leave it out to list the pages'),
  export: exportName,
  include: z
    .array(z.string().min(1).max(500))
    .max(20)
    .optional()
    .describe('List only pages whose paths match these globs'),
  offset: z.int().min(0).default(0).describe('How many lines to skip'),
});

export function addOutline(server: McpServer, storage: Storage): void {
  const description =
    "List a page's headings and API entries, each with the anchor that read_page takes. Without a url, list an export's pages.";
  const annotations = { readOnlyHint: true, openWorldHint: false };
  server.registerTool(
    'outline',
    { description, inputSchema, annotations },
    async ({ url, include, offset, ...input }) => {
      const roots = storage.find(input.export);
      if (url === undefined) return linesFrom(offset, pageLines(roots, include), roots);
      const reading = await readFirst(roots, url);
      return 'fate' in reading ? noSuchPage(reading.fate) : linesFrom(offset, outlineOf(reading).map(outlineLine));
    },
  );
}

async function* pageLines(roots: readonly string[], include?: string[]): AsyncGenerator<string> {
  for (const root of roots) {
    const choice = await PageChoice.of(root, { include });
    for await (const original of originalPages(root)) {
      const page = choice.pageFor(original);
      if (page) yield oneLine(`${nameOf(page)} ${page.title ?? ''}`);
    }
  }
}

async function linesFrom(
  offset: number,
  lines: AsyncIterable<string> | string[],
  roots: readonly string[] = [],
): Promise<CallToolResult> {
  const shown: string[] = [];
  let total = 0;
  for await (const line of lines)
    if (total++ >= offset && shown.length < MAX_LINES) shown.push(shortened(line, MAX_LINE_LENGTH));
  const end = offset + shown.length;
  const ours = factLines({
    export: roots.map((root) => basename(root)).join(', '),
    lines: shown.length > 0 ? `${offset + 1} to ${end} of ${total}` : 'none',
    next: end < total && `call again with offset ${end}`,
  });
  return answer(ours, shown.join('\n'));
}
