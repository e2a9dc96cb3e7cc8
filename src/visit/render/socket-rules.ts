// Keeps a signed-in page's WebSockets from the user's other sites, to which the browser would send its cookies.
import { scopeFolderOf } from '../../options/sites.js';
import { isSameSite } from '../../url.js';
import { isBarredFromCookies, type Access } from '../fetch/access.js';
import type { SavedCookie } from '../fetch/cookie-file.js';
import { isOfSite } from '../fetch/cookie-jar.js';
import type { SocketRule } from './types.js';

const literal = (text: string): string => text.replace(/[:*?+(){}\\]/g, '\\$&');

export function socketRulesFor(page: string, cookies: readonly SavedCookie[], access: Access): SocketRule[] {
  const starts = (access.sites ?? []).map(({ url }) => url);
  const isBarred = (start: string): boolean =>
    isBarredFromCookies(start, page, access) && cookies.some((cookie) => isOfSite(cookie, new URL(start)));
  if (!starts.some(isBarred)) return [];
  // A site has all of its host, unless it shares that. There the deepest folder decides.
  const sharesHost = (start: string): boolean => starts.some((other) => other !== start && isSameSite(other, start));
  return starts
    .map((start) => ({ start, folder: new URL(sharesHost(start) ? scopeFolderOf(start) : '/', start) }))
    .sort((a, b) => b.folder.pathname.length - a.folder.pathname.length)
    .map(({ start, folder: { hostname, port, pathname } }) => ({
      urlPattern: `ws{s}?://{www.}?${literal(hostname.replace(/^www\./, ''))}${port && `:${port}`}${literal(pathname)}*`,
      isBarred: isBarred(start),
    }));
}
