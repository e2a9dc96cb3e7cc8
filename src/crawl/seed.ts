import { SitemapReader } from './discover/sitemaps.js';
import { MAX_BODY_BYTES } from '../visit/fetch/body.js';
import type { Pass } from '../visit/fetch/follow.js';
import type { Problem } from '../model.js';
import { isSameSite, pageUrl } from '../url.js';
import type { Politeness } from '../visit/politeness.js';
import { START } from './admission.js';
import type { CrawlState } from './state.js';

/** Admits the pages that the site's sitemaps list. */
export async function seedFromSitemaps(state: CrawlState, politeness: Politeness): Promise<void> {
  const { options, scope, store, admission, warn } = state;
  if (options.sitemap === false || options.noSitemap || options.retryFailed) return;
  const named = options.sitemap ?? [];
  if (named.length === 0 && options.maxDepth !== undefined) return;

  const enter = async (url: string): Promise<Pass | Problem> =>
    /^https?:/.test(url) && [...scope.roots, ...named].some((own) => isSameSite(own, url))
      ? politeness.enter(url)
      : { kind: 'skipped', reason: 'out-of-scope', detail: 'it is on another host; name it with --sitemap to read it' };
  const reader = new SitemapReader({
    download: politeness.downloader({ enter }),
    maxBytes: MAX_BODY_BYTES,
    warn,
    onPages(pages, sitemapUrl) {
      let onSite = 0;
      store.transaction(() => {
        for (const { loc, lastmod } of pages) {
          const url = pageUrl(loc, sitemapUrl);
          if (!url || !scope.hasOrigin(url)) continue;
          onSite++;
          admission.offer(url, { ...START, foundOn: sitemapUrl, lastmod: Date.parse(lastmod ?? '') || null });
        }
      });
      if (onSite === 0 && pages.length > 0)
        warn(`Sitemap ${sitemapUrl} lists only pages of another origin; they were not requested.`);
    },
  });

  for (const url of named) await reader.readTree(new URL(url).href, 'named');
  if (named.length > 0) return;
  for (const root of scope.roots) {
    const rules = await politeness.robots.rulesFor(root);
    const listed = 'kind' in rules ? [] : rules.sitemaps.flatMap((url) => URL.parse(url, root)?.href ?? []);
    for (const url of listed) await reader.readTree(url, 'named');
    if (listed.some((url) => /^https?:/.test(url) && isSameSite(url, root))) continue;
    await reader.readTree(new URL('/sitemap.xml', root).href, 'guessed');
    // Documentation that is published into a folder brings its own.
    await reader.readTree(`${root}sitemap.xml`, 'guessed');
  }
}
