import type { Problem } from '../model.js';
import { addedWords } from '../visit/render-gain.js';
import { failureKindOf } from './page-origin.js';
import type { ConvertedOutcome } from './review/proposals.js';
import type { CrawlState } from './state.js';

/** What is known to have gone wrong in making this copy, if that has left it poorer than the stored one. */
export function regressionOf(outcome: ConvertedOutcome, state: CrawlState): Problem | undefined {
  const { url, conversion, rendering, freshness, isUnfilledShell, isSelfContained, httpStatus } = outcome;
  const { markdown, quality } = conversion;
  const isInDoubt = isUnfilledShell || !isSelfContained || rendering.finding;
  const stored = isInDoubt ? state.store.records.get(url)?.page : undefined;
  if (!stored) return undefined;

  const failure = (reason: 'empty' | 'incomplete', detail: string): Problem => ({
    kind: 'failed',
    reason,
    detail,
    httpStatus,
  });
  const body = state.store.records.body(url).trimEnd();
  const isShorter = markdown.length < body.length;
  const isSameShell =
    stored.origin?.freshness.bytesDigest === freshness.bytesDigest &&
    stored.origin.settings === state.settingsDigestOf(url);

  if (isUnfilledShell && (isShorter || !stored.quality.partial))
    return failure('empty', 'the page came as an empty shell this time');
  if (state.options.confirmChanges) return undefined;
  if (quality.partial && !stored.quality.partial && isShorter)
    return failure('incomplete', `only a part came this time: ${quality.warnings.join('; ')}`);
  if (!stored.rendered) return undefined;
  const outage = rendering.failedRequests?.find(
    (request) => !stored.origin?.failures?.includes(failureKindOf(request, url)),
  );
  if (outage && addedWords(markdown, body).length > 0)
    return failure('incomplete', `text is missing this time, and the page's request to ${outage} failed`);
  if (isSameShell && !rendering.rendered && markdown.length * 2 < body.length)
    return failure('empty', "the page's scripts added nothing this time");
  return undefined;
}
