import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import type { Problem } from '../../model.js';

/** A host that asks for a longer rest is left alone, and its pages fail instead of waiting. */
const MAX_REST_MS = 5 * 60_000;
const MAX_IDLE_HOSTS = 1000;

interface HostPace {
  readonly waiting: PQueue;
  lastTurnAt: number;
  restUntil: number;
}

/** Spaces the requests to each host evenly. */
export class Pacer {
  private readonly hosts = new Map<string, HostPace>();

  constructor(private readonly requestsPerSecond: number) {}

  /** Returns when a request to `url` may go. */
  async takeTurn(url: string, crawlDelayMs = 0, signal?: AbortSignal): Promise<Problem | undefined> {
    const host = this.paceOf(url);
    const gapMs = Math.max(crawlDelayMs, this.requestsPerSecond > 0 ? 1000 / this.requestsPerSecond : 0);
    const wait = async (): Promise<Problem | undefined> => {
      // A rest can begin while we sleep, so look again after each one.
      for (;;) {
        const now = performance.now();
        if (host.restUntil - now > MAX_REST_MS) return restRefusal(host.restUntil - now);
        const waitMs = Math.max(host.lastTurnAt + gapMs, host.restUntil) - now;
        if (waitMs <= 0) break;
        await sleep(Math.min(Math.ceil(waitMs), MAX_REST_MS), undefined, { signal });
      }
      host.lastTurnAt = performance.now();
      return undefined;
    };
    return host.waiting.add(wait, { signal });
  }

  rest(url: string, ms: number): void {
    const host = this.paceOf(url);
    host.restUntil = Math.max(host.restUntil, performance.now() + ms);
  }

  private paceOf(url: string): HostPace {
    const { hostname } = new URL(url);
    let host = this.hosts.get(hostname);
    if (!host) {
      if (this.hosts.size >= MAX_IDLE_HOSTS) this.forgetIdleHosts();
      host = { waiting: new PQueue({ concurrency: 1 }), lastTurnAt: -Infinity, restUntil: -Infinity };
      this.hosts.set(hostname, host);
    }
    return host;
  }

  private forgetIdleHosts(): void {
    const longAgo = performance.now() - MAX_REST_MS;
    for (const [name, { waiting, lastTurnAt, restUntil }] of this.hosts) {
      if (waiting.pending === 0 && Math.max(lastTurnAt, restUntil) < longAgo) this.hosts.delete(name);
    }
  }
}

function restRefusal(ms: number): Problem {
  const detail = `the host asked with Retry-After for a rest of ${Math.ceil(ms / 60_000)} minutes; try again after it`;
  return { kind: 'failed', reason: 'rate-limited', detail };
}
