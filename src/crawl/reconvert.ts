import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { eachAtOnce } from '../each-at-once.js';
import { SitemillError } from '../errors.js';
import { crawlOptions, type CrawlOptions, type ReconvertOptions } from '../options/schema.js';
import { writeReports } from '../outputs/report/index.js';
import { explainDiskError } from '../store/folder.js';
import { Store } from '../store/index.js';
import type { ExportedRecord } from '../store/records.js';
import { tallyOf, type Tally } from '../store/tally.js';
import { Session } from '../visit/session.js';
import { alertsOf } from './alerts.js';
import { lacksHooks } from './description.js';
import { fromSource } from './from-source.js';
import { missesOf } from '../store/misses.js';
import { isCurrent, pageOriginOf } from './page-origin.js';
import { Site } from './site.js';
import { openState, type CrawlState } from './state.js';
import { CrawlTemplate } from './template/index.js';
import type { CrawlSummary, CrawlWatcher } from './types.js';

export type ReconvertSummary = Tally & Pick<CrawlSummary, 'interrupted' | 'alerts' | 'warnings' | 'seconds'>;
export type ReconvertWatcher = Pick<CrawlWatcher, 'signal' | 'onWarning' | 'onProgress'>;

/** Converts a crawl's stored sources again, with this release and any new content options. */
export async function reconvertExport(
  root: string,
  given: ReconvertOptions,
  watcher: ReconvertWatcher,
): Promise<ReconvertSummary> {
  if (!existsSync(join(root, '.state', 'state.db')))
    throw new SitemillError(
      'usage',
      `${root} has no .state/state.db, where a crawl keeps the sources of its pages. Crawl into it to store them.`,
    );
  const store = Store.open(root);
  try {
    return await reconvertAll(store, given, watcher);
  } catch (error) {
    throw explainDiskError(error, root);
  } finally {
    store.close();
  }
}

async function reconvertAll(
  store: Store,
  given: ReconvertOptions,
  watcher: ReconvertWatcher,
): Promise<ReconvertSummary> {
  const startedAt = performance.now();
  const warnings: string[] = [];
  const warn = (message: string): void => void (warnings.push(message), watcher.onWarning?.(message));
  store.notes.listen(warn);
  const site = Site.ofExport(store);
  const options = site.withRules(site.asLastCrawled({ ...crawlOptions.parse({}), ...site.narrowedToSite(given) }));
  const state = openState(store, options, { roots: site.roots, hasCredentials: () => false, warn });
  if (site.hooks.includes('transform') && !options.transform && !options.resetRules)
    throw lacksHooks(store.root, ['transform']);
  // A crawl that was left unfinished stays so, and logs these changes with its own.
  const joinsCrawl = store.hasOpenRun && store.records.meta('reconversion') !== store.run;
  store.transaction(() => {
    store.beginRun();
    if (!joinsCrawl) store.records.setMeta('reconversion', store.run);
    store.records.setMeta('plan', null);
    site.save(options);
  });

  const sourceless = await convertPages(state, options, watcher);
  const interrupted = watcher.signal?.aborted ?? false;
  const alerts = interrupted ? [] : alertsOf(state);
  if (sourceless > 0)
    alerts.push(`${sourceless} of the pages have no stored source and stay as they are. The next crawl stores theirs.`);
  [...alerts, ...missesOf(state)].forEach(warn);
  if (joinsCrawl) warn('The last crawl is unfinished. These changes reach changes.jsonl when it is run to its end.');
  store.publish();
  await writeReports(store, { warnings, interrupted: interrupted || joinsCrawl });
  if (!interrupted && !joinsCrawl) await store.endRun();
  return {
    ...tallyOf(store),
    interrupted,
    alerts,
    warnings,
    seconds: Math.round(performance.now() - startedAt) / 1000,
  };
}

/** Returns how many pages have no source. A page that is current is passed over, so a second call finishes a killed one. */
async function convertPages(
  state: CrawlState,
  options: CrawlOptions,
  { signal, onProgress }: ReconvertWatcher,
): Promise<number> {
  const { store } = state;
  const session = Session.open(options, { typed: [] }, signal);
  const records = store.records.scan('exported');
  const progress = { pages: 0, done: 0, pending: store.records.count('exported') };
  let sourceless = 0;
  const template = new CrawlTemplate(state, session);
  try {
    await eachAtOnce(records, options.concurrency, async (record) => {
      template.learning.guess(progress.done);
      if (store.records.hasSource(record.key)) await convertPage(record, session, state);
      else sourceless++;
      onProgress?.({ pages: ++progress.pages, done: ++progress.done, pending: --progress.pending });
      session.stop.signal.throwIfAborted();
    });
    await template.finish();
  } catch (error) {
    session.stop.abort(error);
  }
  const failure: unknown = session.stop.signal.reason;
  await session.close();
  if (failure && !signal?.aborted) throw failure as Error;
  return sourceless;
}

async function convertPage(record: ExportedRecord, session: Session, state: CrawlState): Promise<void> {
  const { store } = state;
  const { key: url, page, status } = record;
  // A row that the last crawl left as failed is none of this run's failures.
  const row = status === 'ok' ? { ...record, run: store.run } : record;
  if (isCurrent(record, state)) return store.commits.shared(() => store.records.put(row));
  const made = await fromSource(record, session, state);
  session.stop.signal.throwIfAborted();
  await store.commits.shared(() => {
    if (made.kind !== 'converted') {
      const detail = `reconvert left it as it was: ${made.detail}`;
      return store.records.put({ ...record, run: store.run, status: 'failed', reason: made.reason, detail });
    }
    const { freshness, lastmod } = page.origin!;
    const origin = pageOriginOf({ ...made, url, freshness }, lastmod, record, state);
    const { rendered, reason: renderReason } = made.rendering;
    const mended =
      record.detail?.startsWith('reconvert ') &&
      ({ run: store.run, status: 'ok', reason: undefined, detail: undefined } as const);
    const copy = { file: page.file, retrievedAt: page.retrievedAt, rendered, renderReason, origin };
    store.putPage({ ...row, ...mended }, made.conversion, copy, 'settings');
    store.records.setLinks(url, made.conversion.links);
  });
}
