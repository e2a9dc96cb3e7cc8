import type { Problem } from '../model.js';
import { addedWords } from '../visit/render-gain.js';
import type { Outcome } from '../visit/types.js';
import type { CrawlState } from './state.js';

const MAX_NOTICE_CHARACTERS = 300;
const OUTAGE_NOTICE =
  /\b((down for|under|undergoing|scheduled) maintenance|be (right )?back (soon|shortly)|(temporarily|service) unavailable|something went wrong|try again later|(failed|unable) to (load|fetch)|too many requests|internal server error|bad gateway|access denied)\b/i;

/** Why a page that did arrive must not replace the stored copy, if there is a reason. */
export function regressionOf(outcome: Outcome, state: CrawlState): Problem | undefined {
  if (outcome.kind !== 'converted') return undefined;
  const { url, conversion, rendering, freshness, isUnfilledShell, isSelfContained, httpStatus } = outcome;
  const { markdown, quality } = conversion;
  const notice = markdown.length <= MAX_NOTICE_CHARACTERS ? OUTAGE_NOTICE.exec(markdown)?.[0] : undefined;
  const isInDoubt = notice || isUnfilledShell || !isSelfContained || rendering.finding;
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
  if (notice && !OUTAGE_NOTICE.test(body)) return failure('empty', `the page says only "${notice}" this time`);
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

/** Some requests always fail, such as a tracker's or a guest's for an account, under addresses that vary. */
export function failureKindOf(request: string, page: string): string {
  const origin = URL.parse(request)?.origin ?? '';
  return origin === new URL(page).origin ? request.replace(/[\w-]*\d[\w-]*/g, '0') : origin;
}
