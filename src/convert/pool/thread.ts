import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../errors.js';
import type { ConversionJob, ConversionResult } from '../job.js';

/** Past this heap a thread ends and its page fails, instead of the process. */
const HEAP_MB = 2048;
const SPARE_MS = 10_000;

export interface Assignment {
  readonly job: ConversionJob;
  readonly timeoutMs: number;
}

export interface Order extends Assignment {
  readonly finish: (result: ConversionResult) => void;
}

interface ThreadEvents {
  onFree(): void;
  onEnd(unstarted: Order[]): void;
}

/** One worker thread, which converts its orders in turn and keeps the process alive only while it has some. */
export class Thread {
  /** A new thread costs more than a small site does, so one is kept a while for a program that goes on to the next. */
  private static spare?: Thread;
  readonly orders: Order[] = [];
  private readonly worker: Worker;
  private events?: ThreadEvents;
  private isReady = false;
  private deadline?: NodeJS.Timeout;

  /** For a program that will soon convert, so that the thread loads its code while the program loads its own. */
  static startSpare(): void {
    Thread.spare ??= new Thread();
  }

  static take(events: ThreadEvents): Thread {
    const thread = Thread.spare ?? new Thread();
    Thread.spare = undefined;
    clearTimeout(thread.deadline);
    thread.events = events;
    return thread;
  }

  private constructor() {
    this.worker = new Worker(createRequire(import.meta.url).resolve('#conversion-worker'), {
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
      // The host program's flags, such as --input-type or a loader, are not meant for these threads.
      execArgv: [],
    });
    this.worker.on('message', (message: ConversionResult | 'ready') => this.receive(message));
    this.worker.on('error', (error: NodeJS.ErrnoException) =>
      this.end(
        error.code === 'ERR_WORKER_OUT_OF_MEMORY'
          ? { kind: 'failed', reason: 'too-large', detail: `Converting took more than ${HEAP_MB} MB` }
          : { kind: 'failed', reason: 'conversion-failed', detail: messageOf(error) },
      ),
    );
    this.worker.unref();
  }

  give(order: Order): void {
    this.worker.postMessage({ job: order.job, timeoutMs: order.timeoutMs } satisfies Assignment);
    if (this.orders.push(order) === 1) this.beginNext();
  }

  /** Ends the thread. The order in hand gets `result`, and the others go back. */
  end(result: ConversionResult): void {
    void this.stop();
    this.orders.shift()?.finish(result);
    this.events?.onEnd(this.orders.splice(0));
  }

  /** Leaves its pool, to be the spare if it is idle. */
  async release(): Promise<void> {
    if (Thread.spare || !this.isReady || this.orders.length > 0) return this.stop();
    Thread.spare = this;
    this.events = undefined;
    this.deadline = setTimeout(() => void this.stop(), SPARE_MS).unref();
  }

  private async stop(): Promise<void> {
    if (Thread.spare === this) Thread.spare = undefined;
    clearTimeout(this.deadline);
    await this.worker.removeAllListeners('message').terminate();
  }

  private receive(message: ConversionResult | 'ready'): void {
    if (message === 'ready') this.isReady = true;
    else this.orders.shift()!.finish(message);
    this.beginNext();
    this.events?.onFree();
  }

  private beginNext(): void {
    clearTimeout(this.deadline);
    const [order] = this.orders;
    if (!order) return this.worker.unref();
    this.worker.ref();
    if (!this.isReady) return;
    const detail = `Converting took more than ${order.timeoutMs / 1000} s; raise --timeout`;
    this.deadline = setTimeout(() => this.end({ kind: 'failed', reason: 'timeout', detail }), order.timeoutMs);
  }
}
