import { Worker } from 'node:worker_threads';
import { availableParallelism } from 'node:os';
import { printTable } from '../quality/table.js';
import { siteUrl } from '../sites/catalogue.js';
import { crawlArguments, inScratch, measure, type Measurement } from './measure.js';

function crawlSite(name: string, ...flags: string[]): Promise<Measurement> {
  return inScratch((out) => measure(crawlArguments(siteUrl(name), out, ...flags)));
}

async function withBusyCores<T>(work: () => Promise<T>): Promise<T> {
  const spinners = Array.from({ length: availableParallelism() }, () => new Worker('for (;;);', { eval: true }));
  try {
    return await work();
  } finally {
    await Promise.all(spinners.map((spinner) => spinner.terminate()));
  }
}

/** What the browser adds to a manual that hardly needs it, and what a page that is all script takes. */
export async function scripts(): Promise<void> {
  const runs: Record<string, Measurement> = {
    'python --render never': await crawlSite('python', '--render', 'never'),
    python: await crawlSite('python'),
    'swagger-ui': await crawlSite('swagger-ui'),
    'swagger-ui, every core busy': await withBusyCores(() => crawlSite('swagger-ui')),
  };
  printTable(
    ['Site', 'Seconds', 'Exit code'],
    Object.entries(runs).map(([name, { seconds, code }]) => [name, seconds.toFixed(1), String(code)]),
  );
}
