import { Redis } from 'ioredis';
import { until } from '../../deadline.js';
import { messageOf, SitemillError } from '../../errors.js';
import { namesIn } from './protocol.js';

const RECONNECT_MS = 500;
/** A frozen server, or a broken route to it, closes no connection. */
export const ANSWER_MS = 10_000;

/** The server's address, without its password. */
export function redisName(url: string): string {
  return `Redis at ${new URL(url).host}`;
}

/** Fails at once when the server is not there, and afterwards reconnects for as long as it takes. */
export async function connectRedis(url: string): Promise<Redis> {
  let wasReady = false;
  let cause: unknown;
  const redis = new Redis(url, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    enableAutoPipelining: true,
    disconnectTimeout: 0,
    retryStrategy: () => (wasReady ? RECONNECT_MS : null),
  });
  redis.on('error', (error) => (cause = error));
  const deadline = AbortSignal.timeout(ANSWER_MS);
  try {
    await until(deadline, redis.connect());
    // Left alone, ioredis goes on in database 0 when the one in the URL does not exist.
    if (redis.options.db !== 0) await until(deadline, redis.select(redis.options.db!));
    await until(deadline, tryRights(redis));
  } catch (error) {
    redis.disconnect();
    const reason = deadline.aborted ? 'it does not answer' : messageOf(cause ?? error) || 'the connection was refused';
    throw new SitemillError('fatal', explain(redisName(url), reason));
  }
  wasReady = true;
  return redis;
}

/** A right that is missed only later would leave a crawl or a worker waiting for messages that cannot come. */
async function tryRights(redis: Redis): Promise<void> {
  const names = namesIn(redis.options.db ?? 0);
  const listener = sibling(redis);
  try {
    await listener.subscribe(names.crawlChannel('rights'));
    await redis.publish(names.workerChannel('rights', 'rights'), '');
    await redis.pubsub('NUMSUB', names.crawlChannel('rights'));
    await redis.del(names.inbox('rights'));
    await redis.eval('return 1', 0);
  } finally {
    listener.disconnect();
  }
}

function explain(name: string, reason: string): string {
  if (reason.startsWith('NOPERM'))
    return `${name} denies this user a right: ${reason}. sitemill needs the channels and keys under "sitemill:". Grant them with: ACL SETUSER NAME &sitemill:* ~sitemill:* +@all -@admin`;
  if (/^(NOAUTH|WRONGPASS)/.test(reason))
    return `${name} needs the right password. Give it as --redis redis://:PASSWORD@HOST:PORT.`;
  if (reason.startsWith('ERR')) return `${name} refuses the connection: ${reason}. Correct --redis.`;
  return `Cannot reach ${name}: ${reason}. Start it, or correct --redis.`;
}

/** A second connection, for a use that ties one up. */
export function sibling(redis: Redis): Redis {
  return redis.duplicate({ enableAutoPipelining: false }).on('error', () => {});
}
