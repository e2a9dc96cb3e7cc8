import type { PageRecord } from '../../store/record.js';
import type { Politeness } from '../../visit/politeness.js';
import { isTrusted } from '../site/allowance.js';
import type { Family } from '../site/families.js';
import { Turn } from '../site/family.js';
import type { CrawlState } from '../state.js';
import { groupOf } from './groups.js';
import type { Sample } from './sample.js';

/** One URL that the sample met, and what a crawl can expect of it. */
export interface Prospect {
  readonly url: string;
  readonly foundOn?: string;
  readonly group: string;
  readonly isListed: boolean;
  /** Absent while nothing is decided about it. */
  readonly record?: PageRecord;
  /** Its chance of being a page. */
  readonly pages: number;
  /** Its chance of costing a visit that has not been made yet. */
  readonly visits: number;
  readonly bytes: number;
}

/** What the visited URLs of a group gave. */
interface Yield {
  visits: number;
  pages: number;
  bytes: number;
}

/** Gives each unvisited URL the results of the visited ones that are like it. */
export async function prospectsOf(sample: Sample, state: CrawlState, politeness: Politeness): Promise<Prospect[]> {
  const { store, admission } = state;
  const met: Prospect[] = [];
  for (const entry of sample.entries()) {
    const { url, depth, passedOverIn } = entry;
    // A parked URL that the sample did not come to has the row of one that a page cap left behind.
    const isOpen = entry.state === 'parked' ? store.records.get(url)?.reason === 'max-pages' : passedOverIn !== null;
    const terms = isOpen && (await politeness.termsFor(url));
    const refusal = terms && 'kind' in terms ? terms : undefined;
    if (refusal) admission.recordRefusal(url, entry, refusal);
    const record = isOpen && !refusal ? undefined : store.records.get(url);
    if (!isOpen && !record) continue;
    met.push({
      url,
      foundOn: entry.foundOn ?? undefined,
      group: passedOverIn ?? groupOf(entry, state),
      isListed: depth === 0,
      record,
      pages: record?.page ? 1 : 0,
      visits: 0,
      bytes: record?.page ? (store.files.sizeOf(record.page.file) ?? 0) : 0,
    });
  }

  const yields = new Map<string, Yield>();
  const overall = { listed: noYield(), linked: noYield() };
  for (const { url, group, isListed, record, pages, bytes } of met) {
    if (!record || !wasRequested(record)) continue;
    if (!yields.has(group)) yields.set(group, noYield());
    // Probes are chosen for being doubtful, so they say nothing of the site at large.
    const isTypical = record.reason !== 'variant' && !state.profile.probes.get(url)?.base;
    for (const sums of [yields.get(group)!, ...(isTypical ? [overall[isListed ? 'listed' : 'linked']] : [])])
      Object.assign(sums, { visits: sums.visits + 1, pages: sums.pages + pages, bytes: sums.bytes + bytes });
  }
  const { listed, linked } = overall;
  const meanBytes = (listed.bytes + linked.bytes) / (listed.pages + linked.pages || 1);
  return met.map((prospect) => {
    if (prospect.record) return prospect;
    const own = yields.get(prospect.group) ?? noYield();
    const all = prospect.isListed ? listed : linked;
    const doubt = doubtfulChanceOf(prospect.url, sample, state);
    // The whole site counts as one more visit to each group.
    const pages = doubt ?? (own.pages + (all.pages + 1) / (all.visits + 1)) / (own.visits + 1);
    return { ...prospect, pages, visits: doubt ?? 1, bytes: pages * (own.pages ? own.bytes / own.pages : meanBytes) };
  });
}

export function wasRequested({ checkedAt, reason }: PageRecord): boolean {
  return checkedAt !== undefined && reason !== 'robots';
}

export function sum<Item>(items: readonly Item[], valueOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

/** The largest group first. */
export function grouped(
  prospects: readonly Prospect[],
  keysOf: (prospect: Prospect) => string[],
): [string, Prospect[]][] {
  const groups = new Map<string, Prospect[]>();
  for (const prospect of prospects)
    for (const key of new Set(keysOf(prospect))) (groups.get(key) ?? groups.set(key, []).get(key)!).push(prospect);
  return [...groups].sort(([a, first], [b, second]) => second.length - first.length || (a < b ? -1 : 1));
}

function noYield(): Yield {
  return { visits: 0, pages: 0, bytes: 0 };
}

/** For a URL whose families all have yet to prove that they bring pages: the best of their chances. */
function doubtfulChanceOf(url: string, sample: Sample, { store, profile }: CrawlState): number | undefined {
  const sighted = store.sql.rows<{ family: string }>('SELECT family FROM sightings WHERE url = ?', url);
  const keys = sample.openProbes.has(url) ? [sample.openProbes.get(url)!] : sighted.map(({ family }) => family);
  const families = keys.map((key) => profile.families.get(key));
  if (families.length === 0 || families.some((family) => !family || isTrusted(family))) return undefined;
  return Math.max(...(families as Family[]).map(chanceOf));
}

function chanceOf({ kind, turn, pages, variants }: Family): number {
  const prior = turn !== Turn.pages ? 0 : kind === 'echo' ? 0.5 : 1;
  return (pages + prior) / (pages + variants + 1);
}
