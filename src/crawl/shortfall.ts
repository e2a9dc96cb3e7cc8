import type { Setback } from '../model.js';
import type { Outcome } from '../visit/types.js';
import type { CrawlState } from './state.js';

/** Why a page that did arrive must not replace the stored copy, if there is a reason. */
export function shortfallOf(outcome: Outcome, state: CrawlState): Setback | undefined {
  if (outcome.kind !== 'converted' || (outcome.isSelfContained && !outcome.isHollow && !outcome.rendering.finding))
    return undefined;
  const { url, conversion, rendering, freshness, httpStatus } = outcome;
  const stored = state.store.records.get(url)?.page;
  if (!stored) return undefined;
  const body = state.store.records.body(url).trimEnd();
  const isShorter = conversion.markdown.length < body.length;
  const failure = (reason: 'empty' | 'incomplete', detail: string): Setback => ({
    kind: 'failed',
    reason,
    detail,
    httpStatus,
  });

  if (outcome.isHollow && (isShorter || !stored.quality.partial))
    return failure('empty', 'the page came as an empty shell this time');
  if (conversion.quality.partial && !stored.quality.partial && isShorter)
    return failure('incomplete', `only a part came this time: ${conversion.quality.warnings.join('; ')}`);
  if (!stored.rendered) return undefined;

  const isSameShell =
    stored.origin?.freshness.bytesDigest === freshness.bytesDigest &&
    stored.origin.settings === state.settingsDigestOf(url);
  if (isSameShell && !rendering.rendered && conversion.markdown.length * 2 < body.length)
    return failure('empty', "the page's scripts added nothing this time");
  return undefined;
}
