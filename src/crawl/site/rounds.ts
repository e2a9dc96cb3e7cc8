import { onVariant } from '../../link.js';
import type { PageRecord } from '../../store/record.js';
import type { CrawlState } from '../state.js';
import { assignNewcomers } from './assign.js';
import { Turn } from './family.js';
import { judgeBatch } from './judge.js';
import { releaseChains, releaseFamilies } from './release.js';
import { bookResults, lineUpArrivals } from './results.js';
import { EVERY_HOST } from '../frontier/hosts.js';

const LATER_TURNS = [Turn.pagers, Turn.views, Turn.untitledItems];

/**
 * Each host goes in rounds. New links are parked, and when its queue has run dry this decides, from all that the round
 * brought and in a fixed order, what the next one fetches. So the order of responses decides nothing.
 *
 * Each step is one transaction, and gives the pages that it stored.
 */
export function* nextRound(state: CrawlState, host: string): Generator<PageRecord[]> {
  const { store, queue } = state;
  const release = (turn: number): boolean => releaseFamilies(turn, state, host);
  const steps = [
    () => lineUpArrivals(state, host),
    () => bookResults(state, host),
    () => judgeBatch(Turn.pages, state, host),
    () => assignNewcomers(state, host),
    () => [release(Turn.pages), releaseChains(state, host)].includes(true),
    () => judgeBatch(Turn.canonicals, state, host),
    ...LATER_TURNS.flatMap((turn) => [() => release(turn), () => judgeBatch(turn, state, host)]),
    () => followVariants(state, host),
  ];
  while (!queue.busyHosts.has(host)) {
    const done = store.transaction(() => firstResultOf(steps));
    if (!done) return;
    yield done === true ? [] : done;
  }
}

/** At the page cap, where no further round will come: the pages that are kept back may be variants, which do not count. */
export function* judgeAll(state: CrawlState): Generator<PageRecord> {
  const steps = [
    () => lineUpArrivals(state, EVERY_HOST),
    ...Object.values(Turn).map((turn) => () => judgeBatch(turn, state, EVERY_HOST)),
  ];
  for (let done; (done = state.store.transaction(() => firstResultOf(steps)));) if (done !== true) yield* done;
}

function firstResultOf(steps: readonly (() => boolean | PageRecord[] | undefined)[]): true | PageRecord[] | undefined {
  for (const step of steps) {
    const result = step();
    if (result) return result;
  }
  return undefined;
}

/** Last of all, so that whatever is new among a variant's links can be reached in no other way. */
function followVariants({ profile, admission, queue, store }: CrawlState, host: string): boolean {
  const variants = profile.probes.some('variant', host);
  for (const probe of variants) {
    admission.offerLinks(probe.url, queue.get(probe.url)!, store.records.links(probe.url).map(onVariant));
    profile.probes.end(probe, 'closed');
  }
  return variants.length > 0;
}
