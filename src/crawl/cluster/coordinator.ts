import { randomUUID } from 'node:crypto';
import { serialize } from 'node:v8';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { succeedsWithin, until } from '../../deadline.js';
import { SitemillError } from '../../errors.js';
import type { CookieJar } from '../../visit/fetch/cookie-jar.js';
import type { Gate, Outcome, Task, Visitor } from '../../visit/types.js';
import { connectRedis, redisName } from './connection.js';
import { CookieLedger } from './cookies.js';
import { Inbox } from './inbox.js';
import {
  HEARTBEAT_MS,
  QUEUE,
  type CrawlSettings,
  type CoordinatorRpc,
  type Message,
  type Reply,
  type Report,
  type Ticket,
} from './protocol.js';
import { WorkerWatchdog } from './worker-watchdog.js';
import type { CrawlOptions } from '../../options/schema.js';

/** A ticket that nobody has spoken of for this long is given out again. */
const SILENCE_MS = 10_000;
/** A page on which this many workers fall silent is probably what kills them. */
const MAX_LOSSES = 4;
const CLEAN_UP_MS = 2000;

interface PendingVisit {
  readonly task: Task;
  readonly gate: Gate;
  readonly resolve: (outcome: Outcome) => void;
  readonly reject: (error: unknown) => void;
  worker?: string;
  heardAt: number;
  losses: number;
}

/**
 * Hands visits to workers as BullMQ jobs, and answers their questions with the crawl's own gate. Redis holds nothing
 * that cannot be made again: whatever is lost on the way is given out under a new ticket, and the old one is void.
 */
export class Coordinator implements Visitor {
  private readonly crawl = randomUUID();
  private readonly visits = new Map<string, PendingVisit>();
  private readonly jobs: Queue<Ticket>;
  private readonly inbox: Inbox;
  private readonly watchdog: WorkerWatchdog;
  private readonly watch = setInterval(() => this.watchOver(), HEARTBEAT_MS);
  private lastTicket = 0;

  /** @param jar holds the crawl's cookies, which all workers share. */
  static async connect(
    url: string,
    settings: CrawlSettings,
    notify: (message: string) => void,
    jar: CookieJar,
  ): Promise<Coordinator> {
    const redis = await connectRedis(url);
    const coordinator = new Coordinator(redis, redisName(url), settings, new CookieLedger(jar), notify);
    await coordinator.inbox.open();
    return coordinator;
  }

  private constructor(
    private readonly redis: Redis,
    name: string,
    private readonly settings: CrawlSettings,
    private readonly cookies: CookieLedger,
    notify: (message: string) => void,
  ) {
    this.watchdog = new WorkerWatchdog(redis, name, notify);
    this.jobs = new Queue(QUEUE.name, { connection: redis, prefix: QUEUE.prefix, streams: { events: { maxLen: 0 } } });
    this.jobs.on('error', () => {});
    this.inbox = new Inbox(redis, this.crawl, {
      onArrival: (arrival) => this.receive(arrival),
      onGap: () => this.reissueAll(),
      onError: (error) => this.failAll(error),
    });
  }

  visit(task: Task, gate: Gate, signal: AbortSignal): Promise<Outcome> {
    signal.throwIfAborted();
    const outcome = new Promise<Outcome>((resolve, reject) =>
      this.issue({ task, gate, resolve, reject, heardAt: 0, losses: 0 }),
    );
    return until(signal, outcome);
  }

  async close(): Promise<void> {
    clearInterval(this.watch);
    const removals = [...this.visits.keys()].map((ticket) => this.jobs.remove(ticket));
    this.visits.clear();
    await succeedsWithin(CLEAN_UP_MS, Promise.allSettled([...removals, this.inbox.close()]));
    this.redis.disconnect();
  }

  private issue(visit: PendingVisit): void {
    const id = `${this.crawl}-${++this.lastTicket}`;
    this.visits.set(id, Object.assign(visit, { worker: undefined, heardAt: Date.now() }));
    const ticket = { crawl: this.crawl, id, task: visit.task };
    this.jobs
      .add('visit', ticket, { jobId: id, removeOnComplete: true, removeOnFail: true })
      .catch((error: unknown) => this.failAll(error));
  }

