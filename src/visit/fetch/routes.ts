import { getProxyForUrl } from 'proxy-from-env';
import { Agent, ProxyAgent, type Dispatcher } from 'undici';
import { SitemillError } from '../../errors.js';
import type { Access } from './access.js';
import { AddressGuard } from './address-guard.js';

// The page's own deadline is the only clock.
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: 256 * 1024 };

/** How a URL is reached: directly or by proxy, and past the address guard. HTTP and the browser share it. */
export class Routes {
  private readonly dispatchers = new Map<string, Dispatcher>();

  constructor(
    private readonly access: Pick<Access, 'proxy' | 'privateHosts'>,
    readonly guard = access.privateHosts === 'all' ? undefined : new AddressGuard(access.privateHosts),
  ) {}

  /** Whether nothing stands between a request and the network. */
  get isOpen(): boolean {
    const proxyInEnvironment = Object.entries(process.env).some(
      ([name, set]) => set && /^(https?|all)_proxy$/i.test(name),
    );
    return !this.guard && !this.access.proxy && !proxyInEnvironment;
  }

  /** The proxy for `url`, if any. Throws when the guard refuses the URL. */
  async proxyFor(url: URL): Promise<URL | undefined> {
    const proxy = this.access.proxy ?? getProxyForUrl(url.href);
    await this.guard?.check(url.hostname, proxy ? 'proxied' : 'direct');
    if (!proxy) return undefined;
    const parsed = URL.parse(proxy);
    if (parsed && /^https?:$/.test(parsed.protocol)) return parsed;
    throw new SitemillError('usage', 'HTTPS_PROXY, HTTP_PROXY and ALL_PROXY must be http:// or https:// URLs.');
  }

  async dispatcherFor(url: URL): Promise<Dispatcher> {
    const proxy = (await this.proxyFor(url))?.href ?? '';
    let dispatcher = this.dispatchers.get(proxy);
    if (!dispatcher) {
      dispatcher = proxy
        ? new ProxyAgent({ uri: proxy, proxyTunnel: false, ...NO_TIMEOUTS })
        : new Agent({ connect: { lookup: this.guard?.lookup }, ...NO_TIMEOUTS });
      this.dispatchers.set(proxy, dispatcher);
    }
    return dispatcher;
  }

  async close(): Promise<void> {
    await Promise.all([...this.dispatchers.values()].map((dispatcher) => dispatcher.destroy()));
  }
}
