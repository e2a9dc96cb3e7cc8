import type { Redis } from 'ioredis';
import { until } from '../../deadline.js';
import { SitemillError } from '../../errors.js';
import { ANSWER_MS } from './connection.js';
import { BUILD, namesIn } from './protocol.js';

const NOTICE_AFTER_MS = 2000;
/** Workers that never came are probably a mistake; ones that left are probably being restarted. */
const PATIENCE_MS = { atStart: 60_000, later: 10 * 60_000 };

/** Watches that a crawl has Redis and a worker that fits, says so when not, and in the end gives up. */
export class WorkerWatchdog {
  private lastWellAt = Date.now();
  private wasEverWell = false;
  private said?: string;

  constructor(
    private readonly redis: Redis,
    private readonly name: string,
    private readonly notify: (message: string) => void,
  ) {}

  /** Gives the channels of the workers that are there, or nothing when Redis does not answer. */
  async check(): Promise<string[] | undefined> {
    const channels = await this.workerChannels();
    this.note(this.troubleWith(channels));
    return channels;
  }

  private note(trouble: string | undefined): void {
    if (!trouble) {
      if (this.said) this.notify('A worker is there; going on');
      [this.lastWellAt, this.wasEverWell, this.said] = [Date.now(), true, undefined];
      return;
    }
    const waitedMs = Date.now() - this.lastWellAt;
    const patienceMs = this.wasEverWell ? PATIENCE_MS.later : PATIENCE_MS.atStart;
    if (waitedMs > patienceMs)
      throw new SitemillError('fatal', `${trouble} Then run the same command again; nothing is lost.`);
    if (waitedMs < NOTICE_AFTER_MS || this.said === trouble) return;
    this.notify(`${(this.said = trouble)} Waiting for up to ${patienceMs / 1000} s.`);
  }

  private troubleWith(channels: readonly string[] | undefined): string | undefined {
    if (!channels) return `The connection to ${this.name} is lost. Start it again.`;
    const builds = new Set(channels.map((channel) => channel.split(':').at(-2)));
    if (builds.has(BUILD)) return undefined;
    if (builds.size === 0)
      return `No worker is connected to ${this.name}. Start one with \`sitemill worker --redis URL\`.`;
    return `The workers on ${this.name} run version ${[...builds].join(' and ')}, and this is ${BUILD}. Install the same version on all machines.`;
  }

  private async workerChannels(): Promise<string[] | undefined> {
    if (this.redis.status !== 'ready') return undefined;
    const pattern = namesIn(this.redis.options.db ?? 0).workerChannel('*', '*');
    const deadline = AbortSignal.timeout(ANSWER_MS);
    try {
      return (await until(deadline, this.redis.pubsub('CHANNELS', pattern))) as string[];
    } catch (error) {
      if (deadline.aborted) return undefined;
      throw error;
    }
  }
}
