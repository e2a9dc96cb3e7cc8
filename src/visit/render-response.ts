import { isBarredFromCookies } from './fetch/access.js';
import type { RenderResult } from './render/index.js';
import { socketRulesFor } from './render/socket-rules.js';
import { steerFor } from './steering.js';
import type { PageResponse, VisitContext } from './context.js';

const SCRIPT = /<script\b(?![^<>]{0,200}json)/i;

/** A start page with scripts is rendered, if only as a sample, so the browser can start while it is converted. */
export function warmBrowserFor({ response: { headers, bytes } }: PageResponse, context: VisitContext): void {
  if (context.options.render === 'never' || !/html/i.test(headers['content-type'] ?? '')) return;
  if (!SCRIPT.test(bytes.toString('latin1'))) return;
  context
    .renderer()
    .then((renderer) => renderer.warmUp())
    // Rendering meets the same failure, and tells of it.
    .catch(() => undefined);
}

/** Runs a page that was already fetched in the browser. */
export async function render(
  { url, response, remainingMs }: PageResponse,
  context: VisitContext,
): Promise<RenderResult> {
  const { client, gate, signal } = context;
  const cookies = client.cookies.forBrowser(url);
  return (await context.renderer()).render({
    url,
    bytes: response.bytes,
    headers: response.headers,
    cookies,
    relay: {
      socketRules: socketRulesFor(url, cookies, client.access),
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
