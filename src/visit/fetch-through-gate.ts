import type { Image } from '../convert/image.js';
import type { Problem } from '../model.js';
import { ACCEPT_IMAGE } from './assets/downloads.js';
import { follow, type Fetched, type Followed, type FollowRequest, type Hop } from './fetch/follow.js';
import type { SentFrame } from './source-format.js';
import type { Known } from './types.js';
import type { VisitContext } from './context.js';

const ACCEPT_HTML = 'text/html,application/xhtml+xml;q=0.9,*/*;q=0.8';
const ACCEPT_MARKDOWN = 'text/markdown,text/html;q=0.9,*/*;q=0.8';

export function fetchThroughGate(
  url: string,
  enter: FollowRequest<Problem | Known>['enter'],
  { client, gate, options, signal }: VisitContext,
  hops?: readonly Hop[],
  accept = options.acceptMarkdown ? ACCEPT_MARKDOWN : ACCEPT_HTML,
): Promise<Followed<Problem | Known>> {
  return follow(client, url, {
    headers: { accept },
    timeoutMs: options.timeout * 1000,
    retries: options.retries,
    rest: (host, ms) => gate.rest(host, ms),
    enter,
    hops,
    signal,
  });
}

function fetchPart(url: string, purpose: 'frame' | 'asset', context: VisitContext): Promise<Followed<Problem | Known>> {
  const enter: FollowRequest<Problem | Known>['enter'] = (hop, hops) =>
    context.gate.enter(hop, purpose, hops.length > 0);
  return fetchThroughGate(url, enter, context, [], purpose === 'asset' ? ACCEPT_IMAGE : undefined);
}

export async function fetchFrame(src: string, context: VisitContext): Promise<SentFrame | string | undefined> {
  const { url, end } = await fetchPart(src, 'frame', context);
  if (end.kind !== 'response') return end.kind === 'failed' ? end.detail : undefined;
  if (end.status === 404 || end.status === 410) return undefined;
  if (end.status >= 300) return `HTTP ${end.status}`;
  const contentType = end.headers['content-type'] ?? 'text/html';
  return /html/i.test(contentType) ? { url, contentType, bytes: end.bytes } : undefined;
}

export async function downloadImage(url: string, context: VisitContext): Promise<Image> {
  if (!/^https?:/.test(url)) return { cause: 'it is not an http or https URL' };
  // A gate calls only pages known.
  return context.images.get(url, async () => (await fetchPart(url, 'asset', context)).end as Fetched | Problem);
}
