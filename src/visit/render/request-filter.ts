import type { CDPSession } from 'playwright';
import { encodingOf } from '../../convert/decode.js';
import { isPlainRead } from './reads.js';
import type { PausedRequest, RenderRequest, RenderSettings } from './types.js';
import type { WaitingRequests } from './waiting-requests.js';

const SKIPPED_TYPES = new Set(['Media', 'Ping', 'Prefetch', 'CSPViolationReport', 'Manifest', 'TextTrack']);
/** These describe the transfer that is over, or what the crawl has acted on already. */
const SPENT_HEADERS = /^(content-(type|length|encoding|disposition)|transfer-encoding|set-cookie|refresh|link)$/i;
/** The browser itself then refuses pop-ups, dialogs, downloads and form submissions, in frames too. */
const SANDBOX = { name: 'content-security-policy', value: 'sandbox allow-scripts allow-same-origin' };

export type BlockedWrite = Pick<PausedRequest['request'], 'method' | 'url'>;

/** Decides on every request of one page, each redirect hop included. */
export class RequestFilter {
  /** Where a script first tried to send the page. */
  navigatedTo?: string;
  /** The requests that were stopped because they might have changed data. */
  readonly blockedWrites: BlockedWrite[] = [];
  /** The page came with cookies, or an answer may have set one. */
  mayHaveCookies: boolean;
  private isServed = false;
  private allowsWrites = true;

  constructor(
    private readonly session: CDPSession,
    private readonly mainFrameId: string,
    private readonly page: RenderRequest,
    private readonly settings: Pick<RenderSettings, 'headersFor'>,
    private readonly waiting: WaitingRequests,
  ) {
    this.mayHaveCookies = page.cookies.length > 0;
  }

  /** From here on, requests may be the effect of a press or of a timer run early, so only reads get through. */
  blockWrites(): void {
    this.allowsWrites = false;
  }

  async handle(paused: PausedRequest): Promise<void> {
    const { requestId, request } = paused;
    const isNavigation = paused.resourceType === 'Document' && paused.frameId === this.mainFrameId;
    // The first is ours. Its address is no guide, since Chromium and Node escape different characters.
    if (isNavigation && !this.isServed) return this.serve(requestId);
    this.mayHaveCookies = true;
    if (isNavigation) this.navigatedTo ??= request.url + (request.urlFragment ?? '');
    if (isNavigation || !(await this.admits(paused))) {
      // Any other reason would replace the document with an error page.
      await this.session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
      return;
    }
    if (paused.resourceType !== 'Document' && !(await this.waiting.takeTurn(paused))) {
      await this.session.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
      return;
    }
    if (lowerCased(request.headers).cookie && this.page.relay?.isNeededFor(request.url)) return this.relay(paused);
    // The browser drops these at a redirect, and the next hop comes here again.
    const own = this.settings.headersFor(request.url);
    const headers = Object.keys(own).length > 0 ? entriesOf(lowerCased(request.headers), lowerCased(own)) : undefined;
    await this.session
      .send('Fetch.continueRequest', { requestId, headers })
      .catch(() => this.waiting.ended(paused.networkId, { reachedHost: false }));
  }

  private async admits(paused: PausedRequest): Promise<boolean> {
    const { resourceType, request } = paused;
    const isPrefetch = lowerCased(request.headers)['sec-purpose']?.includes('prefetch');
    if (SKIPPED_TYPES.has(resourceType) || isPrefetch) return false;
    if (!this.allowsWrites && !isPlainRead(request)) {
      this.blockedWrites.push({ method: request.method, url: request.url });
      return false;
    }
    return resourceType !== 'Document' || this.waiting.waitFor(paused, this.page.admitFrame(request.url));
  }

  /** Chromium lets nobody take a cookie off a request. Only a GET can be made without it. */
  private async relay({ requestId, request }: PausedRequest): Promise<void> {
    const { cookie, ...headers } = lowerCased(request.headers);
    const response = request.method === 'GET' ? await this.page.relay!.get(request.url, headers) : undefined;
    await (response
      ? this.session.send('Fetch.fulfillRequest', {
          requestId,
          responseCode: response.status,
          responseHeaders: entriesOf(response.headers, {}),
          body: response.bytes.toString('base64'),
        })
      : this.session.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' }));
  }

  private async serve(requestId: string): Promise<void> {
    this.isServed = true;
    const { bytes, headers } = this.page;
    const kept = Object.entries(headers).filter(([name]) => !SPENT_HEADERS.test(name));
    // The user may press a form's button, whose handler a sandbox would never call. The page still cannot leave.
    const sandbox = this.page.steer ? { ...SANDBOX, value: `${SANDBOX.value} allow-forms` } : SANDBOX;
    await this.session.send('Fetch.fulfillRequest', {
      requestId,
      responseCode: 200,
      responseHeaders: [...entriesOf(Object.fromEntries(kept), { 'content-type': contentTypeOf(this.page) }), sandbox],
      body: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString('base64'),
    });
  }
}

/** Names the encoding that conversion would use. Left alone, Chromium reads an undeclared page as Windows-1252. */
function contentTypeOf({ bytes, headers }: RenderRequest): string {
  const encoding = encodingOf({ bytes, contentType: lowerCased(headers)['content-type'] }, 'html');
  return `text/html; charset=${encoding}`;
}

function lowerCased(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}

function entriesOf(
  headers: Record<string, string>,
  overrides: Record<string, string>,
): { name: string; value: string }[] {
  return Object.entries({ ...headers, ...overrides }).map(([name, value]) => ({ name, value }));
}
