import { pageUrl } from '../url.js';
import type { PageOrigin } from '../store/record.js';
import type { Politeness } from '../visit/politeness.js';
import type { Gate } from '../visit/types.js';
import { captureOf } from './page-origin.js';
import type { Site } from './site.js';
import { isMadeUp } from './site/not-found.js';
import type { CrawlState } from './state.js';
import { optionsAt } from '../options/sites.js';
import { steeringOf } from '../visit/steering.js';
import { filterRefusalOf } from './discover/url-filter.js';

const FEW_STARTS = 8;

/** Puts the crawl's rules, robots.txt and the pace before every request that a visit makes. */
export function crawlGate(state: CrawlState, site: Site, politeness: Politeness): Gate {
  const { admission, sampling, queue, store } = state;
  return {
    async enter(url, purpose, isRedirect) {
      if (purpose === 'resource' || purpose === 'third-party') return politeness.enterFromPage(url, purpose);
      if (purpose === 'asset') return politeness.enter(url);
      const page = pageUrl(url);
      if (!page) return { kind: 'skipped', reason: 'out-of-scope', detail: 'not an http or https URL' };
      const isChecked = purpose === 'frame' || isRedirect;
      const refusal = isChecked && (purpose === 'start' ? site.startHopRefusal(page) : admission.refusalOf(page));
      if (refusal) return refusal;
      const filtered = purpose !== 'start' && !isMadeUp(page) && (await filterRefusalOf(page, state.options));
      if (filtered) return filtered;
      if (purpose === 'frame') return politeness.enter(url);
      const entry = isRedirect && purpose === 'page' ? queue.get(page) : undefined;
      if (entry?.state === 'done' && store.records.get(page)?.status === 'ok') return { kind: 'known' };
      const turn = await politeness.enter(url);
      return turn.kind === 'pass' ? { kind: 'pass', freshness: reusableOrigin(page, state)?.freshness } : turn;
    },
    rest: (url, ms) => politeness.rest(url, ms),
    refund: (url) => politeness.pacer.refund(url),
    sheet: (url) => state.sheets.get(url, () => politeness.sheet(url)),
    renderAdviceFor: (url, traits) =>
      Promise.resolve(
        store.records.get(url)?.page?.rendered
          ? 'render'
          : isMadeUp(url)
            ? undefined
            : sampling.plan(url, traits, roleOf(url, state)),
      ),
  };
}

/** In a long list of start URLs, each is a page like any other. */
function roleOf(url: string, { starts, profile }: CrawlState): 'start' | 'probe' | undefined {
  if (starts.length <= FEW_STARTS && starts.includes(url)) return 'start';
  return profile.probes.get(url)?.state === 'sent' ? 'probe' : undefined;
}

/** The stored copy's origin, if an unchanged response would prove that its source still holds. */
export function reusableOrigin(url: string, state: CrawlState): PageOrigin | undefined {
  const { store, sampling } = state;
  const options = optionsAt(url, state.options);
  const page = store.records.get(url)?.page;
  const origin = page?.origin;
  // What a partial page lacks may arrive this time.
  if (!origin?.isSelfContained || page!.quality.partial || origin.capture !== captureOf(url, state)) return undefined;
  if (/html/.test(page!.source.type) && steeringOf(url, { options, rulesFor: state.rulesFor })) return undefined;
  return !store.records.hasSource(url) || (options.render === 'auto' && sampling.needsBrowser(url))
    ? undefined
    : origin;
}
