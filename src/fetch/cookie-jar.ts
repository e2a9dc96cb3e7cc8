import { Cookie, CookieJar as Jar } from 'tough-cookie';
import type { SavedCookie } from './cookie-file.js';

/** The cookies of one crawl: those that the user gave, and those that the site sets on the way. */
export class CookieJar {
  private readonly jar = new Jar(undefined, { looseMode: true, rejectPublicSuffixes: true });
  private isEmpty = true;

  constructor(saved: readonly SavedCookie[]) {
    for (const { name, domain, expires, sameSite, ...rest } of saved) {
      this.isEmpty = false;
      const cookie = new Cookie({
        ...rest,
        key: name,
        domain: domain.replace(/^\./, ''),
        hostOnly: !domain.startsWith('.'),
        expires: expires < 0 ? 'Infinity' : new Date(expires * 1000),
        sameSite: sameSite.toLowerCase(),
      });
      this.jar.store.putCookie(cookie, () => {});
    }
  }

  headerFor(url: string): string {
    return this.isEmpty ? '' : this.jar.getCookieStringSync(url);
  }

  accept(url: string, setCookies: readonly string[]): void {
    for (const line of setCookies) {
      this.isEmpty = false;
      this.jar.setCookieSync(line, url, { ignoreError: true });
    }
  }

  forBrowser(): SavedCookie[] {
    const cookies = this.isEmpty ? [] : (this.jar.serializeSync()?.cookies ?? []);
    return cookies.flatMap((serialized) => {
      const cookie = Cookie.fromJSON(serialized);
      const expiresAt = cookie?.expiryTime() ?? Infinity;
      if (!cookie?.domain || expiresAt < Date.now()) return [];
      const { key: name, value, httpOnly, secure } = cookie;
      // Chromium drops a SameSite=None cookie that is not Secure.
      const sameSite = cookie.sameSite === 'strict' ? 'Strict' : cookie.sameSite === 'none' && secure ? 'None' : 'Lax';
      const domain = cookie.hostOnly || /^[\d.]+$|^[^.]+$/.test(cookie.domain) ? cookie.domain : `.${cookie.domain}`;
      const expires = Number.isFinite(expiresAt) ? Math.floor(expiresAt / 1000) : -1;
      return { name, value, domain, path: cookie.path ?? '/', expires, httpOnly, secure, sameSite };
    });
  }
}
