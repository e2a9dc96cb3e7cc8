import type { CrawlOptions } from '../options/schema.js';
import type { Trust } from '../visit/network.js';
import { Session } from '../visit/session.js';
import type { Survey } from './map/survey.js';
import type { CrawlSummary, CrawlWatcher } from './types.js';

/** Exports a site: a first crawl, the rest of an unfinished one, or a recrawl. */
export async function runCrawl(
  starts: readonly URL[],
  options: CrawlOptions,
  watcher: CrawlWatcher,
  trust: Trust = { typed: starts },
  survey?: Survey,
): Promise<CrawlSummary> {
  const run = runInSession(starts, options, watcher, trust, survey);
  if (!options.webhook) return run;
  const [{ reportToWebhook }] = await Promise.all([import('./webhook.js'), run.catch(() => {})]);
  return reportToWebhook(run, starts, options, watcher);
}

async function runInSession(
  starts: readonly URL[],
  options: CrawlOptions,
  watcher: CrawlWatcher,
  trust: Trust,
  survey?: Survey,
): Promise<CrawlSummary> {
  const session = Session.open(options, trust, watcher.signal);
  if (!options.redis) session.warmUp();
  try {
    const [{ openAndRun }] = await Promise.all([import('./run.js'), session.network()]);
    return await openAndRun(starts, options, session, watcher, survey);
  } finally {
    await session.close();
  }
}
