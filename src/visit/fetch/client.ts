import type { Dispatcher } from 'undici';
import { until } from '../../deadline.js';
import { SitemillError } from '../../errors.js';
import type { Problem } from '../../model.js';
import { withoutFragment } from '../../url.js';
import { headersAt, signedInSiteAt, type Access } from './access.js';
import { MAX_BODY_BYTES, readBody } from './body.js';
import { asksForHttp2, problemOf } from './causes.js';
import { CookieJar, remembersQueryOf } from './cookie-jar.js';
import { Routes } from './routes.js';

/** Enough of an error page to recognise a bot challenge. */
const MAX_ERROR_BYTES = 512 * 1024;
const NEVER_A_DOCUMENT = /^(image|audio|video|font)\/|^application\/(zip|gzip|x-)/i;
const NO_BODY = { bytes: Buffer.alloc(0), isCut: false };
const VERSION_NOT_SUPPORTED = 505;

export interface HttpResponse {
  readonly kind: 'response';
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly bytes: Buffer;
}

export interface HttpRequest {
  readonly headers?: Readonly<Record<string, string>>;
  readonly timeoutMs: number;
  /** Read this much and drop the rest, rather than refuse a large body. */
  readonly cutAtBytes?: number;
  /** The URL is a link that we chose to try, so a skin, language or currency that it picks must not last. */
  readonly isTrial?: boolean;
  readonly signal?: AbortSignal;
}

/** Makes single GET requests. Redirects, retries and politeness are its caller's. */
export class HttpClient {
  readonly cookies: CookieJar;

  constructor(
    readonly access: Access,
    readonly routes = new Routes(access),
  ) {
    this.cookies = new CookieJar(access.cookies, (url) => signedInSiteAt(url, access));
  }

  headersFor(url: string): Record<string, string> {
    return headersAt(url, this.access);
  }

  /** Rejects only when `signal` aborts. */
  async get(url: string, request: HttpRequest): Promise<HttpResponse | Problem> {
    request.signal?.throwIfAborted();
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const deadline = setTimeout(abort, request.timeoutMs);
    request.signal?.addEventListener('abort', abort);
    try {
      return await this.read(url, await this.send(url, request, stop.signal), request);
    } catch (error) {
      request.signal?.throwIfAborted();
      if (error instanceof SitemillError) throw error;
      if (!stop.signal.aborted) return problemOf(error);
      return { kind: 'failed', reason: 'timeout', detail: 'no complete answer before the deadline; raise --timeout' };
    } finally {
      clearTimeout(deadline);
      request.signal?.removeEventListener('abort', abort);
    }
  }

  close(): Promise<void> {
    return this.routes.close();
  }

  private async send(url: string, request: HttpRequest, signal: AbortSignal): Promise<Dispatcher.ResponseData> {
    const target = new URL(withoutFragment(url));
    const headers: Record<string, string> = {
      'user-agent': this.access.userAgent,
      accept: '*/*',
      'accept-encoding': 'gzip, br',
      ...request.headers,
      ...this.headersFor(url),
    };
    const cookie = [headers.cookie, this.cookies.headerFor(url)].filter(Boolean).join('; ');
    if (cookie) headers.cookie = cookie;
    const path = target.pathname + (target.search || (target.href.endsWith('?') ? '?' : ''));
    const options = { origin: target.origin, path, method: 'GET', headers, signal };
    const ask = async (): Promise<Dispatcher.ResponseData> => {
      const dispatcher = await this.routes.dispatcherFor(target);
      signal.throwIfAborted();
      // undici ignores the signal while it is still connecting.
      return until(signal, dispatcher.request(options));
    };
    if (target.protocol !== 'https:' || this.routes.http2Origins.has(target.origin)) return ask();
    try {
      const response = await ask();
      if (response.statusCode !== VERSION_NOT_SUPPORTED) return response;
      void response.body.dump().catch(() => {});
    } catch (error) {
      if (signal.aborted || !asksForHttp2(error)) throw error;
    }
    this.routes.http2Origins.add(target.origin);
    return ask();
  }

  private async read(
    url: string,
    response: Dispatcher.ResponseData,
    request: HttpRequest,
  ): Promise<HttpResponse | Problem> {
    const { statusCode: status, body } = response;
    const { 'set-cookie': setCookies = [], ...others } = response.headers;
    const lasting = [setCookies].flat().filter((line) => !request.isTrial || !remembersQueryOf(url, line));
    this.cookies.accept(url, lasting);
    const headers = Object.fromEntries(Object.entries(others).map(([name, value]) => [name, joined(name, value)]));
    const { 'content-encoding': encoding, 'content-length': length, ...described } = headers;

    if ((status >= 300 && status < 400) || status === 204 || length === '0') {
      void body.dump().catch(() => {});
      return { kind: 'response', status, headers: described, bytes: Buffer.alloc(0) };
    }
    const cutAt = status >= 400 ? MAX_ERROR_BYTES : request.cutAtBytes;
    if (cutAt === undefined && Number(length) > MAX_BODY_BYTES) {
      body.on('error', () => {}).destroy();
      return tooLarge(status, headers['content-type']);
    }
    const reading = readBody(body, encoding, cutAt ?? MAX_BODY_BYTES);
    // An error's status is the answer, whatever becomes of its body.
    const { bytes, isCut } = await (status >= 400 ? reading.catch(() => NO_BODY) : reading);
    request.signal?.throwIfAborted();
    if (isCut && cutAt === undefined) return tooLarge(status, headers['content-type']);
    return { kind: 'response', status, headers: described, bytes };
  }
}

function joined(name: string, value: string | string[] = ''): string {
  if (typeof value === 'string') return value;
  // A crawler's name in one line of this header does not reach into the next.
  if (name === 'x-robots-tag') return value.join(', *: ');
  return name === 'location' || name === 'content-type' ? value.at(-1)! : value.join(', ');
}

function tooLarge(httpStatus: number, type = ''): Problem {
  const detail = `larger than the limit of ${MAX_BODY_BYTES / 2 ** 20} MB`;
  return NEVER_A_DOCUMENT.test(type)
    ? { kind: 'skipped', reason: 'unsupported-type', detail: `${type}, ${detail}`, httpStatus }
    : { kind: 'failed', reason: 'too-large', detail, httpStatus };
}
