import type { Worklist } from './frontier/loop.js';
import type { Entry } from './frontier/queue.js';
import { DEFAULT_MAX_PAGES } from '../options/schema.js';
import { isExported } from '../store/records.js';
import type { PageRecord } from '../store/record.js';
import type { Outcome, Task } from '../visit/types.js';
import { START } from './admission.js';
import { commit } from './commit.js';
import { reusableOrigin } from './gate.js';
import { isCurrent } from './page-origin.js';
import { judgeAll, nextRound } from './site/rounds.js';
import type { CrawlState } from './state.js';

/** Chooses what is visited next, within the page cap. */
export class Dispatch implements Worklist {
  readonly cap: number;
  private readonly inFlight = new Map<string, Entry>();

  constructor(
    private readonly state: CrawlState,
    private readonly visit: (task: Task) => Promise<Outcome>,
    private readonly announce: (record: PageRecord | undefined) => Promise<void>,
    /** Called when nothing is in flight, before the round's pages are compared. */
    private readonly endRound?: () => Promise<void>,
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
      const outcome = this.trustedByLastmod(entry, task) ?? (await this.visit(task));
      await this.announce(commit(outcome, this.state));
    } finally {
      this.inFlight.delete(url);
    }
  }

  async refill(): Promise<boolean> {
    const { state } = this;
    const { store, sampling, options, queue } = state;
    await this.endRound?.();
    do {
      for (const record of nextRound(state)) await this.announce(record);
      if (!this.hasReady()) for (const record of judgeAll(state)) await this.announce(record);
      if (this.hasReady()) return true;
      if (
        [options, ...(options.sites ?? [])].some(({ render }) => render === 'auto') &&
        store.transaction(() => sampling.queueRevisits(store.run))
      )
        return true;
    } while (queue.counts.pending === 0 && !options.retryFailed && store.transaction(() => this.offerUnlinked()));
    return this.hasReady();
  }

  private next(): Entry | undefined {
    const { queue, profile } = this.state;
    const entry = queue.peek();
    if (!entry || entry.counted) return entry;
    return queue.counts.pages + profile.probes.keptBack + this.inFlight.size < this.cap ? entry : undefined;
  }

  /** Pages that nothing links to any more are asked for directly: only the site can say that they are gone. */
  private offerUnlinked(): boolean {
    const { store, admission } = this.state;
    const unmet = store.sql.scan<{ key: string }>(
      `SELECT key FROM records LEFT JOIN queue ON url = key WHERE file IS NOT NULL AND url IS NULL AND key > ?`,
    );
    let hasOffered = false;
    for (const { key } of unmet) {
      admission.offer(key, { ...START, depth: Math.max(store.records.get(key)!.depth ?? 0, 1) });
      hasOffered = true;
    }
    return hasOffered;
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
