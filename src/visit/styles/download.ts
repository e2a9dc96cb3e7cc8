import type { SheetAnswer } from '../../sheet.js';
import type { Problem } from '../../model.js';
import type { HttpClient } from '../fetch/client.js';
import { follow, isOutage, type FollowRequest } from '../fetch/follow.js';
import { MAX_SHEET_BYTES, readSheet } from './source.js';

/** Pages wait for their sheets, and can do without them. */
const PATIENCE = { timeoutMs: 10_000, retries: 1 };
const PASSING_CAUSES: readonly Problem['reason'][] = ['network', 'timeout', 'robots-unreachable', 'rate-limited'];

export async function downloadSheet(
  client: HttpClient,
  url: string,
  policy: FollowRequest<Problem>,
): Promise<SheetAnswer> {
  const { url: landing, end } = await follow(client, url, {
    ...policy,
    headers: { accept: 'text/css,*/*;q=0.1' },
    cutAtBytes: MAX_SHEET_BYTES + 1,
    timeoutMs: Math.min(policy.timeoutMs, PATIENCE.timeoutMs),
    retries: Math.min(policy.retries, PATIENCE.retries),
  });
  if (end.kind !== 'response') return PASSING_CAUSES.includes(end.reason) ? 'failed' : 'unread';
  const { status, bytes } = end;
  if (status === 404 || status === 410) return 'absent';
  if (status >= 300) return isOutage(status) ? 'failed' : 'unread';
  if (bytes.length > MAX_SHEET_BYTES) return 'unread';
  const start = bytes.toString('utf8', 0, 1024).trim();
  // A site that answers every address with a page, or with an error in words or JSON, has no such sheet.
  const isSheet = !/^(?:<[!?]?[a-z]|\{)/i.test(start) && (bytes.includes('{') || /[/@]/.test(start[0] ?? ''));
  return isSheet ? readSheet(bytes, landing) : 'absent';
}
