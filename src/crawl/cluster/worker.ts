import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'bullmq';
import type { WorkerOptions } from '../../options/schema.js';
import { findBrowser } from '../../visit/render/find-browser.js';
import { connectRedis, redisName } from './connection.js';
import { RpcClient } from './rpc-client.js';
import { BUILD, HEARTBEAT_MS, QUEUE, type Ticket } from './protocol.js';
import { WorkerSession } from './worker-session.js';

// The coordinator gives lost visits out again by itself; these only clear a dead worker's jobs out of Redis soon.
const JOB_UPKEEP = { lockDuration: 10_000, stalledInterval: 5000, maxStalledCount: 3 };
const SHUTDOWN_MS = 3000;

/** Serves every crawl on one Redis until `signal` aborts. */
export async function runWorker(
  options: WorkerOptions,
  signal: AbortSignal,
  notify: (message: string) => void,
): Promise<void> {
  // Loading it later would hold up requests whose turn has come, and they would then leave together.
  if (await findBrowser(options.browser)) await import('playwright');
  else notify('warning: No browser is installed, so pages that need one will fail here. See `sitemill doctor`.');
  const redis = await connectRedis(options.redis);
  const rpc = new RpcClient(redis, () => session.abandonAll());
  const session = new WorkerSession(rpc, options, notify);
  await rpc.open();
  const jobs = new Worker<Ticket>(QUEUE.name, ({ data }) => session.work(data), {
    ...JOB_UPKEEP,
    connection: redis,
    prefix: QUEUE.prefix,
    concurrency: options.concurrency,
  });
  jobs.on('error', () => {});
  const name = redisName(options.redis);
  notify(`Worker ${BUILD} is ready, on ${name}`);
  let isConnected = true;
  redis.on('ready', () => {
    isConnected = true;
    notify(`${name} is back`);
  });
  redis.on('close', () => {
    if (isConnected && !signal.aborted) notify(`The connection to ${name} is lost; trying again`);
    isConnected = false;
  });

  const heartbeat = setInterval(() => isConnected && void session.beat().catch(() => {}), HEARTBEAT_MS);
  if (!signal.aborted) await once(signal, 'abort');
  clearInterval(heartbeat);
  const closed = jobs.close(!isConnected);
  await session.end();
  await Promise.race([closed, sleep(SHUTDOWN_MS, undefined, { ref: false })]);
  rpc.close();
  redis.disconnect();
}
