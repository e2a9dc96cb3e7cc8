import { SitemillError } from '../errors.js';
import { hasCredentials } from '../visit/fetch/access.js';
import type { CrawlOptions } from '../options/schema.js';
import { pageUrl } from '../url.js';
import { writeReports } from '../outputs/report/index.js';
import { explainDiskError } from '../store/folder.js';
import { ASSET_FOLDER, Store } from '../store/index.js';
import type { PageRecord } from '../store/record.js';
import { isExported } from '../store/records.js';
import { tallyOf } from '../store/tally.js';
import type { Network } from '../visit/network.js';
import type { Session } from '../visit/session.js';
import type { Gate, Outcome, Task, Visitor } from '../visit/types.js';
import { commitBelieved } from './commit-page.js';
import { crawledPageOf } from './crawled-page.js';
import { defaultFolderFor } from './description.js';
import { Dispatch } from './dispatch.js';
import { conclude, type Conclusion } from './finish.js';
import { fromSource } from './from-source.js';
import { crawlGate } from './gate.js';
import type { Survey } from './map/survey.js';
import { newProblemsOf, rememberProblems, resultOf } from './new-problems.js';
import { openRun } from './opening.js';
import { isCurrent } from './page-origin.js';
import { reviewProposals } from './review/index.js';
import { revisitLoneProposals } from './review/propose.js';
import { hasUnreadSitemaps, seedFromSitemaps } from './seed.js';
import { Site } from './site.js';
import { openState, type CrawlState } from './state.js';
import { CrawlTemplate } from './template/index.js';
import type { CrawlSummary, CrawlWatcher } from './types.js';

const MAX_WARNINGS = 50;

/** Locks the export folder, and takes one run to its end. */
export async function openAndRun(
  starts: readonly URL[],
  options: CrawlOptions,
  session: Session,
  watcher: CrawlWatcher,
  survey?: Survey,
): Promise<CrawlSummary> {
  const urls = [...new Set(starts.map(({ href }) => pageUrl(href)!))];
  const network = await session.network();
  const store = Store.open(options.out ?? defaultFolderFor(urls[0]!));
  try {
    return await new Run(new Site(store, urls), store, options, session, network, watcher, survey).complete();
  } catch (error) {
    throw explainDiskError(error, store.root);
  } finally {
    store.close();
  }
}

class Run {
  private readonly warnings: string[] = [];
  private readonly state: CrawlState;

  constructor(
    private readonly site: Site,
    store: Store,
    given: CrawlOptions,
    private readonly session: Session,
    private readonly network: Network,
    private readonly watcher: CrawlWatcher,
    /** For `map`, which takes over once the queue is seeded. */
    private readonly survey?: Survey,
  ) {
    if (given.retryFailed && store.run === 0) {
      throw new SitemillError(
        'usage',
        `--retry-failed needs an export, and ${store.root} holds none. Crawl without it first.`,
      );
    }
    const options = site.withRules(given);
    const warn = (message: string): void => {
      if (this.warnings.length < MAX_WARNINGS && this.warnings.push(message)) watcher.onWarning?.(message);
    };
    store.notes.listen(warn);
    this.state = openState(store, options, {
      roots: site.roots,
      hasCredentials: (url) => hasCredentials(network.access, url),
      warn,
    });
    session.useOptions(this.state.options);
  }

  async complete(): Promise<CrawlSummary> {
    const { store, scope } = this.state;
    const startedAt = performance.now();
    this.watcher.onNotice?.(`Scope: ${scope.describe()}${this.survey ? '' : `, into ${store.root}`}`);
    rememberProblems(store);
    const conclusion = await this.visitAll();
    const news = conclusion && newProblemsOf(conclusion, this.state);
    if (store.hasOpenRun && !this.survey) {
      store.publish();
      const { skippedFamilies } = conclusion ?? {};
      await writeReports(store, { warnings: this.warnings, interrupted: !conclusion, skippedFamilies });
    }
    if (conclusion) await store.endRun();
    const summary = {
      ...tallyOf(store),
      scope: scope.describe(),
      interrupted: !conclusion,
      removalsHeld: 0,
      changesHeld: 0,
      alerts: [],
      skippedFamilies: [],
      variantsKept: 0,
      newProblems: [],
      newProblemCount: 0,
      ...conclusion,
      ...news,
      warnings: this.warnings,
      seconds: Math.round(performance.now() - startedAt) / 1000,
    };
    return { ...summary, result: resultOf(summary, this.state.options.failOn) };
  }

