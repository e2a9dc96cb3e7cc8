import { hash } from 'node:crypto';
import type { Freshness } from '../model.js';
import type { ChangeCause, PageOrigin, PageRecord, StoredPage } from '../store/record.js';
import type { ExportedRecord } from '../store/records.js';
import type { SourcedPage } from '../visit/types.js';
import type { CrawlState } from './state.js';
import { optionsAt } from '../options/sites.js';

/** What a new copy was made from. */
export function pageOriginOf(
  outcome: SourcedPage & { readonly url: string; readonly freshness: Freshness },
  lastmod: number | null | undefined,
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
    sheets: outcome.sheets,
    capture: captureOf(url, state),
    isSelectorLost: (outcome.conversion.isSelectorUnmatched && hadMatch && !state.options.confirmChanges) || undefined,
  };
}

/** A page on which the selector never matched has lost nothing. */
function hadSelectorMatch({ origin, quality }: StoredPage, selector: string, rules: string): boolean {
  if ((origin?.rules ?? rules) !== rules) return false;
  return origin?.isSelectorLost ?? !quality.warnings.some((warning) => warning.includes(`"${selector}"`));
}

/** The options under which the same response gives the same source. */
export function captureOf(url: string, { options }: CrawlState): string {
  const { render, waitFor = '', acceptMarkdown } = optionsAt(url, options);
  return `${render}${acceptMarkdown ? ' markdown' : ''} ${waitFor}`.trim();
}

/** Whether today's converter and options would make the same of the page's source, and its images are all there. */
export function isCurrent({ key, page }: ExportedRecord, { store, settingsDigestOf }: CrawlState): boolean {
  const images = [...(page.assets ?? []), ...Object.values(page.imageAssets ?? {})];
  return (
    page.origin?.settings === settingsDigestOf(key) && images.every((name) => store.files.sizeOf(`assets/${name}`) > 0)
  );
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
