import type { Request } from 'playwright';
import type { PageClock } from './page-clock.js';
import { isPlainRead } from './reads.js';

const CONTENT_TYPES = new Set(['document', 'script', 'stylesheet', 'xhr', 'fetch']);
/** How a request ends that the page or the filter dropped. */
const DROPPED = 'net::ERR_ABORTED';
const IDLE_RUNS_OF_A_POLL = 2;
/** Timestamps and random numbers that keep a poll out of the cache. */
const CACHE_BUSTER = /\d{6,}/g;

interface Sent {
  readonly url: string;
  readonly postData?: string;
}

/** Follows one page's requests, to tell those that may yet bring content from those that only poll. */
export class Traffic {
  /** When a request that was not a poll last ended, by the page's clock. */
  lastAnswerAt = 0;
  /** When the last WebSocket or event stream opened. */
  lastStreamAt = -Infinity;
  /** Whether any request for data has been answered. */
  hasData = false;
  /** Whether the page's own site has answered it with JSON. */
  readsData = false;
  private readonly pending = new Set<Request>();
  private readonly idleRuns = new Map<string, number>();
  private readonly polls = new Set<string>();
  private readonly pollShapes = new Set<string>();
  /** Requests that failed, and were not then repeated with success. */
  private readonly failures = new Map<string, { request: Request; cause: number | string }>();

  constructor(
    private readonly pageUrl: string,
    readonly clock: PageClock,
  ) {}

  started(request: Request): void {
    if (request.resourceType() === 'eventsource') this.streamOpened();
    const isThePage = request.isNavigationRequest() && request.frame().parentFrame() === null;
    if (!CONTENT_TYPES.has(request.resourceType()) || isThePage || this.isPoll(sent(request))) return;
    this.pending.add(request);
  }

  answered(request: Request, status: number, contentType = ''): void {
    if (status >= 400) this.noteFailure(request, status);
    else this.failures.delete(kindOf(sent(request)));
    if (!/^(xhr|fetch)$/.test(request.resourceType())) return;
    this.hasData ||= status < 300;
    this.readsData ||= contentType.includes('json') && this.isOwn(request.url());
  }

  ended(request: Request): void {
    const error = request.failure()?.errorText;
    if (error && error !== DROPPED) this.noteFailure(request, error);
    if (!this.pending.delete(request)) return;
    this.lastAnswerAt = this.clock.now();
    const kind = kindOf(sent(request));
    const runs = (this.idleRuns.get(kind) ?? 0) + 1;
    this.idleRuns.set(kind, runs);
    if (runs > IDLE_RUNS_OF_A_POLL) this.polls.add(kind);
  }

  isPoll(request: Sent): boolean {
    return this.polls.has(kindOf(request)) || this.pollShapes.has(shapeOf(request));
  }

  /** Stops waiting for the requests of this shape, the open ones too. */
  notePoll(shape: string): void {
    this.pollShapes.add(shape);
    for (const request of this.pending) if (shapeOf(sent(request)) === shape) this.pending.delete(request);
  }

  streamOpened(): void {
    this.lastStreamAt = this.clock.now();
  }

  /** After new content or an action, a request that repeats an earlier one is not polling. */
  noteProgress(): void {
    this.idleRuns.clear();
  }

  /** The addresses of the scripts and data that did not come. */
  get failed(): string[] {
    const requests = [...this.failures.values()].map(({ request }) => request);
    return [...new Set(requests.filter((request) => !request.isNavigationRequest()).map(addressOf))];
  }

  /** The last read of the site's own data or frames that broke down. A 401 or 404 is an answer that pages expect. */
  get outage(): string | undefined {
    for (const { request, cause } of [...this.failures.values()].reverse()) {
      const url = request.url();
      const isAnswer = typeof cause === 'number' && cause < 500 && cause !== 429;
      if (isAnswer || request.resourceType() === 'script' || !this.isOwn(url)) continue;
      if (isPlainRead({ method: request.method(), ...sent(request) }))
        return `${addressOf(request)} (${typeof cause === 'number' ? `HTTP ${cause}` : cause})`;
    }
    return undefined;
  }

  isOwn(url: string): boolean {
    return siteOf(url) === siteOf(this.pageUrl);
  }

  get isBusy(): boolean {
    return this.pending.size > 0 || this.clock.isStopped;
  }

  get awaitsFrame(): boolean {
    return [...this.pending].some((request) => request.isNavigationRequest());
  }

  /** Stops waiting for the open requests, and returns their addresses. */
  abandon(): string[] {
    const requests = [...this.pending];
    this.pending.clear();
    for (const request of requests) this.polls.add(kindOf(sent(request)));
    return requests.map(addressOf);
  }

  private noteFailure(request: Request, cause: number | string): void {
    const type = request.resourceType();
    if (CONTENT_TYPES.has(type) && type !== 'stylesheet') this.failures.set(kindOf(sent(request)), { request, cause });
  }
}

/** Without the query, which may hold a token. */
function addressOf(request: Request): string {
  return request.url().replace(/\?.*/s, '');
}

/** Near enough to tell a site's own API from a tracker. */
function siteOf(url: string): string {
  return new URL(url).host.split('.').slice(-2).join('.');
}

function sent(request: Request): Sent {
  return { url: request.url(), postData: request.postData() ?? undefined };
}

function kindOf({ url, postData = '' }: Sent): string {
  return `${url} ${postData}`.replace(CACHE_BUSTER, '');
}

/** The same for requests that differ only in counters and ids. */
export function shapeOf({ url, postData = '' }: Sent): string {
  return `${url} ${postData}`.replace(/\w+/g, (word) => (/\d/.test(word) ? '' : word));
}
