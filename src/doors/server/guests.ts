import { SitemillError } from '../../errors.js';
import type { SavedCookie } from '../../visit/fetch/cookie-file.js';
import type { ReadingOptions } from '../../options/doors.js';
import { parseTypedUrl } from '../../options/parse.js';
import type { PageOptions } from '../../options/schema.js';
import type { Trust } from '../../visit/network.js';
import { Session } from '../../visit/session.js';
import { startTask, type PageOutcome } from '../../visit/tasks.js';
import type { Outcome } from '../../visit/types.js';
import { Turns } from './turns.js';

/** A URL from someone other than the user: a caller of `serve`, or an agent. Undefined unless it is http or https. */
export function parseGuestUrl(typed: string): URL | undefined {
  try {
    return parseTypedUrl(typed);
  } catch (error) {
    if (error instanceof SitemillError) return undefined;
    throw error;
  }
}

/** The guests' session, and the queue before it. */
export class GuestReader {
  static async open(given: ReadingOptions, maxWaiting: number): Promise<GuestReader> {
    const options = { ...given, header: [], assets: false };
    const session = Session.open(options, 'guest').warmUp();
    const { access, politeness } = await session.network();
    const turns = new Turns(options.concurrency, maxWaiting);
    return new GuestReader(options, { access, pacer: politeness.pacer }, session, turns);
  }

  /** @param crawlTrust what a crawl for a guest must share with these reads. */
  private constructor(
    readonly options: PageOptions,
    readonly crawlTrust: Trust,
    private readonly session: Session,
    private readonly turns: Turns,
  ) {}

  /** Undefined when too many are waiting already. */
  read(url: URL, signal: AbortSignal, cookies?: readonly SavedCookie[]): Promise<(Outcome & PageOutcome) | undefined> {
    return this.turns.run(url.origin, signal, () => this.session.visit(startTask(url), { signal, cookies }));
  }

  close(): Promise<void> {
    return this.session.close();
  }
}
