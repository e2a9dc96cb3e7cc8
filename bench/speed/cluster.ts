import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { printTable } from '../quality/table.js';
import { siteUrl } from '../sites/catalogue.js';
import { withGeneratedSite } from './generated-site.js';
import { crawlArguments, inScratch, measure, pagesIn, SITEMILL } from './measure.js';

/** The benchmark has a network of its own, in which this port is free. */
const REDIS_PORT = '6390';
const REDIS = `redis://127.0.0.1:${REDIS_PORT}`;
const CEILING_PAGES = 10_000;

async function withWorkers<T>(count: number, work: (workers: ChildProcess[]) => Promise<T>): Promise<T> {
  const redis = spawn('redis-server', ['--port', REDIS_PORT, '--bind', '127.0.0.1', '--save', '']);
  for await (const text of redis.stdout.iterator({ destroyOnReturn: false }))
    if (/Ready to accept/.test(String(text))) break;
  const workers = Array.from({ length: count }, () => spawn(process.execPath, [SITEMILL, 'worker', '--redis', REDIS]));
  try {
    await Promise.all(workers.map(({ stderr }) => once(stderr, 'data')));
    return await work(workers);
  } finally {
    for (const started of [...workers, redis]) started.kill('SIGKILL');
    await once(redis, 'exit');
  }
}

function timelessContentOf(out: string): string {
  const files = ['manifest.jsonl', 'llms.txt', ...readdirSync(join(out, 'pages')).map((name) => `pages/${name}`)];
  return files.map((file) => readFileSync(join(out, file), 'utf8').replace(/"\d{4}-\d\d-\d\dT[\d:.]+Z"/g, '')).join();
}

export async function cluster(): Promise<void> {
  const url = siteUrl('postgres');
  const alone = await inScratch(async (out) => (await measure(crawlArguments(url, out)), timelessContentOf(out)));
  const shared = await withWorkers(2, ([doomed]) =>
    inScratch(async (out) => {
      const watch = setInterval(
        () => readdirSync(out).includes('pages') && pagesIn(out) > 500 && doomed!.kill('SIGKILL'),
        100,
      );
      await measure(crawlArguments(url, out, '--redis', REDIS, '--concurrency', '16')).finally(() =>
        clearInterval(watch),
      );
      return { content: timelessContentOf(out), wasKilled: doomed!.killed };
    }),
  );
  const isSame = shared.wasKilled && shared.content === alone;
  if (!isSame) process.exitCode = 1;

  // The coordinator's work is one thread's, so its CPU time for a page sets its ceiling.
  const { cpuSeconds, seconds } = await withWorkers(1, () =>
    withGeneratedSite(CEILING_PAGES, (site) =>
      inScratch((out) => measure(crawlArguments(site, out, '--redis', REDIS, '--max-pages', '0'))),
    ),
  );
  printTable(
    ['With Redis', 'Result'],
    [
      ['Two workers, one killed midway, give the export of one machine', isSame ? 'yes' : 'NO'],
      ['Pages a second, with the worker, Redis and the site on the same cores', (CEILING_PAGES / seconds).toFixed(0)],
      ["The coordinator's ceiling: pages for each second of its CPU", (CEILING_PAGES / cpuSeconds).toFixed(0)],
    ],
  );
}
