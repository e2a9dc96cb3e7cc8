import PQueue from 'p-queue';
import { restAskedBy } from '../fetch/follow.js';
import type { PageClock } from './page-clock.js';
import { shapeOf, type Traffic } from './traffic.js';
import type { Pace, PausedRequest } from './types.js';

/** For a 429 that names no time. */
const DEFAULT_REST_MS = 2000;
/** Further requests use up the page's time as they wait, so that every page ends. */
const MAX_AWAITED_REQUESTS = 1000;
/** A request that has waited this long is from an earlier burst. A busy page or machine takes seconds over one. */
const BURST_MS = 4000;
/** A request that comes this soon after an answer was prompted by it, and not by a timer. */
const PROMPT_MS = 50;
const UNPROMPTED_REQUESTS_OF_A_POLL = 5;

/** Keeps one page's requests waiting for their hosts' pace, and stops its clock for those that may bring content. */
export class WaitingRequests {
  /** One request for each host asks at a time, so that tabs take turns and polls can be passed. */
  private readonly lines = new Map<string, PQueue>();
  private readonly awaited = new Set<{ shape: string; since: number }>();
  private readonly unprompted = new Map<string, number>();
  /** The address of each request that was charged and is not yet answered, by the browser's id. */
  private readonly charged = new Map<string | undefined, string>();
  private awaitedSoFar = 0;
  private answeredAt = 0;
  private isClosed = false;

  constructor(
    private readonly pace: Pace | undefined,
    private readonly traffic: Traffic,
    private readonly clock: PageClock,
  ) {}

  /** Resolves when the request may go, or to false if it may not. */
  async takeTurn(paused: PausedRequest): Promise<boolean> {
    const { pace } = this;
    const { url } = paused.request;
    if (!pace) return true;
    const { hostname } = new URL(url);
    const line = this.lines.get(hostname) ?? new PQueue({ concurrency: 1 });
    this.lines.set(hostname, line);
    const turn = async (): Promise<boolean> => !this.isClosed && pace.takeTurn(url, this.traffic.isOwn(url));
    const priority = this.traffic.isPoll(paused.request) ? 0 : 1;
    const hasTurn = await this.waitFor(paused, line.add(turn, { priority }));
    if (hasTurn) this.charged.set(paused.networkId, url);
    return hasTurn && !this.isClosed;
  }

  /** Resolves to false if `leave` rejects. */
  async waitFor({ request, resourceType }: PausedRequest, leave: Promise<boolean>): Promise<boolean> {
    const wait = { shape: shapeOf(request), since: performance.now() };
    if (resourceType !== 'Script' && resourceType !== 'Stylesheet') this.watchForPoll(wait.shape);
    if (!this.traffic.isPoll(request) && this.awaitedSoFar++ < MAX_AWAITED_REQUESTS) this.awaited.add(wait);
    this.setClock();
    const mayGo = await leave.catch(() => false);
    this.awaited.delete(wait);
    this.setClock();
    return mayGo;
  }

  answered(url: string, status: number, headers: Record<string, string>): void {
    this.answeredAt = performance.now();
    const ms = status === 429 || status === 503 ? restAskedBy({ status, headers }, DEFAULT_REST_MS) : undefined;
    if (ms) this.pace?.rest(url, ms);
  }

  /** A request that the cache answered, or that the page dropped while it waited, costs nothing. */
  ended(networkId: string | undefined, { reachedHost }: { reachedHost: boolean }): void {
    const url = this.charged.get(networkId);
    this.charged.delete(networkId);
    if (url && !reachedHost) this.pace?.refund(url);
  }

  close(): void {
    this.isClosed = true;
  }

  /** A timer goes on adding to the line however long that is, and waiting for its requests would never end. */
  private watchForPoll(shape: string): void {
    const now = performance.now();
    const waits = [...this.awaited].filter((wait) => wait.shape === shape);
    if (!waits[0] || now - waits[0].since < BURST_MS) return;
    const count = (this.unprompted.get(shape) ?? 0) + (now - this.answeredAt > PROMPT_MS ? 1 : -1);
    this.unprompted.set(shape, count);
    if (count < UNPROMPTED_REQUESTS_OF_A_POLL) return;
    this.traffic.notePoll(shape);
    for (const wait of waits) this.awaited.delete(wait);
  }

  private setClock(): void {
    this.clock.isStopped = this.awaited.size > 0;
  }
}
