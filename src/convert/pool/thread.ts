import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../errors.js';
import type { ConversionJob, ConversionResult } from '../job.js';

/** Past this heap a thread ends and its page fails, instead of the process. */
const HEAP_MB = 2048;

export interface Assignment {
  readonly job: ConversionJob;
  readonly timeoutMs: number;
}

export interface Order extends Assignment {
  readonly finish: (result: ConversionResult) => void;
}

/** One worker thread, which converts its orders in turn and keeps the process alive only while it has some. */
export class Thread {
  readonly orders: Order[] = [];
  private readonly worker: Worker;
  private isReady = false;
  private deadline?: NodeJS.Timeout;

  constructor(private readonly events: { onFree(): void; onEnd(unstarted: Order[]): void }) {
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
    this.events.onEnd(this.orders.splice(0));
  }

  async stop(): Promise<void> {
    clearTimeout(this.deadline);
    await this.worker.removeAllListeners('message').terminate();
  }

  private receive(message: ConversionResult | 'ready'): void {
    if (message === 'ready') this.isReady = true;
    else this.orders.shift()!.finish(message);
    this.beginNext();
    this.events.onFree();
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
