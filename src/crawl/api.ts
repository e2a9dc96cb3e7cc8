import type * as z from 'zod';
import { until } from '../deadline.js';
import { SitemillError } from '../errors.js';
import { parseOptions, parseTypedUrl } from '../options/parse.js';
import { crawlOptions, reconvertOptions, type CrawlOptions } from '../options/schema.js';
import { withoutUndefined } from '../options/sites.js';
import { hookNamesIn, hookOptions } from '../options/steering.js';
import type { ReconvertSummary, ReconvertWatcher } from './reconvert.js';
import type { CrawledPage, CrawlSummary, CrawlWatcher } from './types.js';

const libraryOptions = crawlOptions.omit({ schedule: true, timezone: true }).extend(hookOptions.shape);
const libraryReconvertOptions = reconvertOptions.extend(
  hookOptions.pick({ transform: true, transformVersion: true }).shape,
);

export type CrawlInput = z.input<typeof libraryOptions> & Omit<CrawlWatcher, 'onPage'>;

type StartUrls = string | URL | readonly (string | URL)[];

/** A crawl under way. Its iterator gives the pages and returns the summary. */
export interface Crawl extends AsyncGenerator<CrawledPage, CrawlSummary, void> {
  /** Settles when the crawl ends. Awaiting it without iterating runs the whole crawl. */
  readonly summary: Promise<CrawlSummary>;
}

/**
 * Exports a site, giving each page as it is stored. The crawl starts when it is first read, and goes no faster than its
 * reader. Aborting `signal` or leaving the loop interrupts it; the same call then resumes.
 */
export function crawl(urls: StartUrls, input?: CrawlInput): Crawl;
/** Starts from `sites` or `urls`, or else from what the export in `out` remembers. */
export function crawl(input: CrawlInput): Crawl;
export function crawl(first: StartUrls | CrawlInput, second: CrawlInput = {}): Crawl {
  const hasUrls = typeof first === 'string' || first instanceof URL || Array.isArray(first);
  const [urls, input] = hasUrls ? [first as StartUrls, second] : [[], (first ?? second) as CrawlInput];
  const { signal, onNotice, onWarning, onProgress, ...given } = input;
  const starts = [urls].flat().map((url) => parseTypedUrl(String(url)));
  const options = parseOptions(libraryOptions, given);
  if (starts.length === 0 && !options.sites?.length && !options.urls && !options.out)
    throw new SitemillError(
      'usage',
      'Give at least one URL to start from, "sites", "urls", or the "out" of an earlier crawl.',
    );
  checkHooks(options);
  const run = async (watcher: CrawlWatcher): Promise<CrawlSummary> => {
    const [{ runCrawl }, { resolveCrawl }] = await Promise.all([import('./index.js'), import('./description.js')]);
    const resolved = await resolveCrawl(starts, options, Object.keys(withoutUndefined(given)), watcher);
    return runCrawl(resolved.starts, resolved.options, watcher);
  };

  const leaving = new AbortController();
  const stop = signal ? AbortSignal.any([signal, leaving.signal]) : leaving.signal;
  const { readable, writable } = new TransformStream<CrawledPage, CrawledPage>();
  const writer = writable.getWriter();
  const watcher: CrawlWatcher = { signal: stop, onNotice, onWarning, onProgress };
  let running: Promise<CrawlSummary> | undefined;
  const summary = (): Promise<CrawlSummary> =>
    (running ??= run(watcher).finally(() => void writer.close().catch(() => {})));

  async function* pages(): AsyncGenerator<CrawledPage, CrawlSummary, void> {
    watcher.onPage = (page) => (stop.aborted ? undefined : until(stop, writer.write(page)).catch(() => {}));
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

function checkHooks(options: CrawlOptions): void {
  const names = hookNamesIn(options).join(', ');
  if (names && options.redis)
    throw new SitemillError(
      'usage',
      `Hooks (${names}) run in this process, so they cannot be used with "redis". Workers can use "include", "exclude", "actions", "remove" and "fields".`,
    );
  if (options.beforeCapture && options.render === 'never')
    throw new SitemillError('usage', 'The hook "beforeCapture" needs the browser, and "render" is never.');
}

export type ReconvertInput = z.input<typeof libraryReconvertOptions> & ReconvertWatcher;

/** Converts the stored sources of the export in `out` again. It makes no request. */
export async function reconvert(out: string, input: ReconvertInput = {}): Promise<ReconvertSummary> {
  const { signal, onWarning, onProgress, ...given } = input;
  const options = parseOptions(libraryReconvertOptions, given);
  return (await import('./reconvert.js')).reconvertExport(out, options, { signal, onWarning, onProgress });
}
