import { randomUUID } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import type { Redis } from 'ioredis';
import { until } from '../../deadline.js';
import { sibling } from './connection.js';
import {
  BUILD,
  INBOX_TTL_SECONDS,
  namesIn,
  type CoordinatorRpc,
  type Message,
  type Reply,
  type Report,
  type Ticket,
} from './protocol.js';

/** A worker's line to the coordinators. */
export class RpcClient {
  private readonly names: ReturnType<typeof namesIn>;
  private readonly channel: string;
  private readonly replies: Redis;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private lastCall = 0;
  private isSubscribed = false;

  /** @param onBreak messages may have been lost. */
  constructor(
    private readonly redis: Redis,
    onBreak: () => void,
  ) {
    this.names = namesIn(redis.options.db ?? 0);
    this.channel = this.names.workerChannel(BUILD, randomUUID());
    this.replies = sibling(redis).on('close', () => {
      this.isSubscribed = false;
      onBreak();
    });
    redis.on('close', onBreak);
    this.replies.on('messageBuffer', (_channel, message: Buffer) => {
      const reply = deserialize(message) as Reply;
      this.waiting.get(reply.call)?.(reply);
    });
  }

  async open(): Promise<void> {
    await this.replies.subscribe(this.channel);
    this.isSubscribed = true;
  }

  /** Says whether anybody was listening. */
  async tell(crawl: string, message: Message): Promise<boolean> {
    return (await this.redis.publish(this.names.crawlChannel(crawl), serialize(message))) > 0;
  }

  async report(crawl: string, report: Report): Promise<void> {
    const inbox = this.names.inbox(crawl);
    await Promise.all([this.redis.rpush(inbox, serialize(report)), this.redis.expire(inbox, INBOX_TTL_SECONDS)]);
  }

  async isLive(crawl: string): Promise<boolean> {
    const [, listeners] = await this.redis.pubsub('NUMSUB', this.names.crawlChannel(crawl));
    return Number(listeners) > 0;
  }

  /** The coordinator's side of one ticket. A ticket that turns out void aborts `visit`. */
  rpcFor({ crawl, id: ticket }: Ticket, visit: AbortController): CoordinatorRpc {
    const remote =
      <Method extends keyof CoordinatorRpc>(method: Method) =>
      async (...args: unknown[]): Promise<Awaited<ReturnType<CoordinatorRpc[Method]>>> => {
        const call = ++this.lastCall;
        // A reply that is published while we are not subscribed is lost.
        if (!this.isSubscribed) await this.open();
        visit.signal.throwIfAborted();
        const replied = new Promise<Reply>((resolve, reject) => {
          this.waiting.set(call, resolve);
          const told = this.tell(crawl, { kind: 'call', worker: this.channel, ticket, call, method, args });
          told.then((isHeard) => isHeard || resolve({ call, isVoid: true }), reject);
        });
        const reply = await until(visit.signal, replied).finally(() => this.waiting.delete(call));
        if (reply.isVoid) visit.abort();
        visit.signal.throwIfAborted();
        return reply.value as Awaited<ReturnType<CoordinatorRpc[Method]>>;
      };
    return {
      claim: remote('claim'),
      hold: remote('hold'),
      enter: remote('enter'),
      rest: remote('rest'),
      sheet: remote('sheet'),
      renderAdviceFor: remote('renderAdviceFor'),
    };
  }

  close(): void {
    this.replies.disconnect();
  }
}
