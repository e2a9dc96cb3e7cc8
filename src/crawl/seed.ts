import type { Problem } from '../model.js';
import { DEFAULT_MAX_PAGES } from '../options/schema.js';
import { isSameSite, pageUrl } from '../url.js';
import { MAX_BODY_BYTES } from '../visit/fetch/body.js';
import type { Pass } from '../visit/fetch/follow.js';
import type { Politeness } from '../visit/politeness.js';
import { START } from './admission.js';
import type { SitemapEntry } from './discover/sitemap-formats.js';
import { SitemapLog } from './discover/sitemap-log.js';
import { SitemapReader, type SitemapReading } from './discover/sitemaps.js';
import type { Survey } from './map/survey.js';
import type { CrawlState } from './state.js';
import { optionsAt } from '../options/sites.js';

/** So that the cap chooses among all the pages of a small site. Under a Crawl-delay, one list has to do. */
const LISTS_BEFORE_CAP = 5;

/** Whether this run left sitemaps unread because the queue already held more pages than its cap. */
export function hasUnreadSitemaps({ store }: CrawlState): boolean {
  return store.records.meta<boolean>('hasUnreadSitemaps') ?? false;
}

/** For a new run. Call inside a transaction. */
export function forgetSitemaps({ store }: CrawlState): void {
  new SitemapLog(store.sql).clear();
  store.records.setMeta('hasUnreadSitemaps', false);
}

/** Admits the pages that the site's sitemaps list, until there are enough for the cap. Called again, it reads on. */
export async function seedFromSitemaps(state: CrawlState, politeness: Politeness, survey?: Survey): Promise<void> {
  const { options, scope, store, queue, warn } = state;
  if (options.retryFailed || options.urls) return;
  const named = new Set<string>();
  const ownRoots = scope.roots.filter((root) => {
    const { sitemap, noSitemap, maxDepth } = optionsAt(root, options);
    if (sitemap === false || noSitemap) return false;
    for (const url of sitemap ?? []) named.add(url);
    return !sitemap?.length && maxDepth === undefined;
  });
  if (named.size + ownRoots.length === 0) return;

  const cap = (options.maxPages ?? DEFAULT_MAX_PAGES) || Infinity;
  const last = scope.roots.at(-1)!;
  const rules = optionsAt(last, options).ignoreRobots ? undefined : await politeness.robots.rulesFor(last);
  const leastLists = rules && 'crawlDelayMs' in rules && rules.crawlDelayMs > 0 ? 1 : LISTS_BEFORE_CAP;
  const reader = new SitemapReader({
    roots: scope.roots,
    download: downloaderFor(politeness),
    maxBytes: MAX_BODY_BYTES,
    log: new SitemapLog(store.sql),
    hasEnough: (lists) =>
      survey?.hasEnoughSitemaps(lists, state) ??
      (lists >= leastLists && queue.counts.pages + queue.counts.pending > cap),
    onPages: (pages, sitemapUrl) => store.transaction(() => admit(pages, sitemapUrl, state)),
    warn,
  });

  for (const url of named) await reader.readTree(new URL(url).href, 'named');
  for (const root of ownRoots) await readOwnSitemaps(root, reader, politeness);
  store.records.setMeta('hasUnreadSitemaps', reader.hasStoppedEarly);
}

async function readOwnSitemaps(root: string, reader: SitemapReader, { robots }: Politeness): Promise<void> {
  const rules = await robots.rulesFor(root);
  const listed = 'kind' in rules ? [] : rules.sitemaps.flatMap((url) => URL.parse(url, root)?.href ?? []);
  for (const url of listed) await reader.readTree(url, 'named');
  if (listed.some((url) => /^https?:/.test(url) && isSameSite(url, root))) return;
  await reader.readTree(new URL('/sitemap.xml', root).href, 'guessed');
  // Documentation that is published into a folder brings its own.
  await reader.readTree(`${root}sitemap.xml`, 'guessed');
}

function downloaderFor(politeness: Politeness): SitemapReading['download'] {
  return async (start) => {
    let url = start;
    const enter = (hop: string): Promise<Pass | Problem> => politeness.enter((url = hop));
    const answer = await politeness.downloader({ enter })(start);
    return { answer, url };
  };
}

/** Returns a warning, if the list deserves one. */
function admit(pages: readonly SitemapEntry[], sitemapUrl: string, state: CrawlState): string | undefined {
  const { scope, admission } = state;
  const { roots } = scope;
  let onSite = 0;
  let warning: string | undefined;
  for (const { loc, lastmod } of pages) {
    let url = pageUrl(loc, sitemapUrl);
    if (!url) continue;
    if (!scope.hasOrigin(url)) {
      // A site that moved to https or www often leaves its sitemap behind.
      const root = roots.find((own) => isSameSite(own, url!));
      if (!root) continue;
      const [listed, own] = [new URL(url).origin, new URL(root).origin];
      url = own + url.slice(listed.length);
      warning ??= `A sitemap lists pages under ${listed}; they were looked for under ${own}.`;
    }
    onSite++;
    admission.offer(url, { ...START, foundOn: sitemapUrl, lastmod: Date.parse(lastmod ?? '') || null });
  }
  return onSite > 0 ? warning : `Sitemap ${sitemapUrl} lists only pages of another origin; they were not requested.`;
}
