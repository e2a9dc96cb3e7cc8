import type { TimerOptions } from 'node:timers';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import type { Problem } from '../../model.js';

/** A host that asks for a longer rest is left alone, and its pages fail instead of waiting. */
const MAX_REST_MS = 5 * 60_000;
const MAX_IDLE_HOSTS = 1000;
/** How many requests the pages in the browser may be ahead of a host's pace. */
const MAX_DEBT = 20;
/** A rest or a refund can come during any wait. */
const LOOK_AGAIN_MS = 25;

interface HostPace {
  /** Our own requests, and those that pages make in the browser. */
  readonly waiting: PQueue;
  readonly bursting: PQueue;
  gapMs: number;
  lastTurnAt: number;
  /** When the requests so far will have been paid for. */
  paidAt: number;
  /** When those before the first of `waiting` will. Later ones do not delay it, or a poll could do so for ever. */
  dueAt: number;
  restUntil: number;
}

/** Keeps the requests to each host at a mean rate. Ours are evenly spaced, and make up for the bursts of pages. */
export class Pacer {
  private readonly hosts = new Map<string, HostPace>();

  /** @param rate requests a second, for all URLs or for each. */
  constructor(private readonly rate: number | ((url: string) => number)) {}

  /** Returns when a request of ours to `url` may go. */
  async takeTurn(url: string, crawlDelayMs = 0, signal?: AbortSignal): Promise<Problem | undefined> {
    const host = this.paceOf(url);
    const gapMs = Math.max(crawlDelayMs, this.gapAt(url));
    const isUnpaced = gapMs + host.gapMs === 0 && Math.max(host.restUntil, host.paidAt) <= performance.now();
    if (isUnpaced && host.waiting.pending === 0) return void (host.lastTurnAt = performance.now());
    const wait = async (): Promise<Problem | undefined> => {
      const readyAt = (): number => Math.max(host.dueAt, host.lastTurnAt + host.gapMs);
      if (host.restUntil - performance.now() > MAX_REST_MS) return restRefusal(host);
      host.gapMs = gapMs;
      host.dueAt = host.paidAt;
      this.charge(host);
      const refusal = await waitUntil(readyAt, host, MAX_REST_MS, { signal });
      if (refusal) return refusal;
      host.lastTurnAt = performance.now();
      host.paidAt = Math.max(host.paidAt, host.lastTurnAt + host.gapMs);
      return undefined;
    };
    return host.waiting.add(wait, { signal });
  }

  /** Returns when a page's request to `url` may go, which is at once unless the host rests or is owed too much. */
  async takeTurnInBurst(url: string, maxRestMs = MAX_REST_MS, signal?: AbortSignal): Promise<Problem | undefined> {
    const host = this.paceOf(url);
    // A host that has just asked for a rest gets no burst at its end: the allowance grows back from nothing.
    const readyAt = (): number => Math.max(host.paidAt - MAX_DEBT * host.gapMs, (host.paidAt + host.restUntil) / 2);
    return host.bursting.add(async () => {
      // The page may be gone by then, so this wait must not keep the process alive.
      const refusal = await waitUntil(readyAt, host, maxRestMs, { signal, ref: false });
      if (!refusal) this.charge(host);
      return refusal;
    });
  }

  /** Gives back a turn in a burst that was not used. */
  refund(url: string): void {
    const host = this.paceOf(url);
    host.paidAt -= host.gapMs;
    host.dueAt = Math.min(host.dueAt, host.paidAt - host.gapMs);
  }

  rest(url: string, ms: number): void {
    const host = this.paceOf(url);
    host.restUntil = Math.max(host.restUntil, performance.now() + ms);
  }

  private gapAt(url: string): number {
    const rate = typeof this.rate === 'number' ? this.rate : this.rate(url);
    return rate > 0 ? 1000 / rate : 0;
  }

  private charge(host: HostPace): void {
    host.paidAt = Math.max(host.paidAt, performance.now()) + host.gapMs;
  }

  private paceOf(url: string): HostPace {
    const { hostname } = new URL(url);
    let host = this.hosts.get(hostname);
    if (!host) {
      if (this.hosts.size >= MAX_IDLE_HOSTS) this.forgetIdleHosts();
      const [waiting, bursting] = [new PQueue({ concurrency: 1 }), new PQueue({ concurrency: 1 })];
      const never = -Infinity;
      host = {
        waiting,
        bursting,
        gapMs: this.gapAt(url),
        lastTurnAt: never,
        paidAt: never,
        dueAt: never,
        restUntil: never,
      };
      this.hosts.set(hostname, host);
    }
    return host;
  }

  private forgetIdleHosts(): void {
    const longAgo = performance.now() - MAX_REST_MS;
    for (const [name, { waiting, paidAt, restUntil }] of this.hosts) {
      if (waiting.pending === 0 && Math.max(paidAt, restUntil) < longAgo) this.hosts.delete(name);
    }
  }
}

async function waitUntil(
  readyAt: () => number,
  host: HostPace,
  maxRestMs: number,
  timer: TimerOptions,
): Promise<Problem | undefined> {
  for (;;) {
    const now = performance.now();
    if (host.restUntil - now > maxRestMs) return restRefusal(host);
    const waitMs = Math.max(readyAt(), host.restUntil) - now;
    if (waitMs <= 0) return undefined;
    await sleep(Math.min(Math.ceil(waitMs), LOOK_AGAIN_MS), undefined, timer);
  }
}

function restRefusal({ restUntil }: HostPace): Problem {
  const ms = restUntil - performance.now();
  const detail = `the host asked with Retry-After for a rest of ${Math.ceil(ms / 60_000)} minutes; try again after it`;
  return { kind: 'failed', reason: 'rate-limited', detail };
}
