import type { CrawlOptions } from '../options/schema.js';
import type { Trust } from '../visit/network.js';
import { Session } from '../visit/session.js';
import type { CrawlSummary, CrawlWatcher } from './types.js';

/** Exports a site: a first crawl, the rest of an unfinished one, or a recrawl. */
export async function runCrawl(
  starts: readonly URL[],
  options: CrawlOptions,
  watcher: CrawlWatcher,
  trust: Trust = { typed: starts },
): Promise<CrawlSummary> {
  const session = Session.open(options, trust, watcher.signal);
  if (!options.redis) session.warmUp();
  try {
    const [{ openAndRun }] = await Promise.all([import('./run.js'), session.network()]);
    return await openAndRun(starts, options, session, watcher);
  } finally {
    await session.close();
  }
}
