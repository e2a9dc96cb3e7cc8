import { setTimeout as sleep } from 'node:timers/promises';
import type { Freshness, Problem } from '../../model.js';
import { absoluteUrl } from '../../url.js';
import type { HttpClient, HttpRequest, HttpResponse } from './client.js';

export const MAX_REDIRECTS = 10;
const FIRST_BACKOFF_MS = 500;
const MAX_BACKOFF_MS = 30_000;

/** A URL that sent us on. A meta refresh or a script does so with status 200. */
export interface Hop {
  readonly url: string;
  readonly status: number;
}

/** Leave to make one request now. */
export interface Pass {
  readonly kind: 'pass';
  readonly freshness?: Freshness;
  readonly isTrial?: HttpRequest['isTrial'];
}

export interface Fetched extends HttpResponse {
  readonly freshness?: Freshness;
}

export interface FollowRequest<Stop> extends HttpRequest {
  readonly retries: number;
  readonly maxRedirects?: number;
  /** Hops that came before `url`. */
  readonly hops?: readonly Hop[];
  /** Asked before every request, retries and redirects included. It returns when the host's turn has come. */
  enter(url: string, hops: readonly Hop[]): Promise<Pass | Stop>;
  /** The host asked for a pause. */
  rest(url: string, ms: number): Promise<void>;
}

export interface Followed<Stop> {
  /** Where the redirects ended. */
  readonly url: string;
  readonly hops: readonly Hop[];
  readonly end: Fetched | Problem | Stop;
  /** What is left of the deadline. Waiting for a turn or a retry costs none of it. */
  readonly remainingMs: number;
}

/** Fetches a URL through its redirects, with retries. */
export async function follow<Stop extends { kind: string }>(
  client: HttpClient,
  start: string,
  request: FollowRequest<Stop>,
): Promise<Followed<Stop>> {
  const { maxRedirects = MAX_REDIRECTS, signal } = request;
  const hops = [...(request.hops ?? [])];
  let url = start;
  let remainingMs = request.timeoutMs;
  const ending = (end: Followed<Stop>['end']): Followed<Stop> => ({ url, hops, end, remainingMs });

  for (let failures = 0; hops.length <= maxRedirects;) {
    const entry = await request.enter(url, hops);
    if (entry.kind !== 'pass') return ending(entry as Stop);
    const { freshness, isTrial } = entry as Pass;
    const sentAt = performance.now();
    const headers = { ...request.headers, ...conditionsOf(freshness) };
    const answer = await client.get(url, { ...request, headers, isTrial, timeoutMs: remainingMs });

    if (isTransient(answer)) {
      const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** failures, MAX_BACKOFF_MS);
      const restMs = answer.kind === 'response' ? restAskedBy(answer, backoffMs) : undefined;
      if (restMs !== undefined) await request.rest(url, restMs);
      if (failures++ < request.retries) {
        if (restMs === undefined) await sleep(backoffMs, undefined, { signal });
        continue;
      }
    }
    remainingMs -= performance.now() - sentAt;
    if (answer.kind !== 'response') return ending(answer);
    if (!isRedirect(answer)) return ending({ ...answer, freshness });
    const target = redirectTarget(url, answer.headers.location!);
    if (!target) {
      const detail = 'it redirects to something that is not an http or https URL';
      return ending({ kind: 'skipped', reason: 'out-of-scope', detail, httpStatus: answer.status });
    }
    hops.push({ url, status: answer.status });
    url = target;
  }
  const detail = `more than ${maxRedirects} redirects in a row, or a loop`;
  const end = { kind: 'failed', reason: 'too-many-redirects', detail, httpStatus: hops[0]!.status } as const;
  return { url: hops[0]!.url, hops: [], end, remainingMs };
}

function conditionsOf(freshness: Freshness | undefined): Record<string, string> {
  return {
    ...(freshness?.etag && { 'if-none-match': freshness.etag }),
    ...(freshness?.lastModified && { 'if-modified-since': freshness.lastModified }),
  };
}

function isTransient(answer: HttpResponse | Problem): boolean {
  if (answer.kind !== 'response') return answer.reason === 'network';
  return isOutage(answer.status);
}

/** Whether a status is about the server's state at this moment, and says nothing of the URL. */
export function isOutage(status: number): boolean {
  return status === 408 || status === 429 || status >= 500;
}

/** How long an answer asks us to leave its host alone. A 429 that names no time gets `backoffMs`. */
export function restAskedBy(
  { status, headers }: Pick<HttpResponse, 'status' | 'headers'>,
  backoffMs: number,
): number | undefined {
  const stated = headers['retry-after']?.trim() ?? '';
  // A date is measured on the server's clock, which may differ from ours.
  const now = Date.parse(headers.date ?? '') || Date.now();
  const ms = /^[\d.]+$/.test(stated) ? Number(stated) * 1000 : Date.parse(stated) - now;
  if (ms > 0) return ms;
  return status === 429 ? backoffMs : undefined;
}

function isRedirect({ status, headers }: HttpResponse): boolean {
  return [301, 302, 303, 307, 308].includes(status) && Boolean(headers.location);
}

function redirectTarget(from: string, location: string): string | undefined {
  // Headers arrive as Latin-1, but servers write UTF-8 paths into them.
  const escaped = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  const target = absoluteUrl(escaped, from)?.replace(/^(\w+:\/\/)[^/]*@/, '$1');
  if (!target || !/^https?:/.test(target)) return undefined;
  return location.includes('#') ? target : target + new URL(from).hash;
}