  private reissue(ticket: string): void {
    const visit = this.visits.get(ticket);
    if (!visit) return;
    this.visits.delete(ticket);
    this.jobs.remove(ticket).catch(() => {});
    if (visit.losses < MAX_LOSSES) return this.issue(visit);
    const { task } = visit;
    const detail = `${MAX_LOSSES} workers in turn stopped answering while they had this page`;
    visit.resolve({
      kind: 'failed',
      reason: 'workers-lost',
      detail,
      task,
      url: task.url,
      hops: [],
      checkedAt: new Date().toISOString(),
    });
  }

  private reissueAll(): void {
    for (const ticket of [...this.visits.keys()]) this.reissue(ticket);
  }

  private failAll(error: unknown): void {
    const cause =
      error instanceof SitemillError ? error : new SitemillError('fatal', `Redis refused a command: ${String(error)}`);
    for (const { reject } of this.visits.values()) reject(cause);
  }

  private watchOver(): void {
    this.reissueAbandoned().catch((error: unknown) => this.failAll(error));
    if (this.redis.status !== 'ready') return;
    for (const [ticket, visit] of [...this.visits]) {
      if (Date.now() - visit.heardAt < SILENCE_MS) continue;
      visit.heardAt = Date.now();
      if (visit.worker) visit.losses++;
      const isQueued = visit.worker
        ? Promise.resolve(false)
        : this.jobs.getJobState(ticket).then((state) => state === 'waiting');
      const { worker } = visit;
      isQueued.then((queued) => queued || visit.worker !== worker || this.reissue(ticket)).catch(() => {});
    }
  }

  /** A worker that has lost its connection has given up its visits, so nothing is gained by waiting for its silence. */
  private async reissueAbandoned(): Promise<void> {
    // A worker that takes a ticket while Redis is being asked may be missing from the answer.
    const claimed = [...this.visits].filter(([, { worker }]) => worker);
    const workers = await this.watchdog.check();
    for (const [ticket, visit] of claimed) {
      if (!workers || !this.visits.has(ticket) || workers.includes(visit.worker!)) continue;
      visit.losses++;
      this.reissue(ticket);
    }
  }

  private receive(arrival: Message | Report): void {
    if (arrival.kind === 'call') return void this.answer(arrival);
    if (arrival.kind === 'cookie') return this.cookies.record(arrival.cookie);
    const visit = this.visits.get(arrival.ticket);
    if (arrival.kind === 'refund') return visit?.gate.refund(arrival.url);
    this.visits.delete(arrival.ticket);
    if (arrival.kind === 'outcome') visit?.resolve(arrival.outcome);
    else visit?.reject(new SitemillError('fatal', `A worker could not visit ${visit.task.url}: ${arrival.message}`));
  }

  private async answer({ worker, ticket, call, method, args }: Extract<Message, { kind: 'call' }>): Promise<void> {
    const visit = this.visits.get(ticket);
    const reply = (answer: Omit<Reply, 'call'>): Promise<number> =>
      this.redis.publish(worker, serialize({ call, ...answer }));
    try {
      if (!visit || (visit.worker ??= worker) !== worker) return void (await reply({ isVoid: true }));
      visit.heardAt = Date.now();
      const coordinator = this.rpcFor(visit.gate);
      await reply({ value: await (coordinator[method] as (...values: unknown[]) => Promise<unknown>)(...args) });
    } catch (error) {
      visit?.reject(error);
    }
  }

  private rpcFor(gate: Gate): CoordinatorRpc {
    return {
      ...gate,
      claim: () => Promise.resolve(forWorkers(this.settings)),
      hold: () => Promise.resolve(),
      enter: async (version, ...request) => {
        const entry = await gate.enter(...request);
        return { entry, news: this.cookies.newsAfter(version) };
      },
    };
  }
}

/** A worker has no use for the webhook's secret URL, or for a list that may be long. */
function forWorkers({ options, ...settings }: CrawlSettings): CrawlSettings {
  const { webhook, urls, ...needed } = options as CrawlOptions;
  return { ...settings, options: needed };
}
