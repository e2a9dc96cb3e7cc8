import { setMaxListeners } from 'node:events';
import { messageOf } from '../../errors.js';
import type { WorkerOptions } from '../../options/schema.js';
import type { SetCookie } from '../../visit/fetch/cookie-jar.js';
import type { Gate } from '../../visit/types.js';
import { Session } from '../../visit/session.js';
import { CookieMirror } from './cookies.js';
import type { RpcClient } from './rpc-client.js';
import type { CrawlSettings, CoordinatorRpc, Ticket } from './protocol.js';

interface ServedCrawl {
  readonly session: Session;
  readonly cookies: Promise<CookieMirror>;
}

/** The visits in hand, and for each crawl its own cookies, threads and browser, kept for as long as that crawl lives. */
export class WorkerSession {
  private readonly visits = new Map<AbortController, { crawl: string; coordinator: CoordinatorRpc }>();
  private readonly crawls = new Map<string, ServedCrawl>();
  private isOver = false;

  constructor(
    private readonly rpc: RpcClient,
    private readonly options: WorkerOptions,
    private readonly notify: (message: string) => void,
  ) {}

  async work(ticket: Ticket): Promise<void> {
    const { crawl, id, task } = ticket;
    const visit = new AbortController();
    setMaxListeners(0, visit.signal);
    const coordinator = this.rpc.rpcFor(ticket, visit);
    this.visits.set(visit, { crawl, coordinator });
    try {
      if (this.isOver) return;
      const settings = await coordinator.claim();
      const { session, cookies } = this.crawls.get(crawl) ?? this.serve(ticket, settings);
      // A site may have learned since the first visit where its start URL leads.
      session.useOptions({ ...settings.options, browser: this.options.browser });
      const refund = (url: string): void => {
        this.rpc.tell(crawl, { kind: 'refund', ticket: id, url }).catch(() => {});
      };
      const gate = { ...gateAt(coordinator, await cookies), refund };
      const outcome = await session.visit(task, { gate, signal: visit.signal, assetFolder: settings.assetFolder });
      if (!visit.signal.aborted) await this.rpc.report(crawl, { kind: 'outcome', ticket: id, outcome });
    } catch (error) {
      // Visits share downloads, so the end of one can end another. The coordinator gives that one out again.
      if (visit.signal.aborted || (error instanceof Error && error.name === 'AbortError')) return;
      await this.rpc.report(crawl, { kind: 'error', ticket: id, message: messageOf(error) });
    } finally {
      this.visits.delete(visit);
    }
  }

  /** Renews each ticket, which ends the visits that nobody waits for, and lets go of the crawls that have ended. */
  async beat(): Promise<void> {
    for (const { coordinator } of this.visits.values()) coordinator.hold().catch(() => {});
    for (const crawl of [...this.crawls.keys()]) if (!(await this.rpc.isLive(crawl))) await this.release(crawl);
  }

  abandonAll(): void {
    for (const visit of this.visits.keys()) visit.abort();
  }

  async end(): Promise<void> {
    this.isOver = true;
    this.abandonAll();
    await Promise.all([...this.crawls.keys()].map((crawl) => this.release(crawl)));
  }

  private serve({ crawl, task }: Ticket, { options, access }: CrawlSettings): ServedCrawl {
    const { browser, concurrency } = this.options;
    const session = Session.open({ ...options, browser, concurrency }, { access }).warmUp();
    const tell = (cookie: SetCookie): void => void this.rpc.tell(crawl, { kind: 'cookie', cookie }).catch(() => {});
    const served = { session, cookies: session.network().then(({ client }) => new CookieMirror(client.cookies, tell)) };
    this.crawls.set(crawl, served);
    this.notify(`Working for a crawl of ${new URL(task.url).origin}`);
    return served;
  }

  private async release(crawl: string): Promise<void> {
    const served = this.crawls.get(crawl);
    this.crawls.delete(crawl);
    for (const [visit, held] of this.visits) if (held.crawl === crawl) visit.abort();
    await served?.session.close();
  }
}

function gateAt(coordinator: CoordinatorRpc, cookies: CookieMirror): Omit<Gate, 'refund'> {
  return {
    ...coordinator,
    async enter(...request) {
      const { entry, news } = await coordinator.enter(cookies.version, ...request);
      cookies.catchUp(news);
      return entry;
    },
  };
}
