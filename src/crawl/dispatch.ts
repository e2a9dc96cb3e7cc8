import type { Worklist } from './frontier/loop.js';
import type { Entry } from './frontier/queue.js';
import { DEFAULT_MAX_PAGES } from '../options/schema.js';
import { isExported } from '../store/records.js';
import type { Outcome, Task } from '../visit/types.js';
import { START } from './admission.js';
import { reusableOrigin } from './gate.js';
import { isCurrent } from './page-origin.js';
import type { CrawlState } from './state.js';

/** Chooses what is visited next, within the page cap. */
export class Dispatch implements Worklist {
  readonly cap: number;
  private readonly inFlight = new Map<string, Entry>();

  constructor(
    private readonly state: CrawlState,
    private readonly visit: (task: Task) => Promise<Outcome>,
    private readonly commit: (outcome: Outcome) => Promise<void>,
  ) {
    this.cap = (state.options.maxPages ?? DEFAULT_MAX_PAGES) || Infinity;
  }

  hasReady(): boolean {
    return this.next() !== undefined;
  }

  take(): string | undefined {
    const entry = this.next();
    if (!entry) return undefined;
    this.state.queue.start(entry.url);
    this.inFlight.set(entry.url, entry);
    return entry.url;
  }

  async handle(url: string): Promise<void> {
    const entry = this.inFlight.get(url)!;
    const task: Task = { url, purpose: 'page', renderAdvice: entry.look ?? undefined };
    try {
      await this.commit(this.trustedByLastmod(entry, task) ?? (await this.visit(task)));
    } finally {
      this.inFlight.delete(url);
    }
  }

  refill(): boolean {
    const { store, sampling, options, queue } = this.state;
    return store.transaction(
      () =>
        (options.render === 'auto' && sampling.queueRevisits(store.run)) ||
        (queue.counts.pending === 0 && !options.retryFailed && this.queueUnlinked()),
    );
  }

  private next(): Entry | undefined {
    const { queue, options } = this.state;
    const entry = queue.peek();
    if (!entry || entry.counted) return entry;
    const { pages, pending } = queue.counts;
    if (pages + this.inFlight.size >= this.cap) return undefined;
    // Where the cap will choose the pages, each depth waits for the one before, so that timing does not choose them.
    const mayBeCapped = this.cap < Infinity && (options.maxPages !== undefined || pages + pending > this.cap);
    // A signed-in crawl waits too: any page of the depth before may yet show that a link acts.
    const goesByDepth = mayBeCapped || this.state.admission.rules.hasCredentials;
    return goesByDepth && [...this.inFlight.values()].some(({ depth }) => depth < entry.depth) ? undefined : entry;
  }

  /** Pages that nothing links to any more are asked for directly: only the site can say that they are gone. */
  private queueUnlinked(): boolean {
    const { store, queue, admission } = this.state;
    const unmet = store.sql.scan<{ key: string }>(
      `SELECT key FROM records LEFT JOIN queue ON url = key WHERE file IS NOT NULL AND url IS NULL AND key > ?`,
    );
    for (const { key } of unmet) {
      const { depth = 0, chain = 0 } = store.records.get(key)!;
      admission.offer(key, { ...START, depth: Math.max(depth, 1), chain });
    }
    return queue.counts.pending > 0;
  }

  private trustedByLastmod({ url, lastmod }: Entry, task: Task): Outcome | undefined {
    if (!this.state.options.trustLastmod || task.renderAdvice) return undefined;
    const origin = reusableOrigin(url, this.state);
    const record = this.state.store.records.get(url);
    if (origin?.lastmod !== lastmod || !isExported(record) || record.status !== 'ok' || !isCurrent(record, this.state))
      return undefined;
    return { kind: 'unchanged', task, url, hops: [], checkedAt: new Date().toISOString(), freshness: origin.freshness };
  }
}
