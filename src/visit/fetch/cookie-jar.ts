import { createRequire } from 'node:module';
import type * as ToughCookie from 'tough-cookie';
import { LATEST_EXPIRY, type SavedCookie } from './cookie-file.js';

const require = createRequire(import.meta.url);
// It is slow to load, and many sites set no cookie.
const toughCookie = (): typeof ToughCookie => require('tough-cookie') as typeof ToughCookie;

// The jar holds bytes, one to a character, as headers do. Files and the browser hold text, which travels as UTF-8.
const asBytes = (text: string): string => Buffer.from(text).toString('latin1');
export const asText = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();

/** One with a site's number was given for that site alone. */
export type SiteCookie = SavedCookie & { readonly site?: number };

/** One Set-Cookie header, and the URL that it answered. */
export interface SetCookie {
  readonly url: string;
  readonly line: string;
}

/** The cookies of one crawl: those that the user gave, and those that the site sets on the way. */
export class CookieJar {
  /** Told of each cookie that a site sets. It replaces any earlier one of the same `identity`. */
  onAccept?: (cookie: SetCookie, identity: string) => void;
  private readonly jars = new Map<number | undefined, ToughCookie.CookieJar>();

  /** @param siteAt names the site with a jar of its own. Cookies heed no port, and one host may have several sites. */
  constructor(
    private readonly saved: readonly SiteCookie[],
    private readonly siteAt: (url: string) => number | undefined = () => undefined,
  ) {}

  headerFor(url: string): string {
    return this.isEmpty ? '' : this.jarFor(url).getCookieStringSync(url);
  }

  accept(url: string, setCookies: readonly string[]): void {
    for (const line of setCookies) {
      const stored = this.adopt({ url, line });
      if (stored) this.onAccept?.({ url, line }, [this.siteAt(url), stored.domain, stored.path, stored.key].join(';'));
    }
  }

  /** Stores a cookie without telling `onAccept`, as for one that another jar has accepted. */
  adopt({ url, line }: SetCookie): ToughCookie.Cookie | undefined {
    return this.jarFor(url).setCookieSync(line, url, { ignoreError: true });
  }

  /** For the tab that shows `url`. */
  forBrowser(url = ''): SavedCookie[] {
    const cookies = this.isEmpty ? [] : (this.jarFor(url).serializeSync()?.cookies ?? []);
    return cookies.flatMap((serialized) => {
      const cookie = toughCookie().Cookie.fromJSON(serialized);
      const expiresAt = cookie?.expiryTime() ?? Infinity;
      if (!cookie?.domain || expiresAt < Date.now()) return [];
      const { httpOnly, secure } = cookie;
      const [name, value] = [asText(cookie.key), asText(cookie.value)];
      // Chromium drops a SameSite=None cookie that is not Secure.
      const sameSite = cookie.sameSite === 'strict' ? 'Strict' : cookie.sameSite === 'none' && secure ? 'None' : 'Lax';
      const domain = cookie.hostOnly || /^[\d.]+$|^[^.]+$/.test(cookie.domain) ? cookie.domain : `.${cookie.domain}`;
      const expires = Number.isFinite(expiresAt) ? Math.min(Math.floor(expiresAt / 1000), LATEST_EXPIRY) : -1;
      return { name, value, domain, path: cookie.path ?? '/', expires, httpOnly, secure, sameSite };
    });
  }

  private get isEmpty(): boolean {
    return this.saved.length + this.jars.size === 0;
  }

  private jarFor(url: string): ToughCookie.CookieJar {
    const own = this.siteAt(url);
    let jar = this.jars.get(own);
    if (jar) return jar;
    jar = new (toughCookie().CookieJar)(undefined, { looseMode: true, rejectPublicSuffixes: true });
    this.jars.set(own, jar);
    for (const { site, name, value, domain, expires, sameSite, ...rest } of this.saved) {
      if (site !== undefined && site !== own) continue;
      const cookie = new (toughCookie().Cookie)({
        ...rest,
        key: asBytes(name),
        value: asBytes(value),
        domain: domain.replace(/^\./, ''),
        hostOnly: !domain.startsWith('.'),
        expires: expires < 0 ? 'Infinity' : new Date(expires * 1000),
        sameSite: sameSite.toLowerCase(),
      });
      jar.store.putCookie(cookie, () => {});
    }
    return jar;
  }
}

/** Whether a Set-Cookie line stores a word from the URL's query, as one that keeps a visitor's choice does. */
export function remembersQueryOf(url: string, line: string): boolean {
  const wordsIn = (text: string): string[] => text.toLowerCase().split(/%[\da-f]{2}|[^\w-]/);
  const stored = wordsIn(/=([^;]*)/.exec(line)?.[1] ?? '');
  const chosen = [...new URL(url).searchParams.values()].map((value) => value.toLowerCase());
  return chosen.some((value) => /^[a-z][\w-]{1,19}$/.test(value) && stored.includes(value));
}

/** Whether a cookie is for the site's host, or for one beside it under the same domain, such as its API's. */
export function isOfSite({ domain }: SavedCookie, { hostname }: URL): boolean {
  const domainOf = (host: string): string =>
    toughCookie().getPublicSuffix(host, { allowSpecialUseDomain: true, ignoreError: true }) ?? host;
  return domainOf(domain.replace(/^\./, '')) === domainOf(hostname);
}
