import { availableParallelism } from 'node:os';
import { performance } from 'node:perf_hooks';
import type { ConversionJob, ConversionResult } from '../job.js';
import { Thread, type Order } from './thread.js';

/** A thread holds its next orders too, so that it does not idle while the main thread is busy. */
const ORDERS_PER_THREAD = 3;
const QUICK_PAGE_BYTES = 128 * 1024;
/**
 * A new thread costs about 3 s of CPU before it is up to speed. On the core that the main thread and the compiler use,
 * that pays only for a long backlog, the longer the busier the main thread is, or to get past one slow job.
 */
const LAST_CORE_AFTER_MS = { ofBacklog: 3000, ofBacklogBesideBusyMain: 20_000, withoutProgress: 1000 };
const BUSY_MAIN_SHARE = 0.3;

const ABANDONED: ConversionResult = { kind: 'failed', reason: 'conversion-failed', detail: 'It was abandoned' };

/** Converts in worker threads. The first starts at once, and others as the work calls for them. */
export class ConversionPool {
  private readonly threads = new Set<Thread>();
  private readonly waiting: Order[] = [];
  private limit: number;
  private backlogMs = 0;
  private backlogSince?: number;
  private stall?: NodeJS.Timeout;

  constructor(private readonly maxThreads: number = availableParallelism()) {
    this.limit = Math.max(1, Math.min(maxThreads, availableParallelism() - 1));
    this.startThread();
  }

  /** For a caller that knows of a long backlog to come. */
  useAllThreads(): void {
    this.limit = this.maxThreads;
    while (this.threads.size < this.limit) this.startThread();
  }

  /** The time counts from when a thread takes the job, and running out of it ends that thread. Rejects only on abort. */
  convert(
    job: ConversionJob,
    { timeoutMs, signal }: { timeoutMs: number; signal?: AbortSignal },
  ): Promise<ConversionResult> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = (): void => {
        reject(signal!.reason as Error);
        this.withdraw(order);
      };
      const finish = (result: ConversionResult): void => {
        signal?.removeEventListener('abort', abort);
        resolve(result);
      };
      const order = { job, timeoutMs, finish };
      signal?.addEventListener('abort', abort, { once: true });
      this.waiting.push(order);
      this.dispatch();
    });
  }

  async close(): Promise<void> {
    clearTimeout(this.stall);
    const threads = [...this.threads];
    this.threads.clear();
    for (const { finish } of [...this.waiting.splice(0), ...threads.flatMap(({ orders }) => orders)]) finish(ABANDONED);
    await Promise.all(threads.map((thread) => thread.release()));
  }

  private withdraw(order: Order): void {
    if (this.waiting.includes(order)) this.waiting.splice(this.waiting.indexOf(order), 1);
    // When many abort at once, the rest have been withdrawn by the time that this runs.
    else setImmediate(() => [...this.threads].find(({ orders }) => orders[0] === order)?.end(ABANDONED));
  }

  private dispatch(): void {
    while (this.waiting.length > 0) {
      let [thread] = [...this.threads].sort((a, b) => a.orders.length - b.orders.length);
      if (!thread || (thread.orders.length > 0 && this.threads.size < this.limit)) thread = this.startThread();
      if (thread.orders.length >= ORDERS_PER_THREAD || !thread.orders.every(isQuick)) break;
      thread.give(this.waiting.shift()!);
    }
    if (this.limit < this.maxThreads) this.watchBacklog();
  }

  private watchBacklog(): void {
    const now = performance.now();
    this.backlogMs += now - (this.backlogSince ?? now);
    const hasBacklog = this.waiting.length > 0 || [...this.threads].some(({ orders }) => orders.length > 1);
    this.backlogSince = hasBacklog ? now : undefined;
    clearTimeout(this.stall);
    if (!hasBacklog) return;
    const { ofBacklog, ofBacklogBesideBusyMain, withoutProgress } = LAST_CORE_AFTER_MS;
    const isMainBusy = performance.eventLoopUtilization().utilization > BUSY_MAIN_SHARE;
    const delayMs = this.backlogMs > (isMainBusy ? ofBacklogBesideBusyMain : ofBacklog) ? 0 : withoutProgress;
    this.stall = setTimeout(() => {
      this.limit = this.maxThreads;
      this.dispatch();
    }, delayMs);
  }

  private startThread(): Thread {
    const thread: Thread = Thread.take({
      onFree: () => this.dispatch(),
      onEnd: (unstarted) => {
        if (!this.threads.delete(thread)) return;
        this.waiting.unshift(...unstarted);
        this.dispatch();
      },
    });
    this.threads.add(thread);
    return thread;
  }
}

/** Whether another order can wait behind this one. A small document may still unpack to a lot. */
function isQuick({ job: { resource } }: Order): boolean {
  return resource.bytes.length < QUICK_PAGE_BYTES && /html/i.test(resource.contentType ?? resource.name ?? '');
}
