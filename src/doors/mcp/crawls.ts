import PQueue from 'p-queue';
import type { CrawlSummary, CrawlWatcher, Progress } from '../../crawl/types.js';
import { succeedsWithin, until } from '../../deadline.js';

/** Clients cancel a call after a minute. */
const ANSWER_MS = 40_000;
/** An ending that nobody asked for in this time is stale, and the next call crawls again. */
const KEEP_ENDING_MS = 10 * 60_000;

type Listener = (progress: Progress) => void;

interface Job {
  readonly stop: AbortController;
  readonly listeners: Set<Listener>;
  readonly summary: Promise<CrawlSummary>;
  progress?: Progress;
}

/** The crawls that agents asked for. Each goes on between calls, so that no call has to last as long as its crawl. */
export class Crawls {
  // One at a time, or two crawls of one host would double its pace.
  private readonly queue = new PQueue({ concurrency: 1 });
  private readonly jobs = new Map<string, Job>();

  constructor(private readonly answerMs = ANSWER_MS) {}

  /** Joins the crawl that `key` names, or starts it. Gives its summary, or how far it has come when the time is up. */
  async join(
    key: string,
    crawl: (watcher: CrawlWatcher) => Promise<CrawlSummary>,
    caller: { signal: AbortSignal; onProgress: Listener },
  ): Promise<{ summary?: CrawlSummary; progress?: Progress }> {
    const job = this.jobs.get(key) ?? this.start(key, crawl);
    job.listeners.add(caller.onProgress);
    const ending = until(caller.signal, job.summary).catch(() => {});
    const hasEnded = await succeedsWithin(this.answerMs, ending);
    job.listeners.delete(caller.onProgress);
    if (!hasEnded) return { progress: job.progress };
    // The last caller to cancel takes the crawl with it.
    if (job.listeners.size === 0) this.drop(key, job);
    return { summary: await until(caller.signal, job.summary) };
  }

  async close(): Promise<void> {
    for (const [key, job] of this.jobs) this.drop(key, job);
    await this.queue.onIdle();
  }

  private start(key: string, crawl: (watcher: CrawlWatcher) => Promise<CrawlSummary>): Job {
    const stop = new AbortController();
    const onProgress = (progress: Progress): void => {
      job.progress = progress;
      for (const listener of job.listeners) listener(progress);
    };
    const summary = this.queue.add(async () => {
      stop.signal.throwIfAborted();
      return crawl({ signal: stop.signal, onProgress });
    });
    const job: Job = { stop, summary, listeners: new Set() };
    void summary.catch(() => {}).then(() => setTimeout(() => this.drop(key, job), KEEP_ENDING_MS).unref());
    this.jobs.set(key, job);
    return job;
  }

  private drop(key: string, job: Job): void {
    job.stop.abort();
    if (this.jobs.get(key) === job) this.jobs.delete(key);
  }
}
