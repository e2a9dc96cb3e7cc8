import { optionsAt } from '../../options/sites.js';
import type { Politeness } from '../../visit/politeness.js';
import type { Dispatch } from '../dispatch.js';
import { conclude } from '../finish.js';
import { runLoop } from '../frontier/loop.js';
import type { CrawlState } from '../state.js';
import { estimateOf, sitemapsOf } from './estimate.js';
import { browserNeedOf, foldersOf, languagesOf, parametersOf, skippedOf } from './facets.js';
import { DEFAULT_SAMPLE } from './options.js';
import { prospectsOf, sum, wasRequested } from './prospects.js';
import { Sample } from './sample.js';
import type { SiteMap } from './types.js';

/** The sitemaps that are left after this are estimated from those that were read. */
const SITEMAP_LIMITS = { seconds: 12, urls: 50_000 };
/** However slow the start page and the sitemaps were. */
const LEAST_SAMPLE_SECONDS = 10;
const MAX_HOSTS_AT_ONCE = 8;
const TIME_IS_UP = new Error('the time for the sample is up');

export type Findings = Omit<SiteMap, 'warnings' | 'command'>;

/** Visits a sample in place of the whole site, and works out what the rest would bring. */
export class Survey {
  findings?: Findings;
  private hasLeftSitemaps = false;
  private readonly startedAt = performance.now();

  /**
   * @param size lifts the limit on time.
   * @param cap the crawl's page cap, which holds for the estimate and not for the sample.
   */
  constructor(
    private readonly size: number | undefined,
    private readonly cap: number,
  ) {}

  hasEnoughSitemaps(lists: number, { queue }: CrawlState): boolean {
    const isLate = this.size === undefined && this.seconds > SITEMAP_LIMITS.seconds;
    return (this.hasLeftSitemaps ||= lists > 0 && (isLate || queue.counts.pending >= SITEMAP_LIMITS.urls));
  }

  async take(dispatch: Dispatch, state: CrawlState, politeness: Politeness, stop: AbortController): Promise<void> {
    const { gaps, named } = await robotsTermsOf(state, politeness);
    // Hosts are visited side by side, each at its own pace.
    const visits = this.size ?? DEFAULT_SAMPLE.urls * Math.min(state.scope.hosts.size, MAX_HOSTS_AT_ONCE);
    const sample = new Sample(dispatch, state, visits - state.queue.counts.done);
    const secondsLeft = Math.max(DEFAULT_SAMPLE.seconds - this.seconds, LEAST_SAMPLE_SECONDS);
    const timer = this.size === undefined ? setTimeout(() => stop.abort(TIME_IS_UP), secondsLeft * 1000) : undefined;
    await runLoop(sample, state.options.concurrency, stop).finally(() => clearTimeout(timer));
    if (stop.signal.reason !== TIME_IS_UP) stop.signal.throwIfAborted();
    const pace = { secondsSpent: this.seconds, durations: sample.durations, gaps };

    sample.close();
    const { skippedFamilies } = conclude(state, dispatch.cap);
    const prospects = await prospectsOf(sample, state, politeness);
    const sitemaps = sitemapsOf(prospects, this.hasLeftSitemaps ? named : undefined, state);
    this.findings = {
      scope: state.scope.describe(),
      estimate: estimateOf(prospects, sitemaps, pace, this.cap, state),
      sample: {
        urls: sum(prospects, ({ record }) => Number(record !== undefined && wasRequested(record))),
        pages: sum(prospects, ({ record }) => Number(record?.page !== undefined)),
      },
      sitemaps,
      browser: browserNeedOf(prospects, state),
      sites: await foldersOf(prospects),
      languages: languagesOf(prospects),
      parameters: parametersOf(prospects),
      skipped: skippedOf(prospects),
      skippedFamilies,
      urls: prospects.map(({ url, record, foundOn }) => ({
        url,
        status: record?.status ?? 'unvisited',
        reason: record?.reason,
        foundOn,
      })),
    };
  }

  private get seconds(): number {
    return (performance.now() - this.startedAt) / 1000;
  }
}

/** The least seconds between requests to each origin, and the sitemaps that they name. */
async function robotsTermsOf(
  { scope, options }: CrawlState,
  { robots }: Politeness,
): Promise<{ gaps: Map<string, number>; named: string[] }> {
  const terms = { gaps: new Map<string, number>(), named: [] as string[] };
  for (const root of scope.roots) {
    const { ignoreRobots, rate } = optionsAt(root, options);
    const answer = ignoreRobots ? undefined : await robots.rulesFor(root);
    const { crawlDelayMs = 0, sitemaps = [] } = answer && 'crawlDelayMs' in answer ? answer : {};
    terms.gaps.set(new URL(root).origin, Math.max(crawlDelayMs / 1000, rate && 1 / rate));
    terms.named.push(...sitemaps.flatMap((url) => URL.parse(url, root)?.href ?? []));
  }
  return terms;
}
