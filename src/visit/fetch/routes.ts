import { setMaxListeners } from 'node:events';
import type { Socket } from 'node:net';
import { getProxyForUrl } from 'proxy-from-env';
import { Agent, buildConnector, Pool, ProxyAgent, type Dispatcher } from 'undici';
import { SitemillError } from '../../errors.js';
import type { Access } from './access.js';
import { AddressGuard } from './address-guard.js';
import { connectTo } from './connect.js';

// The page's own deadline is the only clock.
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: 256 * 1024 };
/** Only clears away a TLS handshake that its request has long given up on. */
const HANDSHAKE_MS = 10 * 60_000;

/** How a URL is reached: directly or by proxy, and past the address guard. HTTP and the browser share it. */
export class Routes {
  /** Origins that refused HTTP/1.1. No other is offered HTTP/2, where one broken connection fails many requests. */
  readonly http2Origins = new Set<string>();
  private readonly dispatchers = new Map<string, Dispatcher>();
  private readonly closing = new AbortController();
  private readonly hasProxyInEnvironment = Object.entries(process.env).some(
    ([name, set]) => set && /^(https?|all)_proxy$/i.test(name),
  );

  constructor(
    private readonly access: Pick<Access, 'proxy' | 'privateHosts'>,
    readonly guard = access.privateHosts === 'all' ? undefined : new AddressGuard(access.privateHosts),
  ) {
    setMaxListeners(0, this.closing.signal);
  }

  /** Whether nothing stands between a request and the network. */
  get isOpen(): boolean {
    return !this.guard && !this.access.proxy && !this.hasProxyInEnvironment;
  }

  /** The proxy for `url`, if any. Throws when the guard refuses the URL. */
  async proxyFor(url: URL): Promise<URL | undefined> {
    const proxy = this.access.proxy ?? (this.hasProxyInEnvironment && getProxyForUrl(url.href));
    await this.guard?.check(url.hostname, proxy ? 'proxied' : 'direct');
    if (!proxy) return undefined;
    const parsed = URL.parse(proxy);
    if (parsed && /^https?:$/.test(parsed.protocol)) return parsed;
    throw new SitemillError('usage', 'HTTPS_PROXY, HTTP_PROXY and ALL_PROXY must be http:// or https:// URLs.');
  }

  async dispatcherFor(url: URL): Promise<Dispatcher> {
    const proxy = (await this.proxyFor(url))?.href ?? '';
    const allowH2 = this.http2Origins.has(url.origin);
    const key = `${allowH2} ${proxy}`;
    let dispatcher = this.dispatchers.get(key);
    if (!dispatcher) this.dispatchers.set(key, (dispatcher = this.newDispatcher(proxy, allowH2)));
    return dispatcher;
  }

  /** A direct connection, to an address that the guard allows. `proxyFor` must have passed the host. */
  connect(host: string, port: number): Promise<Socket> {
    return connectTo(host, port, this.closing.signal, this.guard?.lookup);
  }

  async close(): Promise<void> {
    const destroyed = [...this.dispatchers.values()].map((dispatcher) => dispatcher.destroy());
    // undici leaves the sockets that are still connecting, and they would keep the process alive.
    this.closing.abort();
    await Promise.all(destroyed);
  }

  private newDispatcher(proxy: string, allowH2: boolean): Dispatcher {
    const options = { allowH2, ...NO_TIMEOUTS };
    if (!proxy) return new Agent({ ...options, connect: connectorOver(this.connect.bind(this), allowH2) });
    // The user chose the proxy, so its address is not the guard's business.
    const connect = connectorOver((host, port) => connectTo(host, port, this.closing.signal), false);
    const factory = (origin: string | URL, given: object): Dispatcher =>
      new Pool(origin, new URL(origin).origin === new URL(proxy).origin ? { ...NO_TIMEOUTS, connect } : given);
    const requestTls = { timeout: HANDSHAKE_MS, allowH2 };
    return new ProxyAgent({ ...options, uri: proxy, proxyTunnel: false, requestTls, factory, clientFactory: factory });
  }
}

function connectorOver(open: Routes['connect'], allowH2: boolean): buildConnector.connector {
  const secure = buildConnector({ timeout: HANDSHAKE_MS, allowH2 });
  return (target, done) => {
    const isSecure = target.protocol === 'https:';
    open(target.hostname, Number(target.port) || (isSecure ? 443 : 80))
      .then((httpSocket) => (isSecure ? secure({ ...target, httpSocket }, done) : done(null, httpSocket)))
      .catch((error: Error) => done(error, null));
  };
}
