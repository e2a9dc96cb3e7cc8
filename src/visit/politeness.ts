import type { SheetAnswer } from '../sheet.js';
import { succeedsWithin, until } from '../deadline.js';
import { Robots, ROBOTS_LIMITS, type Download } from './fetch/robots.js';
import type { HttpClient } from './fetch/client.js';
import { follow, type FollowRequest, type Pass } from './fetch/follow.js';
import { Pacer } from './fetch/pacer.js';
import type { Problem } from '../model.js';
import { downloadSheet } from './styles/download.js';
import { SheetReads } from './styles/recent.js';
import type { PageOptions } from '../options/schema.js';
import { optionsAt } from '../options/sites.js';
import type { Gate, Purpose } from './types.js';

const PASS: Pass = { kind: 'pass' };
/** Trackers often ask for long rests, which every page of a site would have to sit out. */
const MAX_THIRD_PARTY_REST_MS = 5000;
const SHEET_HOST_MS = 8000;

/** What every request of ours owes a host: its robots.txt and its pace. */
export class Politeness {
  readonly robots: Robots;
  readonly #sheets = new SheetReads();

  /** @param signal ends the work that all callers share. */
  constructor(
    private readonly client: HttpClient,
    private readonly options: Pick<PageOptions, 'rate' | 'retries' | 'timeout' | 'ignoreRobots' | 'sites'>,
    private readonly signal?: AbortSignal,
    readonly pacer = new Pacer((url) => optionsAt(url, options).rate),
  ) {
    const enter = async (url: string): Promise<Pass | Problem> => (await this.pacer.takeTurn(url, 0, signal)) ?? PASS;
    this.robots = new Robots(this.downloader({ enter, ...ROBOTS_LIMITS }));
  }

  /** Returns when `url` may be requested, or says why it may not. */
  async enter(url: string, signal = this.signal): Promise<Pass | Problem> {
    const terms = await this.termsFor(url);
    return 'kind' in terms ? terms : ((await this.pacer.takeTurn(url, terms.crawlDelayMs, signal)) ?? PASS);
  }

  /** What robots.txt says of `url`. */
  async termsFor(url: string): Promise<Problem | { crawlDelayMs?: number }> {
    const rules = optionsAt(url, this.options).ignoreRobots ? undefined : await this.robots.rulesFor(url);
    if (!rules || 'kind' in rules) return rules ?? {};
    const line = rules.forbiddenBy(url);
    return line ? { kind: 'skipped', reason: 'robots', detail: `robots.txt forbids it in ${line}` } : rules;
  }

  /** The same for a request that a page makes in the browser. As in any browser, robots.txt has no say in it. */
  async enterFromPage(url: string, purpose: Purpose, signal = this.signal): Promise<Pass | Problem> {
    const maxRestMs = purpose === 'third-party' ? MAX_THIRD_PARTY_REST_MS : undefined;
    return (await this.pacer.takeTurnInBurst(url, maxRestMs, signal)) ?? PASS;
  }

  rest(url: string, ms: number): Promise<void> {
    return Promise.resolve(this.pacer.rest(url, ms));
  }

  /** Fetches files that are not pages. */
  downloader(policy: Pick<FollowRequest<Problem>, 'enter' | 'headers' | 'cutAtBytes' | 'maxRedirects'>): Download {
    return async (url) => (await follow(this.client, url, this.requestWith(policy))).end;
  }

  /** Pages share their sheets, so no one page's cookies or end have a part in this. */
  sheet(url: string): Promise<SheetAnswer> {
    return this.#sheets.once(url, async () => {
      // Another host may be out of reach, and pages wait for this.
      if (!this.options.ignoreRobots && !(await succeedsWithin(SHEET_HOST_MS, this.robots.rulesFor(url))))
        return 'failed';
      return downloadSheet(this.client, url, this.requestWith({ enter: (hop) => this.enter(hop) }));
    });
  }

  private requestWith(policy: Pick<FollowRequest<Problem>, 'enter'>): FollowRequest<Problem> {
    const { retries, timeout } = this.options;
    return { ...policy, retries, timeoutMs: timeout * 1000, rest: this.rest.bind(this), signal: this.signal };
  }

  /** A gate for one page outside a crawl. It may redirect anywhere, and shows the frames of the origin it lands on. */
  gateForOnePage(signal = this.signal): Gate {
    let origin: string | undefined;
    return {
      enter: async (url, purpose) => {
        if (purpose === 'resource' || purpose === 'third-party') return this.enterFromPage(url, purpose, signal);
        if (purpose === 'start' || purpose === 'page') origin = new URL(url).origin;
        if (purpose !== 'frame' || new URL(url).origin === origin) return this.enter(url, signal);
        return { kind: 'skipped', reason: 'out-of-scope', detail: 'a frame from another origin' };
      },
      rest: this.rest.bind(this),
      refund: (url) => this.pacer.refund(url),
      sheet: (url) => (signal ? until(signal, this.sheet(url)) : this.sheet(url)),
      renderAdviceFor: () => Promise.resolve('sample'),
    };
  }
}
