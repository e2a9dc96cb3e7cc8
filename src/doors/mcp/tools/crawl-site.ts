import type { CallToolResult, McpServer, ServerContext } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { resolveGuestCrawl } from '../../../crawl/guest-crawl.js';
import type { CrawlSummary, CrawlWatcher, Progress } from '../../../crawl/types.js';
import { SitemillError } from '../../../errors.js';
import { parseOptions } from '../../../options/parse.js';
import { crawlOptions } from '../../../options/schema.js';
import { countList } from '../../../outputs/report/wording.js';
import { parseGuestUrl, type GuestReader } from '../../server/guests.js';
import type { Crawls } from '../crawls.js';
import { answer, factLines, failure, WRONG_URL } from '../results.js';
import type { Storage } from '../storage.js';

/** At the default pace, this many arrive within one call. */
const DEFAULT_PAGES = 100;
const MAX_WARNINGS = 5;

const globs = z.array(z.string().min(1).max(200)).max(20).optional();

export const scopeInputs = {
  url: z.string().min(1).describe('Where to start; its origin and folder are the scope'),
  maxDepth: z.int().min(0).optional().describe('Follow at most this many links from the start'),
  include: globs.describe('Path globs to crawl in place of the start folder, such as /docs/**'),
  exclude: globs.describe('Path globs to skip'),
};

interface CrawlServices {
  readonly reader: GuestReader;
  readonly storage: Storage;
  readonly crawls: Crawls;
  readonly maxPages: number;
}

export function addCrawlSite(server: McpServer, { reader, storage, crawls, maxPages }: CrawlServices): void {
  const inputSchema = z.strictObject({
    ...scopeInputs,
    maxPages: z
      .int()
      .min(1)
      .max(maxPages)
      .default(Math.min(DEFAULT_PAGES, maxPages))
      .describe('Stop after this many pages'),
  });
  const description =
    'Export a site to Markdown, for search_export and read_page. A long crawl answers before it has finished: call again with the same arguments. On a finished export, that refreshes it, replacing and removing pages. One that the user made keeps its own scope.';
  const annotations = { destructiveHint: true, idempotentHint: false, openWorldHint: true };
  server.registerTool('crawl_site', { description, inputSchema, annotations }, async ({ url, ...limits }, context) => {
    const start = parseGuestUrl(url);
    if (!start) return WRONG_URL;
    const { name, root } = storage.folderFor(start.href);
    const options = { ...parseOptions(crawlOptions, limits), ...reader.options };
    const { runCrawl } = await import('../../../crawl/index.js');
    const crawl = async (watcher: CrawlWatcher): Promise<CrawlSummary> => {
      const resolved = await resolveGuestCrawl(start, options, root);
      return runCrawl(resolved.starts, resolved.options, watcher, reader.crawlTrust);
    };
    try {
      const { summary, progress } = await crawls.join(JSON.stringify([start, limits]), crawl, callerOf(context));
      return summary ? describe(name, summary) : describeUnfinished(name, progress);
    } catch (error) {
      if (error instanceof SitemillError) return failure('The site was not crawled.', error.message);
      throw error;
    }
  });
}

function callerOf({ mcpReq }: ServerContext): Parameters<Crawls['join']>[2] {
  const progressToken = mcpReq._meta?.progressToken;
  return {
    signal: mcpReq.signal,
    onProgress({ done, pending }) {
      if (progressToken === undefined) return;
      const params = { progressToken, progress: done, total: done + pending };
      // The client may have gone.
      mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined);
    },
  };
}

function describeUnfinished(name: string, progress: Progress | undefined): CallToolResult {
  return answer(
    factLines({
      export: name,
      progress: progress ? `${progress.pages} pages so far, ${progress.pending} URLs to go` : 'no page yet',
      incomplete: 'the crawl is still running; call again with the same arguments to wait for it',
    }),
  );
}

function describe(name: string, summary: CrawlSummary): CallToolResult {
  const { pages, grades, added, changed, removed, failed, partial, broken, skipped, problems, warnings } = summary;
  const ours = factLines({
    export: name,
    pages,
    grades: countList(grades),
    changes: countList({ added, changed, removed }),
    findings: countList({ failed, partial, broken, skipped }),
    incomplete: summary.cappedBy && 'maxPages was reached, and URLs were left unvisited',
  });
  const notes = [
    { scope: summary.scope },
    ...problems.map(({ page, detail }) => ({ problem: `${page}: ${detail}` })),
    ...warnings.slice(0, MAX_WARNINGS).map((warning) => ({ warning })),
  ];
  return answer(ours, notes.map(factLines).join('\n'));
}
