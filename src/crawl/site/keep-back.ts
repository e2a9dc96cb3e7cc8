import type { Metadata } from '../../model.js';
import { pageUrl } from '../../url.js';
import type { Entry } from '../frontier/queue.js';
import type { CrawlState } from '../state.js';
import { isChain } from './chains.js';
import { Turn, WANTED } from './family.js';
import type { PageOutcome } from './probes.js';
import { optionsAt } from '../../options/sites.js';

/** Keeps a page out of the export until it is judged, if it may be a variant. Start URLs and those of a sitemap never are. */
export function keepBack(outcome: PageOutcome, entry: Entry, state: CrawlState): boolean {
  const { url } = outcome;
  const { probes } = state.profile;
  if (entry.depth === 0 || entry.counted || optionsAt(url, state.options).allUrls) return false;
  const probe = probes.get(url);
  if (probe?.family === WANTED) return false;
  if (probe?.state !== 'sent') {
    const { metadata } = outcome.kind === 'converted' ? outcome.conversion : state.store.records.get(url)!.page!;
    const family = probe && !isChain(probe.family) ? probe.family : '';
    if (!canonicalOf(url, metadata) && !(metadata.noindex && family)) return false;
    probes.add({ url, base: null, cue: '', ledBy: null, ...probe, state: 'sent', family, turn: Turn.pages });
  }
  probes.keepBack(outcome);
  return true;
}

/** The other page of the same origin that a page names as canonical. */
export function canonicalOf(url: string, { canonicalUrl }: Metadata): string | undefined {
  const canonical = canonicalUrl === undefined || canonicalUrl === url ? undefined : pageUrl(canonicalUrl);
  const isOther = canonical && canonical !== url && canonical !== url.split('#')[0];
  return isOther && new URL(canonical).origin === new URL(url).origin ? canonical : undefined;
}
