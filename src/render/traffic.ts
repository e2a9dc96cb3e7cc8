import type { Request } from 'playwright';

const CONTENT_TYPES = new Set(['document', 'script', 'stylesheet', 'xhr', 'fetch']);
const IDLE_RUNS_OF_A_POLL = 2;
/** Timestamps and random numbers that keep a poll out of the cache. */
const CACHE_BUSTER = /\d{6,}/g;

/** Follows one page's requests, to tell those that may yet bring content from those that only poll. */
export class Traffic {
  /** When a request that was not a poll last ended. */
  lastAnswerAt = 0;
  /** When the last WebSocket or event stream opened. */
  lastStreamAt = -Infinity;
  private readonly pending = new Set<Request>();
  private readonly idleRuns = new Map<string, number>();
  private readonly polls = new Set<string>();

  started(request: Request): void {
    if (request.resourceType() === 'eventsource') this.streamOpened();
    const isThePage = request.isNavigationRequest() && request.frame().parentFrame() === null;
    if (!CONTENT_TYPES.has(request.resourceType()) || isThePage || this.polls.has(kindOf(request))) return;
    this.pending.add(request);
  }

  ended(request: Request): void {
    if (!this.pending.delete(request)) return;
    this.lastAnswerAt = performance.now();
    const kind = kindOf(request);
    const runs = (this.idleRuns.get(kind) ?? 0) + 1;
    this.idleRuns.set(kind, runs);
    if (runs > IDLE_RUNS_OF_A_POLL) this.polls.add(kind);
  }

  streamOpened(): void {
    this.lastStreamAt = performance.now();
  }

  /** After new content or an action, a request that repeats an earlier one is not polling. */
  noteProgress(): void {
    this.idleRuns.clear();
  }

  get isBusy(): boolean {
    return this.pending.size > 0;
  }

  get awaitsFrame(): boolean {
    return [...this.pending].some((request) => request.isNavigationRequest());
  }

  /** Stops waiting for the open requests, and returns their URLs without the query, which may hold a token. */
  abandon(): string[] {
    const requests = [...this.pending];
    this.pending.clear();
    for (const request of requests) this.polls.add(kindOf(request));
    return requests.map((request) => request.url().replace(/\?.*/s, ''));
  }
}

function kindOf(request: Request): string {
  return `${request.url()} ${request.postData() ?? ''}`.replace(CACHE_BUSTER, '');
}
