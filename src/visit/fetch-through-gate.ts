import { follow, type Followed, type FollowRequest, type Hop } from './fetch/follow.js';
import type { Problem } from '../model.js';
import type { Known } from './types.js';
import type { VisitContext } from './visit.js';

const ACCEPT_HTML = 'text/html,application/xhtml+xml;q=0.9,*/*;q=0.8';
const ACCEPT_MARKDOWN = 'text/markdown,text/html;q=0.9,*/*;q=0.8';

export function fetchThroughGate(
  url: string,
  enter: FollowRequest<Problem | Known>['enter'],
  { client, gate, options, signal }: VisitContext,
  hops?: readonly Hop[],
): Promise<Followed<Problem | Known>> {
  return follow(client, url, {
    headers: { accept: options.acceptMarkdown ? ACCEPT_MARKDOWN : ACCEPT_HTML },
    timeoutMs: options.timeout * 1000,
    retries: options.retries,
    rest: (host, ms) => gate.rest(host, ms),
    enter,
    hops,
    signal,
  });
}
