import { STATUS_CODES } from 'node:http';
import type { Hop, Pass } from './fetch/follow.js';
import type { Problem } from '../model.js';
import { withoutSessionIds } from '../session-ids.js';
import { looksLikeSignIn, pageUrl } from '../url.js';
import type { PageResponse, VisitContext } from './context.js';
import { fetchThroughGate } from './fetch-through-gate.js';
import type { ClientRedirect } from './make-page.js';
import { readPage } from './read-page.js';
import { convertSent, wallProblem } from './converted-copy.js';
import { warmBrowserFor } from './render-response.js';
import { freshnessOf, isChallenge, isPart } from './response-facts.js';
import { changesNothing, suspectsAmong } from './session-check.js';
import type { Ending, Gate, Known, Outcome, Task } from './types.js';

/** A page whose links may carry a session id is asked for again, since an id changes between responses. */
export async function visit(task: Task, context: VisitContext): Promise<Outcome> {
  const { sessionIds: known } = task;
  const first = await visitOnce(task, { ...context, ignoredParams: known?.ignored });
  const suspects = known && first.kind === 'converted' ? suspectsAmong(first.url, first.conversion.links, known) : [];
  if (!known || first.kind !== 'converted' || suspects.length === 0) return first;
  const again = (ignored: readonly string[]): Promise<Outcome> =>
    visitOnce(
      { ...task, renderAdvice: first.rendering.rendered ? 'render' : task.renderAdvice },
      { ...context, ignoredParams: [...known.ignored, ...ignored] },
    );
  const second = await again([]);
  if (second.kind !== 'converted') return first;
  const ignored = suspects.filter((name) =>
    changesNothing(name, first.url, first.conversion.links, second.conversion.links),
  );
  const sessionIds = { ignored, stable: suspects.filter((name) => !ignored.includes(name)) };
  return { ...(ignored.length > 0 ? await again(ignored) : first), task, sessionIds };
}

async function visitOnce(task: Task, context: VisitContext): Promise<Outcome> {
  const identityOf = (url: string): string => withoutSessionIds(pageUrl(url)!, context.ignoredParams);
  let next = task.url;
  let earlierHops: readonly Hop[] = [];
  for (;;) {
    const enter = async (url: string, hops: readonly Hop[]): Promise<Pass | Problem | Known> => {
      const entry = await enterPage(task, url, hops, context.gate);
      if (entry.kind !== 'pass') return entry;
      // The validators of a URL with an id in it are not those of the page that it stands for.
      const freshness = identityOf(url) === pageUrl(url) ? entry.freshness : undefined;
      return { kind: 'pass', freshness, isTrial: task.purpose === 'page' && hops.length === 0 };
    };
    const { end, hops, remainingMs, ...landing } = await fetchThroughGate(next, enter, context, earlierHops);
    const url = identityOf(landing.url);
    const checkedAt = new Date().toISOString();
    const ending = end.kind === 'response' ? await read({ url, response: end, remainingMs }, task, context) : end;
    if (ending.kind !== 'client-redirect')
      return { task, url, hops: hops.map((hop) => ({ ...hop, url: identityOf(hop.url) })), checkedAt, ...ending };
    earlierHops = [...hops, { url, status: 200 }];
    next = ending.to;
  }
}

async function enterPage(task: Task, url: string, hops: readonly Hop[], gate: Gate): Promise<Pass | Problem | Known> {
  const toSignIn = hops.length > 0 && looksLikeSignIn(url) && !looksLikeSignIn(task.url);
  const wall = (): Problem => wallProblem('login-wall', `it redirects to the sign-in page ${url.split('?')[0]}`);
  if (toSignIn && !mayBeMove(task, url, hops)) return wall();
  const entry = await gate.enter(url, task.purpose, hops.length > 0 && pageUrl(url) !== task.url);
  if (toSignIn && entry.kind === 'skipped') return wall();
  // The browser needs the bytes, so a page that is bound for it is asked for unconditionally.
  return entry.kind === 'pass' && task.renderAdvice ? { kind: 'pass' } : entry;
}

// A page about signing in can move for good like any other; there the content decides, if we may read it.
function mayBeMove(task: Task, url: string, hops: readonly Hop[]): boolean {
  const { origin, search } = new URL(url);
  return task.purpose !== 'start' && hops.every(isPermanent) && origin === new URL(task.url).origin && !search;
}

export function isPermanent({ status }: Hop): boolean {
  return status === 301 || status === 308;
}

async function read(page: PageResponse, task: Task, context: VisitContext): Promise<Ending | ClientRedirect> {
  context.onResponse?.(page);
  const { response } = page;
  const { status: httpStatus, freshness: previous } = response;
  if (httpStatus === 304 && previous) return { kind: 'unchanged', httpStatus, freshness: previous };
  if (isChallenge(response)) return { ...wallProblem('bot-challenge', `HTTP ${httpStatus}`), httpStatus };
  if (httpStatus >= 300) return { ...(await statusProblem(page, context)), httpStatus };
  if (isPart(response))
    return {
      kind: 'failed',
      reason: 'incomplete',
      detail: 'HTTP 206: the server sent only a part of the page',
      httpStatus,
    };
  const freshness = freshnessOf(response);
  if (freshness.bytesDigest === previous?.bytesDigest) return { kind: 'unchanged', httpStatus, freshness };
  if (task.purpose === 'start') warmBrowserFor(page, context);
  const made = await readPage(page, task.renderAdvice, context);
  if (made.kind === 'client-redirect') return made;
  return made.kind === 'converted' ? { ...made, httpStatus, freshness } : { ...made, httpStatus };
}

async function statusProblem(page: PageResponse, context: VisitContext): Promise<Problem> {
  const { status, bytes } = page.response;
  const detail = `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  if (status === 404 || status === 410)
    return { kind: 'broken', reason: status === 404 ? 'not-found' : 'gone', detail };
  if (status === 401) return wallProblem('login-wall', detail);
  if ([403, 429, 503].includes(status) && bytes.length > 0) {
    const wall = (await convertSent(page, context)).signals?.wall;
    if (wall && wall !== 'not-found-view') return wallProblem(wall, detail);
  }
  return { kind: 'failed', reason: status === 429 ? 'rate-limited' : 'http-error', detail };
}
