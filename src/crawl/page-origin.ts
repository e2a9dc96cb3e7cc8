import { hash } from 'node:crypto';
import type { ChangeCause, PageOrigin, PageRecord, StoredPage } from '../store/record.js';
import type { Entry } from './frontier/queue.js';
import type { ConvertedOutcome } from './review/proposals.js';
import type { CrawlState } from './state.js';

/** What a new copy was made from. */
export function originOf(
  outcome: ConvertedOutcome,
  { lastmod }: Entry,
  previous: PageRecord | undefined,
  state: CrawlState,
): PageOrigin {
  const { url, rendering, freshness, isSelfContained } = outcome;
  const { selector, remove = [], wholePage = false } = state.rulesFor(url);
  const rules = hash('sha1', JSON.stringify([selector, remove, wholePage]), 'base64').slice(0, 8);
  const hadMatch = selector && previous?.page && hadSelectorMatch(previous.page, selector, rules);
  return {
    freshness,
    isSelfContained,
    lastmod: lastmod ?? undefined,
    failures: rendering.failedRequests?.map((request) => failureKindOf(request, url)),
    settings: state.settingsDigestOf(url),
    rules,
    isSelectorLost: (outcome.conversion.isSelectorUnmatched && hadMatch && !state.options.confirmChanges) || undefined,
  };
}

/** A page on which the selector never matched has lost nothing. */
function hadSelectorMatch({ origin, quality }: StoredPage, selector: string, rules: string): boolean {
  if ((origin?.rules ?? rules) !== rules) return false;
  return origin?.isSelectorLost ?? !quality.warnings.some((warning) => warning.includes(`"${selector}"`));
}

export function causeOf(before: PageOrigin | undefined, now: PageOrigin): ChangeCause {
  if (!before || before.settings === now.settings) return 'site';
  const sameBytes = before.freshness.bytesDigest === now.freshness.bytesDigest && before.isSelfContained;
  return sameBytes ? 'settings' : 'site-and-settings';
}

/** Some requests always fail, such as a tracker's or a guest's for an account, under addresses that vary. */
export function failureKindOf(request: string, page: string): string {
  const origin = URL.parse(request)?.origin ?? '';
  return origin === new URL(page).origin ? request.replace(/[\w-]*\d[\w-]*/g, '0') : origin;
}
