import { isBarredFromCookies } from './fetch/access.js';
import type { RenderResult } from './render/index.js';
import { steerFor } from './steering.js';
import type { PageResponse, VisitContext } from './context.js';

/** Runs a page that was already fetched in the browser. */
export async function render(
  { url, response, remainingMs }: PageResponse,
  context: VisitContext,
): Promise<RenderResult> {
  const { client, gate, signal } = context;
  return (await context.renderer()).render({
    url,
    bytes: response.bytes,
    headers: response.headers,
    cookies: client.cookies.forBrowser(url),
    relay: {
      isNeededFor: (resource) => isBarredFromCookies(resource, url, client.access),
      get: (resource, headers) =>
        client.get(resource, { headers, timeoutMs: remainingMs, signal }).then(
          (answer) => (answer.kind === 'response' ? answer : undefined),
          () => undefined,
        ),
    },
    waitFor: context.options.waitFor,
    steer: steerFor(url, context),
    timeoutMs: Math.max(1, Math.round(remainingMs)),
    signal,
    pace: {
      takeTurn: async (resource, isOwn) =>
        (await gate.enter(resource, isOwn ? 'resource' : 'third-party', false)).kind === 'pass',
      refund: (resource) => gate.refund(resource),
      // It fails only when the visit is over.
      rest: (resource, ms) => void gate.rest(resource, ms).catch(() => undefined),
    },
    admitFrame: (frame) =>
      gate.enter(frame, 'frame', false).then(
        ({ kind }) => kind === 'pass',
        () => false,
      ),
  });
}
