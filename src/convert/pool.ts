import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import { messageOf } from '../errors.js';
import type { ConversionJob, ConversionResult } from './job.js';
import type { Assignment } from './worker.js';

export type { ConversionJob, ConversionResult } from './job.js';

/** Past this heap a thread ends and its page fails, instead of the process. */
const THREAD_HEAP_MB = 2048;

/** Converts in worker threads, which start at once and never keep the process alive. */
export class ConversionPool {
  readonly #threads: Piscina<Assignment, ConversionResult>;
  readonly #onStart = new Map<number, () => void>();
  #lastId = 0;

  constructor(threads: number = availableParallelism()) {
    this.#threads = new Piscina({
      filename: createRequire(import.meta.url).resolve('#conversion-worker'),
      minThreads: threads,
      maxThreads: threads,
      resourceLimits: { maxOldGenerationSizeMb: THREAD_HEAP_MB },
      // The host program's flags, such as --input-type or a loader, are not meant for these threads.
      execArgv: [],
      recordTiming: false,
    });
    this.#threads.on('message', (id: number) => this.#onStart.get(id)?.());
    // A thread that dies while idle is replaced, and has no job to report to.
    this.#threads.on('error', () => undefined);
  }

  /** The time counts from when a thread takes the job, and running out of it ends that thread. Rejects only on abort. */
  async convert(job: ConversionJob, limits: { timeoutMs: number; signal?: AbortSignal }): Promise<ConversionResult> {
    const { timeoutMs, signal } = limits;
    signal?.throwIfAborted();
    const id = ++this.#lastId;
    const ending = new AbortController();
    const end = (): void => ending.abort();
    let deadline: NodeJS.Timeout | undefined;
    this.#onStart.set(id, () => (deadline = setTimeout(end, timeoutMs)));
    signal?.addEventListener('abort', end);
    try {
      return await this.#threads.run({ id, job, timeoutMs }, { signal: ending.signal });
    } catch (error) {
      signal?.throwIfAborted();
      if (ending.signal.aborted)
        return {
          kind: 'failed',
          reason: 'timeout',
          detail: `Converting took more than ${timeoutMs / 1000} s; raise --timeout`,
        };
      if ((error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY')
        return { kind: 'failed', reason: 'too-large', detail: `Converting took more than ${THREAD_HEAP_MB} MB` };
      return { kind: 'failed', reason: 'conversion-failed', detail: messageOf(error) };
    } finally {
      clearTimeout(deadline);
      this.#onStart.delete(id);
      signal?.removeEventListener('abort', end);
    }
  }

  close(): Promise<void> {
    return this.#threads.destroy();
  }
}
