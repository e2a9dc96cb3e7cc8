import { deserialize } from 'node:v8';
import type { Redis } from 'ioredis';
import { sibling } from './connection.js';
import { namesIn, type Message, type Report } from './protocol.js';

const BATCH = 100;

interface Listener {
  onArrival(arrival: Message | Report): void;
  /** The connection is back after a break, in which anything may have been lost. */
  onGap(): void;
  onError(error: unknown): void;
}

/** All that workers send to one crawl: the messages on its channel and the reports in its list. */
export class Inbox {
  private readonly channel: string;
  private readonly list: string;
  private readonly messages: Redis;
  private readonly reports: Redis;

  constructor(
    private readonly redis: Redis,
    crawl: string,
    private readonly listener: Listener,
  ) {
    const names = namesIn(redis.options.db ?? 0);
    this.channel = names.crawlChannel(crawl);
    this.list = names.inbox(crawl);
    this.messages = sibling(redis);
    this.reports = sibling(redis);
    this.messages.on('messageBuffer', (_channel, bytes: Buffer) => listener.onArrival(deserialize(bytes) as Message));
    const resume = (): void => {
      this.open().then(
        () => listener.onGap(),
        (error: unknown) => listener.onError(error),
      );
    };
    for (const connection of [redis, this.messages, this.reports]) {
      let wasLost = false;
      connection.on('close', () => (wasLost = true)).on('ready', () => wasLost && resume());
    }
    this.readReports().catch((error: unknown) => listener.onError(error));
  }

  /** Workers tell a live crawl from a dead one by this subscription. */
  async open(): Promise<void> {
    await this.messages.subscribe(this.channel);
  }

  async close(): Promise<void> {
    this.messages.disconnect();
    this.reports.disconnect();
    await this.redis.del(this.list);
  }

  private async readReports(): Promise<void> {
    for (;;) {
      const [, first] = (await this.reports.blpopBuffer(this.list, 0))!;
      this.listener.onArrival(deserialize(first) as Report);
      for (const next of (await this.reports.lpopBuffer(this.list, BATCH)) ?? [])
        this.listener.onArrival(deserialize(next) as Report);
    }
  }
}
