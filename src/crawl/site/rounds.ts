import { onVariant } from '../../link.js';
import type { PageRecord } from '../../store/record.js';
import type { CrawlState } from '../state.js';
import { assignNewcomers } from './assign.js';
import { Turn } from './family.js';
import { judgeBatch } from './judge.js';
import { releaseChains, releaseFamilies } from './release.js';
import { bookResults, lineUpArrivals } from './results.js';

const LATER_TURNS = [Turn.pagers, Turn.views, Turn.untitledItems];

/**
 * A crawl goes in rounds. New links are parked, and when the queue has run dry this decides, from all that the round
 * brought and in a fixed order, what the next one fetches. So the order of responses decides nothing.
 *
 * Each step is one transaction, and gives the pages that it stored.
 */
export function* nextRound(state: CrawlState): Generator<PageRecord> {
  const { store, queue } = state;
  const release = (turn: number): boolean =>
    Boolean(Number(releaseFamilies(turn, state)) + Number(turn === Turn.pages && releaseChains(state)));
  const steps = [
    () => lineUpArrivals(state),
    () => bookResults(state),
    () => judgeBatch(Turn.pages, state),
    () => assignNewcomers(state),
    () => release(Turn.pages),
    () => judgeBatch(Turn.canonicals, state),
    ...LATER_TURNS.flatMap((turn) => [() => release(turn), () => judgeBatch(turn, state)]),
    () => followVariants(state),
  ];
  while (queue.counts.pending === 0) {
    const done = store.transaction(() => firstResultOf(steps));
    if (!done) return;
    if (done !== true) yield* done;
  }
}

/** At the page cap, where no further round will come: the pages that are kept back may be variants, which do not count. */
export function* judgeAll(state: CrawlState): Generator<PageRecord> {
  const steps = [() => lineUpArrivals(state), ...Object.values(Turn).map((turn) => () => judgeBatch(turn, state))];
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
function followVariants({ profile, admission, queue, store }: CrawlState): boolean {
  const variants = profile.probes.some('variant');
  for (const probe of variants) {
    admission.offerLinks(probe.url, queue.get(probe.url)!, store.records.links(probe.url).map(onVariant));
    profile.probes.end(probe, 'closed');
  }
  return variants.length > 0;
}
