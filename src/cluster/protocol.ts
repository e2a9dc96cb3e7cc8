import { buildDigest, CONVERTER_FOLDERS } from '../build-digest.js';
import { version } from '../version.js';
import type { Gate, Outcome, Task } from '../visit/types.js';
import type { VisitorSettings } from '../visit/visitor.js';

/** Workers and crawls work together only when this is the same, so that any machine makes the same page. */
export const BUILD = `${version}+${buildDigest([...CONVERTER_FOLDERS, 'cluster', 'fetch', 'render', 'visit'])}`;
export const QUEUE = { name: `visits-${BUILD}`, prefix: 'sitemill' };
export const HEARTBEAT_MS = 1000;
/** How long a dead coordinator's unread messages stay in Redis. */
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

export type CrawlSettings = Omit<VisitorSettings, 'client'>;

/** What a worker may ask about a ticket. */
export interface Desk extends Gate {
  /** Takes the ticket. The settings hold the credentials, and so travel only in replies, which Redis never stores. */
  claim(): Promise<CrawlSettings>;
}

/** From a worker, through the crawl's inbox. */
export type Report =
  | { kind: 'call'; worker: string; ticket: string; call: number; method: keyof Desk; args: unknown[] }
  | { kind: 'alive'; tickets: string[] }
  | { kind: 'outcome'; ticket: string; outcome: Outcome }
  | { kind: 'error'; ticket: string; message: string };

/** To a worker, on its channel. `isVoid` means that the ticket is no longer wanted from it. */
export interface Reply {
  readonly call: number;
  readonly isVoid?: boolean;
  readonly value?: unknown;
}
