import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { ConvertedCopy } from '../../visit/converted-copy.js';
import type { MarkedPage } from './marks.js';

/** Marks copies of a page, one at a time, in a thread that loads its code while the visit goes on. */
export class Marker {
  private readonly thread = new Worker(createRequire(import.meta.url).resolve('#marks-thread'), { execArgv: [] });

  constructor(private readonly signal: AbortSignal) {}

  /** A page too hard for extraction was converted as plain text, and has no selection to show. */
  async mark(copy: ConvertedCopy | undefined): Promise<MarkedPage | undefined> {
    const step = copy?.conversion?.attempts.at(-1)?.step;
    if (!copy || copy.result.kind === 'failed' || step === 'plain-text') return undefined;
    const { job } = copy;
    this.thread.postMessage(
      step === 'whole-page' ? { ...job, rules: { remove: job.rules.remove, wholePage: true } } : job,
    );
    const [marks] = (await once(this.thread, 'message', { signal: this.signal })) as [MarkedPage];
    return marks;
  }

  async close(): Promise<void> {
    await this.thread.terminate();
  }
}
