import type * as z from 'zod';
import { until } from '../deadline.js';
import { SitemillError } from '../errors.js';
import { parseOptions, parseTypedUrl } from '../options/parse.js';
import { crawlOptions, reconvertOptions } from '../options/schema.js';
import type { ReconvertSummary, ReconvertWatcher } from './reconvert.js';
import type { CrawledPage, CrawlSummary, CrawlWatcher } from './types.js';

const libraryOptions = crawlOptions.omit({ schedule: true, timezone: true });

export type CrawlInput = z.input<typeof libraryOptions> & Omit<CrawlWatcher, 'onPage'>;

/** A crawl under way. Its iterator gives the pages and returns the summary. */
export interface Crawl extends AsyncGenerator<CrawledPage, CrawlSummary, void> {
  /** Settles when the crawl ends. Awaiting it without iterating runs the whole crawl. */
  readonly summary: Promise<CrawlSummary>;
}

/**
 * Exports a site, giving each page as it is stored. The crawl starts when it is first read, and goes no faster than its
 * reader. Aborting `signal` or leaving the loop interrupts it; the same call then resumes.
 */
export function crawl(urls: string | URL | readonly (string | URL)[], input: CrawlInput = {}): Crawl {
  const { signal, onNotice, onWarning, onProgress, ...given } = input;
  const starts = [urls].flat().map((url) => parseTypedUrl(String(url)));
  if (starts.length === 0) throw new SitemillError('usage', 'Give at least one URL to start from.');
  const options = parseOptions(libraryOptions, given);

  const leaving = new AbortController();
  const stop = signal ? AbortSignal.any([signal, leaving.signal]) : leaving.signal;
  const { readable, writable } = new TransformStream<CrawledPage, CrawledPage>();
  const writer = writable.getWriter();
  let isRead = false;
  let running: Promise<CrawlSummary> | undefined;
  const onPage = (page: CrawledPage): Promise<void> | undefined =>
    isRead && !stop.aborted ? until(stop, writer.write(page)).catch(() => {}) : undefined;
  const summary = (): Promise<CrawlSummary> =>
    (running ??= import('./index.js')
      .then(({ runCrawl }) => runCrawl(starts, options, { signal: stop, onNotice, onWarning, onProgress, onPage }))
      .finally(() => void writer.close().catch(() => {})));

  async function* pages(): AsyncGenerator<CrawledPage, CrawlSummary, void> {
    isRead = true;
    // The error is thrown below, once the pages before it are read.
    const ended = summary().catch(() => {});
    try {
      yield* readable as unknown as AsyncIterable<CrawledPage>;
      return await summary();
    } finally {
      leaving.abort();
      await ended;
    }
  }
  return Object.defineProperty(pages(), 'summary', { get: summary }) as Crawl;
}

export type ReconvertInput = z.input<typeof reconvertOptions> & ReconvertWatcher;

/** Converts the stored sources of the export in `out` again. It makes no request. */
export async function reconvert(out: string, input: ReconvertInput = {}): Promise<ReconvertSummary> {
  const { signal, onWarning, onProgress, ...given } = input;
  const options = parseOptions(reconvertOptions, given);
  return (await import('./reconvert.js')).reconvertExport(out, options, { signal, onWarning, onProgress });
}
