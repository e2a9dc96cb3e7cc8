import type { McpServer } from '@modelcontextprotocol/server';
import PQueue from 'p-queue';
import * as z from 'zod';
import { describeMap } from '../../../crawl/map/describe.js';
import { mapOptions } from '../../../crawl/map/options.js';
import { SitemillError } from '../../../errors.js';
import { parseOptions } from '../../../options/parse.js';
import { parseGuestUrl, type GuestReader } from '../../server/guests.js';
import { answer, factLines, failure, WRONG_URL } from '../results.js';
import { scopeInputs } from './crawl-site.js';

const MAX_WARNINGS = 5;

const inputSchema = z.strictObject({
  ...scopeInputs,
  listUrls: z.int().min(0).max(500).default(0).describe('Also list up to this many URLs of pages'),
});

export function addMapSite(server: McpServer, reader: GuestReader): void {
  // Each has threads and a browser of its own.
  const queue = new PQueue({ concurrency: 2 });
  const description =
    "Look before crawl_site: a site's folders, languages and size, from its sitemaps and a sample of pages. It takes about half a minute, and stores nothing.";
  const annotations = { readOnlyHint: true, openWorldHint: true };
  server.registerTool('map_site', { description, inputSchema, annotations }, async (input, { mcpReq: { signal } }) => {
    const { url, listUrls, ...given } = input;
    const start = parseGuestUrl(url);
    if (!start) return WRONG_URL;
    const options = { ...parseOptions(mapOptions, given), ...reader.options };
    const { mapSite } = await import('../../../crawl/map/index.js');
    try {
      const map = await queue.add(() =>
        mapSite({ starts: [start], options, given, trust: reader.crawlTrust }, { signal }),
      );
      const { pages, basis, seconds } = map.estimate;
      const urls = map.urls.filter(({ status }) => status === 'ok' || status === 'unvisited').slice(0, listUrls);
      const notes = [
        ...map.warnings.slice(0, MAX_WARNINGS).map((warning) => factLines({ warning })),
        ...urls.map(({ url }) => factLines({ url })),
      ];
      const ours = factLines({
        [basis === 'count' ? 'pages' : 'estimated pages']: pages,
        'estimated seconds': seconds,
      });
      return answer(ours, `${describeMap(map)}\n\n${notes.join('\n')}`.trimEnd());
    } catch (error) {
      if (error instanceof SitemillError) return failure('The site was not mapped.', error.message);
      throw error;
    }
  });
}
