import { pageFileOf } from '../store/page-file.js';
import type { PageOrigin, PageRecord } from '../store/record.js';
import { isExported } from '../store/records.js';
import type { Outcome } from '../visit/types.js';
import type { Entry } from './frontier/queue.js';
import { causeOf, pageOriginOf } from './page-origin.js';
import type { ConvertedOutcome } from './review/proposals.js';
import { plainEditOf, proposalFor } from './review/propose.js';
import type { PageOutcome } from './site/probes.js';
import type { CrawlState } from './state.js';
import { doubtsOfIdleness } from './template/volatile/index.js';

const AWAITING_REVIEW = {
  status: 'failed',
  reason: 'change-held',
  detail: 'its new text waits for the end of the run',
} as const;

/** Stores a page that is no variant. Returns its record when the run had no such copy yet. */
export function commitPage(
  outcome: PageOutcome,
  state: CrawlState,
  entry = state.queue.get(outcome.url)!,
): PageRecord | undefined {
  state.profile.corpus.add(outcome.url);
  return outcome.kind === 'unchanged' ? commitUnchanged(outcome, entry, state) : commitConverted(outcome, entry, state);
}

function commitUnchanged(
  outcome: Extract<Outcome, { kind: 'unchanged' }>,
  entry: Entry,
  state: CrawlState,
): PageRecord {
  const { store, admission } = state;
  const { url, freshness } = outcome;
  const previous = store.records.get(url);
  if (!isExported(previous)) throw new Error(`${url} came back unchanged, but has no stored copy`);
  const origin = { ...previous.page.origin!, freshness, lastmod: entry.lastmod ?? undefined };
  if (state.options.confirmChanges) delete origin.isSelectorLost;
  const page = { ...previous.page, origin };
  const { httpStatus, checkedAt } = outcome.httpStatus === undefined ? previous : outcome;
  const record: PageRecord = { ...admission.rowFor(url, entry), status: 'ok', httpStatus, checkedAt, page };
  store.records.put(record);
  state.queue.countPage(url);
  admission.offerLinks(url, entry, store.records.links(url));
  return record;
}

/** A change that takes text away, or that may mean nothing, is proposed for the review instead. */
function commitConverted(outcome: ConvertedOutcome, entry: Entry, state: CrawlState): PageRecord | undefined {
  const { store, admission, proposals, sampling } = state;
  const { url, rendering, httpStatus, checkedAt } = outcome;
  const previous = store.records.get(url);
  const origin = pageOriginOf(outcome, entry.lastmod, previous, state);
  const doubts = doubtsOfIdleness(outcome, state);
  if (doubts?.length === 0) {
    const kept = keepOldCopy(outcome, entry, state);
    return entry.counted ? undefined : kept;
  }
  const proposal = doubts ? plainEditOf(outcome) : proposalFor(outcome, origin, previous, state);
  if (!proposal) {
    const stored = storePage(outcome, origin, entry, previous, state);
    const isKnown = previous?.status === 'ok' && stored.page!.contentDigest === previous.page?.contentDigest;
    return entry.counted && isKnown ? undefined : stored;
  }
  proposals.open(proposal, store.run, outcome);
  store.records.put({
    ...admission.rowFor(url, entry),
    ...AWAITING_REVIEW,
    httpStatus,
    checkedAt,
    page: previous?.page,
  });
  // The relative links of a notice that every URL shows would lead on without end.
  if (!previous?.page) return void state.queue.countPage(url);
  if (rendering.scripts.length > 0) sampling.note(url, rendering, store.run);
  offerLinksOf(outcome, entry, state);
  return undefined;
}

/** Stores a proposed page that the review believed. A redirect has none. */
export function commitBelieved(url: string, state: CrawlState): PageRecord | undefined {
  const { store, proposals, queue } = state;
  return store.transaction(() => {
    const [outcome, previous, entry] = [proposals.outcomeOf(url), store.records.get(url), queue.get(url)!];
    if (!outcome) return void proposals.drop(url);
    if (doubtsOfIdleness(outcome, state)?.length === 0) return keepOldCopy(outcome, entry, state);
    return storePage(outcome, pageOriginOf(outcome, entry.lastmod, previous, state), entry, previous, state);
  });
}

/** For a page in which only volatile text has changed. Its old source stays too, so `reconvert` gives the same file. */
function keepOldCopy(outcome: ConvertedOutcome, entry: Entry, state: CrawlState): PageRecord {
  const { url, conversion, rendering } = outcome;
  state.store.records.setLinks(url, conversion.links);
  state.proposals.drop(url);
  state.sampling.note(url, rendering, state.store.run);
  return commitUnchanged({ ...outcome, kind: 'unchanged' }, entry, state);
}

function storePage(
  outcome: ConvertedOutcome,
  origin: PageOrigin,
  entry: Entry,
  previous: PageRecord | undefined,
  state: CrawlState,
): PageRecord {
  const { store, admission, sampling, proposals } = state;
  const { url, conversion, rendering, httpStatus, checkedAt } = outcome;
  const { rendered, reason: renderReason } = rendering;
  const copy = {
    file: pageFileOf(url),
    retrievedAt: httpStatus === 304 ? previous?.page?.retrievedAt : checkedAt,
    rendered,
    renderReason,
    origin,
  };
  const row = { ...admission.rowFor(url, entry), status: 'ok', httpStatus, checkedAt } as const;
  const stored = store.putPage(row, conversion, copy, causeOf(previous?.page?.origin, origin));
  store.records.setSource(url, outcome.source);
  store.records.setLinks(url, conversion.links);
  proposals.drop(url);
  sampling.note(url, rendering, store.run);
  offerLinksOf(outcome, entry, state);
  return stored;
}

function offerLinksOf({ url, conversion, rendering }: ConvertedOutcome, entry: Entry, state: CrawlState): void {
  state.queue.countPage(url);
  const scripted = rendering.scriptLinks && {
    links: new Set(rendering.scriptLinks),
    template: state.sampling.templateOf(url, rendering.scripts),
  };
  state.admission.offerLinks(url, entry, conversion.links, scripted);
}
