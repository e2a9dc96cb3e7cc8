import { urlOf } from '../../link.js';
import { siteAt } from '../../options/sites.js';
import type { SitemapNote } from '../discover/sitemap-log.js';
import { hostOf } from '../frontier/hosts.js';
import type { CrawlState } from '../state.js';
import { grouped, sum, wasRequested, type Prospect } from './prospects.js';
import type { Estimate, SiteMap } from './types.js';

/** A sitemap that lists all articles still leaves out their archives. One with less than this share is stale. */
const LISTED_SHARE = 1 / 3;

/** How fast the sample went. */
export interface Pace {
  readonly secondsSpent: number;
  readonly durations: ReadonlyMap<string, number>;
  /** The least time between two requests to each origin, in seconds. */
  readonly gaps: ReadonlyMap<string, number>;
}

/** A URL that was met, and how many of the crawl's it stands for. */
interface Weighted {
  readonly prospect: Prospect;
  readonly weight: number;
}

/** @param named the sitemaps that robots.txt names, or nothing when the reading came to its end. */
export function sitemapsOf(
  prospects: readonly Prospect[],
  named: readonly string[] | undefined,
  state: CrawlState,
): SiteMap['sitemaps'] {
  const rows = state.store.sql.rows<{ url: string; note: string }>('SELECT * FROM sitemaps');
  const notes = new Map(rows.map(({ url, note }) => [url, JSON.parse(note) as SitemapNote]));
  const known = named ? [...named, ...[...notes.values()].flatMap(({ children }) => children)] : [];
  const unread = new Set(known.filter((url) => !notes.has(url)));
  return {
    read: sum([...notes.values()], ({ listsPages }) => Number(listsPages)),
    unread: unread.size,
    urls: sum(prospects, ({ isListed, foundOn }) => Number(isListed && notes.has(foundOn ?? ''))),
  };
}

export function estimateOf(
  prospects: readonly Prospect[],
  sitemaps: SiteMap['sitemaps'],
  pace: Pace,
  cap: number,
  state: CrawlState,
): Estimate {
  const known = sum(prospects, ({ pages }) => pages);
  const listed = listedPagesOf(prospects);
  const inUnread = (listed / (sitemaps.read || 1)) * sitemaps.unread;
  const unseen = Math.max(inUnread, unseenBehindLinks(prospects, state));
  const growth = known > 0 ? (known + unseen) / known : 1;
  const bases = grouped(prospects, ({ url }) => [hostOf(url)]).map(([, ofHost]) =>
    basisOf(ofHost, sitemaps, unseen > inUnread ? growth : 1),
  );
  const weighted = withinCaps(prospects, growth, cap, state);
  return {
    pages: Math.round(sum(weighted, ({ prospect, weight }) => prospect.pages * weight)),
    bytes: Math.round(sum(weighted, ({ prospect, weight }) => prospect.bytes * weight)),
    seconds: Math.ceil(pace.secondsSpent * Math.min(1, cap / (known || 1)) + secondsFor(weighted, pace, state)),
    basis: (['links', 'sitemap'] as const).find((basis) => bases.includes(basis)) ?? 'count',
    unseen: Math.round(sum(weighted, ({ prospect, weight }) => prospect.pages * Math.max(0, weight - 1))),
  };
}

/** Each URL stands for `growth` of the crawl's, or for as many as its site's cap and the general one leave room for. */
function withinCaps(prospects: readonly Prospect[], growth: number, cap: number, { options }: CrawlState): Weighted[] {
  const bySite = grouped(prospects, ({ url }) => [siteAt(url, options.sites)?.url ?? '']).map(([, ofSite]) => {
    const known = sum(ofSite, ({ pages }) => pages);
    const ownCap = siteAt(ofSite[0]!.url, options.sites)?.maxPages || Infinity;
    return { ofSite, known, weight: Math.min(growth, ownCap / known) };
  });
  const share = Math.min(1, cap / sum(bySite, ({ known, weight }) => known * weight));
  return bySite.flatMap(({ ofSite, weight }) => ofSite.map((prospect) => ({ prospect, weight: weight * share })));
}

function listedPagesOf(prospects: readonly Prospect[]): number {
  return sum(prospects, ({ isListed, foundOn, pages }) => (isListed && foundOn ? pages : 0));
}

/** @param growth by which pages behind unvisited links multiply the known ones. */
function basisOf(prospects: readonly Prospect[], sitemaps: SiteMap['sitemaps'], growth: number): Estimate['basis'] {
  if (sitemaps.unread === 0 && prospects.every(({ record }) => record)) return 'count';
  const listed = listedPagesOf(prospects);
  const isListed = sitemaps.urls > 0 && listed > sum(prospects, ({ pages }) => pages) * growth * LISTED_SHARE;
  return isListed ? 'sitemap' : 'links';
}

/**
 * Pages that only unvisited ones link to. Where many were met on just one visited page of a group, and few on two, the
 * rest of that group will bring more. This is Chao and Lin's lower bound for a sample without replacement.
 */
function unseenBehindLinks(prospects: readonly Prospect[], { store }: CrawlState): number {
  const referrers = new Map<string, string[]>();
  const brought = new Map<string, { once: number; twice: number }>();
  for (const { url } of prospects.filter(({ record }) => record?.page)) {
    brought.set(url, { once: 0, twice: 0 });
    for (const target of new Set(store.records.links(url).map(urlOf)))
      if (target !== url) referrers.set(target, [...(referrers.get(target) ?? []).slice(0, 2), url]);
  }
  for (const { url, isListed, pages } of prospects) {
    const from = isListed ? [] : (referrers.get(url) ?? []);
    if (from.length > 2) continue;
    for (const page of from) brought.get(page)![from.length === 1 ? 'once' : 'twice'] += pages / from.length;
  }
  return sum(
    grouped(prospects, ({ group }) => [group]),
    ([, members]) => {
      const visited = members.flatMap(({ url }) => brought.get(url) ?? []).sort((a, b) => b.once - a.once);
      const unvisited = sum(members, ({ record, pages }) => (record ? 0 : pages));
      // An index that links to everything has no like, so the richest page counts as the next one does.
      const once = sum(visited, (page) => Math.min(page.once, visited[1]?.once ?? 0));
      const twice = sum(visited, (page) => page.twice);
      return once > 0 && unvisited > 0 ? once ** 2 / (2 * twice + (once * visited.length) / unvisited) : 0;
    },
  );
}

/** The visits that are left take as long as the slowest host's pace, or as the sample's did, whichever is longer. */
function secondsFor(weighted: readonly Weighted[], { durations, gaps }: Pace, { options }: CrawlState): number {
  const visitsTo = (origin: string): number =>
    sum(weighted, ({ prospect: { url, visits }, weight }) => (url.startsWith(origin) ? visits * weight : 0));
  const timed = weighted
    .map(({ prospect }) => prospect)
    .filter(({ url, record }) => record && wasRequested(record) && durations.has(url));
  // Medians, since the first visits also wait for threads and the browser to start.
  const seconds = sum([true, false], (isRendered) => {
    const alike = timed.filter(({ record }) => (record!.page?.rendered ?? false) === isRendered);
    const sorted = alike.map(({ url }) => durations.get(url)!).sort((first, second) => first - second);
    return (sorted[sorted.length >> 1] ?? 0) * sorted.length;
  });
  const working = (visitsTo('') * seconds) / (timed.length || 1) / options.concurrency;
  return Math.max(working, ...[...gaps].map(([origin, gap]) => visitsTo(`${origin}/`) * gap));
}
