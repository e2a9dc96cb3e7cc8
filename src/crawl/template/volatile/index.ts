import { signatureOf } from '../../../store/changes.js';
import { bodyOf, digestOf } from '../../../store/page-file.js';
import { isExported } from '../../../store/records.js';
import type { ConvertedOutcome } from '../../review/proposals.js';
import type { CrawlState } from '../../state.js';
import { spotsIn, suspectsBetween, type Suspect } from './suspects.js';

const MIN_PAGES = 3;
/** Readers come unevenly and pages differ in age, while an editor changes a figure alike everywhere. */
const MIN_FIGURES = 3;

/** The spots of a site that have been seen to change without meaning anything, each after its origin. */
const learnedSpots = ({ store }: CrawlState): string[] => store.records.meta<string[]>('volatileSpots') ?? [];

/**
 * What is not yet known to be idle in a page's change, so an empty list means that the page counts as unchanged.
 * Undefined for a real change, and where there is no change at all.
 */
export function doubtsOfIdleness(
  { url, conversion, rendering, checkedAt }: ConvertedOutcome,
  state: CrawlState,
): Suspect[] | undefined {
  const { records, changes } = state.store;
  const { markdown, metadata } = conversion;
  const record = records.get(url);
  if (!isExported(record) || changes.of(url) || state.rulesFor(url).noTemplate || !records.hasSource(url))
    return undefined;
  const { page } = record;
  if (!page.origin || page.rendered !== rendering.rendered || page.quality.partial !== conversion.quality.partial)
    return undefined;
  if (page.contentDigest === digestOf(bodyOf(markdown))) return undefined;
  if (signatureOf(record) !== signatureOf({ ...record, page: { ...page, metadata } })) return undefined;
  const { origin } = new URL(url);
  const elapsed = page.retrievedAt
    ? Math.max(0, Date.parse(checkedAt) - Date.parse(page.retrievedAt)) / 1000
    : undefined;
  const suspects = suspectsBetween(records.body(url), markdown, { origin, language: metadata.language, elapsed });
  // Several figures that rise together are data, and so is any on a product's page.
  if (suspects && suspects.filter(({ rise }) => rise !== undefined).length > (metadata.product ? 0 : 1))
    return undefined;
  const learned = suspects?.length ? learnedSpots(state) : [];
  return suspects
    ?.map((suspect) => ({ ...suspect, spot: `${origin} ${suspect.spot}` }))
    .filter(({ spot }) => !learned.includes(spot));
}

/** The proposed edits that turn out to be idle, now that they are all in. */
export function* idleEdits(state: CrawlState): Generator<string> {
  if (!learnSpots(state)) return;
  for (const { key, kind } of state.proposals.scan('open'))
    if (kind === 'edit' && doubtsOfIdleness(state.proposals.outcomeOf(key)!, state)?.length === 0) yield key;
}

/** Learns the spots that have changed on most of the pages that have them. Says whether there were any. */
function learnSpots(state: CrawlState): boolean {
  const { store, proposals } = state;
  const seen = new Map<string, { pages: number; figures: Set<number | undefined>; isRising: boolean }>();
  for (const { key, kind } of proposals.scan('open')) {
    const suspects = kind === 'edit' ? doubtsOfIdleness(proposals.outcomeOf(key)!, state) : undefined;
    for (const [spot, { rise, age }] of new Map(suspects?.map((suspect) => [suspect.spot, suspect]))) {
      if (!seen.has(spot)) seen.set(spot, { pages: 0, figures: new Set(), isRising: rise !== undefined });
      const tally = seen.get(spot)!;
      tally.pages++;
      if (tally.figures.size < MIN_FIGURES) tally.figures.add(rise ?? age);
    }
  }
  const likely = [...seen].filter(
    ([, { pages, figures }]) => pages >= MIN_PAGES && (figures.has(undefined) || figures.size >= MIN_FIGURES),
  );
  if (likely.length === 0) return false;
  const holders = new Map(likely.map(([spot]) => [spot, 0]));
  for (const { key } of store.records.scan('exported')) {
    const { origin } = new URL(key);
    for (const spot of spotsIn(store.records.body(key), origin)) {
      const count = holders.get(`${origin} ${spot}`);
      if (count !== undefined) holders.set(`${origin} ${spot}`, count + 1);
    }
  }
  const moved = likely.filter(([spot, { pages }]) => pages * 2 > holders.get(spot)!);
  // A figure with no name of a counter has to rise like one in two runs in a row.
  const last = store.records.meta<{ run: number; spots: string[] }>('risingSpots');
  const hadRisen = (spot: string): boolean => last?.run === store.run - 1 && last.spots.includes(spot);
  const volatile = moved.filter(([spot, { isRising }]) => !isRising || hadRisen(spot)).map(([spot]) => spot);
  store.records.setMeta('risingSpots', { run: store.run, spots: moved.map(([spot]) => spot) });
  store.records.setMeta('volatileSpots', [...learnedSpots(state), ...volatile].sort());
  return volatile.length > 0;
}
