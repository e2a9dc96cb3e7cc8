import type { CrawlState } from './state.js';

export interface Conclusion {
  /** Which page cap, if any, left URLs unvisited. */
  readonly cappedBy?: 'option' | 'default';
  /** Pages that the site says are gone, but that were kept. */
  readonly removalsHeld: number;
}

/** Accounts for what the run left unvisited, and removes the pages that are gone, if that is safe. It can be repeated. */
export function conclude(state: CrawlState, cap: number): Conclusion {
  const { store, queue, admission, options } = state;
  return store.transaction(() => {
    const isCapped = queue.counts.pending > 0;
    const detail = `the run reached its cap of ${cap} pages; raise --max-pages, or lift it with 0`;
    for (const entry of queue.waiting())
      admission.recordRefusal(entry.url, entry, { kind: 'skipped', reason: 'max-pages', detail });
    const removalsHeld = removeDeparted(state, isCapped);
    if (!options.retryFailed) store.records.forgetUnmet(store.run);
    const cappedBy = options.maxPages === undefined ? 'default' : 'option';
    return { cappedBy: isCapped ? cappedBy : undefined, removalsHeld };
  });
}

/** Returns how many removals were held back. */
function removeDeparted({ store, options, sampling, warn }: CrawlState, isCapped: boolean): number {
  const departing = store.records.count('departing');
  const pagesBefore = store.records.count('exported') - store.changes.count('added') + store.changes.count('removed');
  const isSweeping = departing * 2 > pagesBefore && !options.confirmRemovals;
  const hold = isCapped
    ? 'a run that reaches --max-pages removes nothing'
    : isSweeping &&
      `${departing} of ${pagesBefore} pages would go; if that is right, run again with --confirm-removals`;
  if (hold && departing > 0) warn(`Nothing was removed: ${hold}.`);
  for (const record of store.records.scan('departing')) {
    const departure = record.departure!;
    if (hold) {
      // The user's own cap is a finding, while a site that seems to have vanished is a failure.
      const status = isCapped ? 'skipped' : 'failed';
      store.records.put({ ...record, status, detail: `${departure.detail}; kept, because ${hold}` });
    } else {
      store.removePage(record, departure);
      sampling.forget(record.key);
    }
  }
  return hold ? departing : 0;
}