  /** Undefined when the user interrupted it. */
  private async visitAll(): Promise<Conclusion | undefined> {
    const { state, site, session, survey } = this;
    const { stop } = session;
    const { politeness } = this.network;
    const { signal } = this.watcher;
    let workers: Visitor | undefined;
    try {
      signal?.throwIfAborted();
      workers = await this.connectWorkers();
      const gate = crawlGate(state, site, politeness);
      const template = new CrawlTemplate(state, session, gate, this.announce.bind(this));
      const fetch = template.around(
        (task) => workers?.visit(task, gate, stop.signal) ?? session.visit(task, { gate, assetFolder: ASSET_FOLDER }),
      );
      const visit = async (plain: Task): Promise<Outcome> => {
        const task = { ...plain, sessionIds: state.sessionIds.of(plain.url) };
        const outcome = (await this.madeCurrent(await fetch(task), gate)) ?? (await fetch(task));
        // A visit that ends during the shutdown may have failed because of it.
        stop.signal.throwIfAborted();
        return outcome;
      };
      const notify = (message: string): void => this.watcher.onNotice?.(message);
      const opening = { state, site, politeness, survey, visit, notify, announce: this.announce.bind(this) };
      revisitLoneProposals(state);
      const [{ runLoop }] = await Promise.all([import('./frontier/loop.js'), openRun(opening)]);
      const dispatch = new Dispatch(state, stop.signal, visit, opening.announce, (host) => template.endRound(host));
      if (survey) return void (await survey.take(dispatch, state, politeness, stop));
      // A page that the review believes may lead to more.
      do {
        await runLoop(dispatch, state.options.concurrency, stop);
        await this.takeBelievedChanges();
        // The sitemaps that were read may have listed fewer real pages than the cap allows.
        while (state.queue.counts.pending === 0 && hasUnreadSitemaps(state)) await seedFromSitemaps(state, politeness);
      } while (dispatch.hasReady() || (await dispatch.refill()));
      const conclusion = conclude(state, dispatch.cap);
      await template.finish();
      return conclusion;
    } catch (error) {
      if (signal?.aborted) return undefined;
      throw error;
    } finally {
      stop.abort();
      await Promise.all([workers?.close(), session.close()]);
    }
  }

  /** An unchanged page is made again from its source when our settings or its sheets have changed. Undefined if that source will not do. */
  private async madeCurrent(outcome: Outcome, gate: Gate): Promise<Outcome | undefined> {
    const { state, session } = this;
    const record = outcome.kind === 'unchanged' ? state.store.records.get(outcome.url) : undefined;
    if (outcome.kind !== 'unchanged' || !isExported(record)) return outcome;
    const restyled = await state.sheets.restyled(record, gate);
    if (!restyled && isCurrent(record, state)) return outcome;
    const made = await fromSource(record, session, state, gate, undefined, restyled);
    if (made.kind === 'converted') return { ...outcome, ...made, httpStatus: outcome.httpStatus! };
    // Without a source, the next request for it carries no validators.
    state.store.records.setSource(record.key, undefined);
    return undefined;
  }

  private async takeBelievedChanges(): Promise<void> {
    const { state } = this;
    const { stop } = this.session;
    stop.signal.throwIfAborted();
    reviewProposals(state);
    for (const { key } of state.proposals.scan('believed')) {
      await this.announce(commitBelieved(key, state));
      stop.signal.throwIfAborted();
    }
  }

  private async connectWorkers(): Promise<Visitor | undefined> {
    const { access, client } = this.network;
    const { redis, ...options } = this.state.options;
    if (!redis) return undefined;
    const { Coordinator } = await import('./cluster/coordinator.js');
    const settings = { options, access, assetFolder: ASSET_FOLDER };
    return Coordinator.connect(redis, settings, (message) => this.watcher.onNotice?.(message), client.cookies);
  }

  private async announce(record: PageRecord | undefined): Promise<void> {
    const { store, queue } = this.state;
    this.watcher.onProgress?.({ ...queue.counts });
    if (!record || !this.watcher.onPage) return;
    await this.watcher.onPage(crawledPageOf(record, store));
  }
}
