import { buildDigest, CONVERTER_FOLDERS } from '../../build-digest.js';
import type { SetCookie } from '../../visit/fetch/cookie-jar.js';
import { version } from '../../version.js';
import type { Gate, Outcome, Task } from '../../visit/types.js';
import type { PageOptions } from '../../options/schema.js';
import type { Access } from '../../visit/fetch/access.js';
import type { CookieNews } from './cookies.js';

/** Workers and crawls work together only when this is the same, so that any machine makes the same page. */
export const BUILD = `${version}+${buildDigest([...CONVERTER_FOLDERS, 'crawl/cluster', 'visit'])}`;
export const QUEUE = { name: `visits-${BUILD}`, prefix: 'sitemill' };
export const HEARTBEAT_MS = 1000;
/** How long a dead coordinator's unread reports stay in Redis. */
export const INBOX_TTL_SECONDS = 60;

/** Channels are shared by all of a server's databases, so their names carry the database. */
export function namesIn(database: number): {
  workerChannel: (build: string, worker: string) => string;
  crawlChannel: (crawl: string) => string;
  inbox: (crawl: string) => string;
} {
  return {
    workerChannel: (build, worker) => `sitemill:${database}:worker:${build}:${worker}`,
    crawlChannel: (crawl) => `sitemill:${database}:crawl:${crawl}`,
    inbox: (crawl) => `sitemill:inbox:${crawl}`,
  };
}

/** One try at one visit. It is all that a job holds. */
export interface Ticket {
  readonly crawl: string;
  readonly id: string;
  readonly task: Task;
}

export interface CrawlSettings {
  readonly options: PageOptions;
  readonly access: Access;
  readonly assetFolder: string;
}

/** What a worker may ask about a ticket. */
export interface CoordinatorRpc extends Omit<Gate, 'enter' | 'refund'> {
  /** Takes the ticket. The settings hold the credentials. */
  claim(): Promise<CrawlSettings>;
  /** Says that the work goes on. */
  hold(): Promise<void>;
  /** The gate's answer, with the cookies that the worker lacks at that moment. */
  enter(
    cookieVersion: number,
    ...request: Parameters<Gate['enter']>
  ): Promise<{ entry: Awaited<ReturnType<Gate['enter']>>; news: CookieNews }>;
}

/** From a worker, on the crawl's channel. Redis never stores what is published, so secrets travel only that way. */
export type Message =
  | { kind: 'call'; worker: string; ticket: string; call: number; method: keyof CoordinatorRpc; args: unknown[] }
  | { kind: 'refund'; ticket: string; url: string }
  | { kind: 'cookie'; cookie: SetCookie };

/** From a worker, through the crawl's list, since a page may be larger than Redis lets a subscriber take. */
export type Report =
  { kind: 'outcome'; ticket: string; outcome: Outcome } | { kind: 'error'; ticket: string; message: string };

/** To a worker, on its channel. `isVoid` means that the ticket is no longer wanted from it. */
export interface Reply {
  readonly call: number;
  readonly isVoid?: boolean;
  readonly value?: unknown;
}
