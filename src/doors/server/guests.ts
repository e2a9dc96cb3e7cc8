import type { GuestTerms } from '../../crawl/run.js';
import { SitemillError } from '../../errors.js';
import { accessFor, type Access } from '../../visit/fetch/access.js';
import type { SavedCookie } from '../../visit/fetch/cookie-file.js';
import type { ReadingOptions } from '../../options/doors.js';
import { parseTypedUrl } from '../../options/parse.js';
import type { PageOptions } from '../../options/schema.js';
import { PageReader, type PageOutcome } from '../../visit/page-reader.js';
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

/** Reads pages for guests: a few at a time, each with its own cookies, and never from a private address unasked. */
export class GuestReader {
  private readonly pages: PageReader;
  private readonly turns: Turns;

  static async open(given: ReadingOptions, maxWaiting: number): Promise<GuestReader> {
    const options = { ...given, header: [], assets: false };
    const access = await accessFor([], options);
    return new GuestReader(options, { ...access, privateHosts: options.allowPrivate ? 'all' : [] }, maxWaiting);
  }

  private constructor(
    readonly options: PageOptions,
    private readonly access: Access,
    maxWaiting: number,
  ) {
    this.pages = new PageReader(options, access, { isolated: true });
    this.turns = new Turns(options.concurrency, maxWaiting);
  }

  /** What a crawl for a guest must share with these reads. */
  get terms(): GuestTerms {
    return { access: this.access, pacer: this.pages.politeness.pacer };
  }

  /** Undefined when too many are waiting already. */
  read(url: URL, signal: AbortSignal, cookies?: readonly SavedCookie[]): Promise<PageOutcome | undefined> {
    return this.turns.run(url.origin, signal, () => this.pages.read(url, signal, cookies));
  }

  close(): Promise<void> {
    return this.pages.close();
  }
}
