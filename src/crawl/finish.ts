import type { SkippedFamily } from '../model.js';
import type { ExportedRecord } from '../store/records.js';
import { alertsOf } from './alerts.js';
import type { Entry } from './frontier/queue.js';
import { missesOf } from '../store/misses.js';
import { prune } from './prune.js';
import { hasMoved } from './review/propose.js';
import { SiteCounts } from './review/site-counts.js';
import { recordSkipped } from './site/skipped.js';
import { holdForCredentials } from './signed-in.js';
import { isPartRun } from './site.js';
import type { CrawlState } from './state.js';

export interface Conclusion {
  /** Which page cap, if any, left URLs unvisited. */
  readonly cappedBy?: 'option' | 'default';
  /** Pages that the site says are gone, but that were kept. */
  readonly removalsHeld: number;
  readonly changesHeld: number;
  readonly alerts: readonly string[];
  readonly skippedFamilies: readonly SkippedFamily[];
  readonly variantsKept: number;
}

/** Accounts for what the run left unvisited, and removes the pages that are gone, if that is safe. It can be repeated. */
export function conclude(state: CrawlState, cap: number): Conclusion {
  const { store, queue, admission, options } = state;
  return store.transaction(() => {
    const isCapped = queue.counts.pending > 0;
    const detail = `the run reached its cap of ${cap} pages; raise --max-pages, or lift it with 0`;
    const leave = (entry: Entry): void =>
      admission.recordRefusal(entry.url, entry, { kind: 'skipped', reason: 'max-pages', detail });
    for (const entry of queue.scan('waiting')) leave(entry);
    const skippedFamilies = recordSkipped(state, leave);
    const variantsKept = prune(state);
    if (variantsKept > 0)
      state.warn(
        `${variantsKept} of the export's pages would be skipped today, as variants or traps. They stay until --prune moves them to removed/.`,
      );
    for (const glob of state.scope.globsUnmatchedBy(store.sql.scan('SELECT url AS key FROM queue WHERE key > ?')))
      state.warn(`${glob} matched no URL that the crawl met.`);
    const held = heldChangesOf(state);
    const removalsHeld = removeDeparted(state, held, isCapped);
    const alerts = alertsOf(state);
    [...alerts, ...missesOf(state)].forEach(state.warn);
    if (!isPartRun(store, options)) store.records.forgetUnmet(store.run);
    const cappedBy = options.maxPages === undefined ? 'default' : 'option';
    return {
      cappedBy: isCapped ? cappedBy : undefined,
      removalsHeld,
      changesHeld: held.total,
      alerts,
      skippedFamilies,
      variantsKept,
    };
  });
}

/** Counts the exported pages whose change is held, and tells of them. */
function heldChangesOf(state: CrawlState): SiteCounts {
  const { store, warn } = state;
  const held = new SiteCounts(state);
  for (const { key, run, reason, page } of store.records.scan('failed'))
    if (page && run === store.run && reason === 'change-held') held.add(key);
  const pages = held.total === 1 ? '1 page keeps its file' : `${held.total} pages keep their files`;
  if (held.total > 0)
    warn(`${pages}, because what the site sent is not believable. If it is right, run again with --confirm-changes.`);
  return held;
}

/** Returns how many removals were held back. */
function removeDeparted(state: CrawlState, heldChanges: SiteCounts, isCapped: boolean): number {
  const { store, options, sampling, warn } = state;
  const departing = new SiteCounts(state);
  for (const record of store.records.scan('departing')) if (!hasMoved(record, state)) departing.add(record.key);
  const pages = SiteCounts.ofPagesBefore(state);
  const holdOf = (record: ExportedRecord): string | undefined => {
    const url = record.key;
    if (isCapped) return 'a run that reaches --max-pages removes nothing';
    const lost = departing.of(url) + heldChanges.of(url);
    if (options.confirmRemovals || options.confirmChanges || hasMoved(record, state)) return undefined;
    const asGuest = holdForCredentials(url, state);
    if (asGuest || lost * 2 <= pages.of(url)) return asGuest;
    const share = `${lost} of the ${pages.of(url)} pages of ${pages.siteOf(url)}`;
    return `${share} are gone or held; if that is right, run again with --confirm-removals`;
  };
  const holds = new Set<string>();
  let heldCount = 0;
  for (const record of store.records.scan('departing')) {
    const departure = record.departure!;
    const hold = holdOf(record);
    if (hold) {
      // The user's own cap is a finding, while a site that seems to have vanished is a failure.
      const status = isCapped ? 'skipped' : 'failed';
      store.records.put({ ...record, status, detail: `${departure.detail}; kept, because ${hold}` });
      holds.add(hold);
      heldCount++;
    } else {
      store.removePage(record, departure);
      sampling.forget(record.key);
    }
  }
  for (const hold of holds) warn(`Removals are held: ${hold}.`);
  return heldCount;
}
