import { setImmediate as breathe } from 'node:timers/promises';
import { hostOf } from './frontier/hosts.js';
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
import { Turns } from './turns.js';

/** Chooses what is visited next, within the page cap. */
export class Dispatch implements Worklist {
  readonly cap: number;
  /** For a caller that looks at each round as a whole. */
  keepsHostsInStep = false;
  private readonly turns: Turns;
  private readonly advancing = new Set<string>();

  constructor(
    private readonly state: CrawlState,
    private readonly signal: AbortSignal,
    private readonly visit: (task: Task) => Promise<Outcome>,
    private readonly announce: (record: PageRecord | undefined) => Promise<void>,
    /** Called when nothing of a host is in flight, before its round's pages are compared. */
    private readonly endRound?: (host: string) => Promise<void>,
  ) {
    this.cap = (state.options.maxPages ?? DEFAULT_MAX_PAGES) || Infinity;
    this.turns = new Turns(state, this.cap);
  }

  hasReady(): boolean {
    return this.turns.next() !== undefined;
  }

  take(): string | undefined {
    const entry = this.turns.next();
    if (!entry) return undefined;
    this.state.queue.start(entry.url);
    this.turns.begin(entry);
    return entry.url;
  }

  async handle(url: string): Promise<void> {
    const entry = this.turns.inFlight.get(url)!;
    const task: Task = { url, purpose: 'page', renderAdvice: entry.look ?? undefined };
    try {
      const refusal = this.turns.refusalOf(entry);
      if (refusal) this.state.admission.refuse(this.state.queue.get(url)!, refusal);
      else await this.store(this.trustedByLastmod(entry, task) ?? (await this.visit(task)));
    } finally {
      this.turns.end(url);
    }
    if (this.turns.hasSeveralHosts && !this.keepsHostsInStep) await this.advance(hostOf(url));
  }

  async refill(): Promise<boolean> {
    const { state, turns } = this;
    do {
      for (const host of state.scope.hosts) await this.advance(host);
      turns.shareCap();
      if (this.hasReady()) return true;
      for (const host of [...state.queue.busyHosts.keys()]) await this.endRound?.(host);
      for (const record of judgeAll(state)) await this.announce(record);
      turns.shareCap();
      if (this.hasReady()) return true;
    } while (state.store.transaction(() => this.offerMore()));
    return false;
  }

  private async store(outcome: Outcome): Promise<void> {
    const { state } = this;
    await this.announce(await state.store.commits.shared(() => commit(outcome, state)));
  }

  /** Takes a host whose queue has run dry into its next round, without waiting for the others. */
  private async advance(host: string): Promise<void> {
    const { state, advancing } = this;
    if (state.queue.busyHosts.has(host) || advancing.has(host)) return;
    advancing.add(host);
    await this.endRound?.(host);
    for (const stored of nextRound(state, host)) {
      for (const record of stored) await this.announce(record);
      // A round of many links takes minutes, in which other hosts' answers and Ctrl-C must be heard.
      if (!state.queue.busyHosts.has(host)) await breathe();
      this.signal.throwIfAborted();
    }
    advancing.delete(host);
  }

  private offerMore(): boolean {
    const { store, admission, sampling, options, queue } = this.state;
    const isSampled = [options, ...(options.sites ?? [])].some(({ render }) => render === 'auto');
    if (admission.offerCrossings() || (isSampled && sampling.queueRevisits(store.run))) return true;
    return queue.counts.pending === 0 && !options.retryFailed && this.offerUnlinked();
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
