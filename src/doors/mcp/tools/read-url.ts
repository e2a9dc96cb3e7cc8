import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { joinBareSections, sectionsOf } from '../../../outputs/export/sections.js';
import { parseGuestUrl, type GuestReader } from '../../server/guests.js';
import { partNumber, partOf, type ReadablePage } from '../paging.js';
import { factLines, failure, WRONG_URL } from '../results.js';

const REMEMBERED_PAGES = 8;

const inputSchema = z.strictObject({ url: z.string().min(1).describe('An http or https URL'), part: partNumber });

export function addReadUrl(server: McpServer, reader: GuestReader): void {
  // Later parts come from the copy that part 1 did, so they fit together and cost no request.
  const recent = new Map<string, ReadablePage>();
  const description =
    'Fetch one web page, PDF or Office file, and give its main content as Markdown. A long page comes in parts.';
  const annotations = { readOnlyHint: true, openWorldHint: true };
  server.registerTool('read_url', { description, inputSchema, annotations }, async ({ url, part }, { mcpReq }) => {
    const target = parseGuestUrl(url);
    if (!target) return WRONG_URL;
    const remembered = part > 1 && recent.get(target.href);
    if (remembered) return partOf(remembered, part);

    const outcome = await reader.read(target, mcpReq.signal);
    if (!outcome) return failure('Too many reads are waiting. Try again when some have ended.');
    if (outcome.kind !== 'converted')
      return failure(
        `The page was not read: ${outcome.reason}.`,
        factLines({ source: outcome.url, detail: outcome.detail }),
      );
    const { markdown, metadata, quality } = outcome.conversion;
    const sections = joinBareSections(sectionsOf(markdown));
    const page = { source: outcome.url, title: metadata.title, retrievedAt: outcome.checkedAt, quality, sections };
    recent.delete(target.href);
    if (recent.size === REMEMBERED_PAGES) recent.delete(recent.keys().next().value!);
    recent.set(target.href, page);
    return partOf(page, part);
  });
}
