import { Redis } from 'ioredis';
import { messageOf, SitemillError } from '../errors.js';

const RECONNECT_MS = 500;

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
  try {
    await redis.connect();
  } catch (error) {
    const reason = messageOf(cause ?? error) || 'the connection was refused';
    throw new SitemillError('fatal', `Cannot reach ${redisName(url)}: ${reason}. Start it, or correct --redis.`);
  }
  wasReady = true;
  return redis;
}

/** A second connection, for a use that ties one up. */
export function sibling(redis: Redis): Redis {
  return redis.duplicate({ enableAutoPipelining: false }).on('error', () => {});
}
