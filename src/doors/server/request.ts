import type { IncomingMessage } from 'node:http';
import { unescape } from 'node:querystring';
import type { SavedCookie } from '../../visit/fetch/cookie-file.js';
import { asText } from '../../visit/fetch/cookie-jar.js';
import { parseGuestUrl } from './guests.js';

/** Browsers ask for these unbidden, and each would pass for a host name. */
const NOT_A_HOST = /^\/(favicon\.ico|robots\.txt|apple-touch-icon[\w-]*\.png)$/;

/** The URL that follows the first slash: as it is, percent-encoded whole, or with its `//` merged by a proxy. */
export function targetOf({ url = '/' }: IncomingMessage): URL | undefined {
  if (NOT_A_HOST.test(url)) return undefined;
  const written = url.slice(1);
  return parseGuestUrl(/^[a-z]+%3a/i.test(written) ? unescape(written) : written);
}

/**
 * The caller's cookies for the target's host. The Cookie header is not used: a browser fills it with the cookies of
 * everything else on localhost.
 */
export function siteCookiesOf({ headers }: IncomingMessage, target: URL): SavedCookie[] {
  const scope = { domain: target.hostname, path: '/', secure: target.protocol === 'https:' };
  return asText(String(headers['x-site-cookie'] ?? ''))
    .split(';')
    .flatMap((pair) => {
      const [, name, value = ''] = /^([^=\s]+)\s*=\s*(.*)$/.exec(pair.trim()) ?? [];
      return name ? { name, value, ...scope, expires: -1, httpOnly: false, sameSite: 'Lax' } : [];
    });
}

export function wantsJson({ headers }: IncomingMessage): boolean {
  return /\bapplication\/json\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/i.test(headers.accept ?? '');
}
