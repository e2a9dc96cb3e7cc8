import type { Command } from 'commander';
import { workerOptions } from '../../../options/schema.js';
import { addExamples, addFlags, optionsOf } from '../flags.js';
import { interruptSignal } from '../exit.js';
import { say } from '../terminal.js';

export function define(command: Command): void {
  addFlags(command, workerOptions).action(async () => {
    const options = await optionsOf(command, workerOptions);
    const signal = interruptSignal();
    const { runWorker } = await import('../../../crawl/cluster/worker.js');
    await runWorker(options, signal, say);
  });
  addExamples(
    command,
    'sitemill worker --redis redis://queue.internal:6379',
    'sitemill crawl example.com --redis redis://queue.internal:6379 --concurrency 32',
  );
}
