import { setMaxListeners } from 'node:events';
import { messageOf } from '../errors.js';
import { HttpClient } from '../fetch/client.js';
import type { WorkerOptions } from '../options/schema.js';
import { LocalVisitor } from '../visit/visitor.js';
import type { Line } from './line.js';
import type { CrawlSettings, Ticket } from './protocol.js';

interface Engagement {
  readonly client: HttpClient;
  readonly visitor: LocalVisitor;
}

/** The visits in hand, and for each crawl its own cookies, threads and browser, kept for as long as that crawl lives. */
export class Shift {
  private readonly visits = new Map<Ticket, AbortController>();
  private readonly crawls = new Map<string, Engagement>();
  private isOver = false;

  constructor(
    private readonly line: Line,
    private readonly options: WorkerOptions,
    private readonly notify: (message: string) => void,
  ) {}

  async work(ticket: Ticket): Promise<void> {
    const { crawl, id, task } = ticket;
    const visit = new AbortController();
    setMaxListeners(0, visit.signal);
    this.visits.set(ticket, visit);
    try {
      if (this.isOver || !(this.crawls.has(crawl) || (await this.line.isLive(crawl)))) return;
      const desk = this.line.deskFor(ticket, visit);
      const { visitor } = this.engage(ticket, await desk.claim());
      const outcome = await visitor.visit(task, desk, visit.signal);
      if (!visit.signal.aborted) await this.line.report(crawl, { kind: 'outcome', ticket: id, outcome });
    } catch (error) {
      if (!visit.signal.aborted)
        await this.line.report(crawl, { kind: 'error', ticket: id, message: messageOf(error) });
    } finally {
      this.visits.delete(ticket);
    }
  }

  /** Tells each live crawl which of its tickets we hold, and lets go of the crawls that have ended. */
  async beat(): Promise<void> {
    for (const crawl of new Set([...this.crawls.keys(), ...[...this.visits.keys()].map((ticket) => ticket.crawl)])) {
      const isLive = await this.line.isLive(crawl);
      const held = [...this.visits].filter(([ticket]) => ticket.crawl === crawl);
      if (!isLive) {
        for (const [, visit] of held) visit.abort();
        await this.release(crawl);
      } else if (held.length > 0) {
        await this.line.report(crawl, { kind: 'alive', tickets: held.map(([{ id }]) => id) });
      }
    }
  }

  abandonAll(): void {
    for (const visit of this.visits.values()) visit.abort();
  }

  async end(): Promise<void> {
    this.isOver = true;
    this.abandonAll();
    await Promise.all([...this.crawls.keys()].map((crawl) => this.release(crawl)));
  }

  private engage({ crawl, task }: Ticket, settings: CrawlSettings): Engagement {
    let engagement = this.crawls.get(crawl);
    if (!engagement) {
      const { browser, concurrency } = this.options;
      const client = new HttpClient(settings.access);
      const visitor = new LocalVisitor({ ...settings, options: { ...settings.options, browser, concurrency }, client });
      this.crawls.set(crawl, (engagement = { client, visitor }));
      this.notify(`Working for a crawl of ${new URL(task.url).origin}`);
    }
    return engagement;
  }

  private async release(crawl: string): Promise<void> {
    const engagement = this.crawls.get(crawl);
    this.crawls.delete(crawl);
    await engagement?.visitor.close();
    await engagement?.client.close();
  }
}
