import { ConversionPool } from '../convert/pool/index.js';
import type { CrawlOptions } from '../options/schema.js';
import type { GuestTerms } from './run.js';
import type { CrawlSummary, CrawlWatcher } from './types.js';

/** Exports a site: a first crawl, the rest of an unfinished one, or a recrawl. */
export async function runCrawl(
  starts: readonly URL[],
  options: CrawlOptions,
  watcher: CrawlWatcher,
  guest?: GuestTerms,
): Promise<CrawlSummary> {
  // The conversion thread loads its code while this one loads the crawl's.
  const pool = options.redis ? undefined : new ConversionPool();
  try {
    const { openAndRun } = await import('./run.js');
    return await openAndRun(starts, options, { watcher, guest, pool });
  } finally {
    await pool?.close();
  }
}
