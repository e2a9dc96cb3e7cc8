import { unescape } from 'node:querystring';
import type { FetchOptions } from '../../options/schema.js';
import { privateHostsAmong } from './address-guard.js';
import { readCookieFile, type SavedSession } from './cookie-file.js';

/** Who we are to a site and where we may connect. Plain data, and secret. */
export interface Access extends SavedSession {
  readonly userAgent: string;
  readonly proxy?: string;
  /** The user's headers, for each origin that may see them. */
  readonly headers: Readonly<Record<string, Readonly<Record<string, string>>>>;
  /** The hosts that may have a private address. */
  readonly privateHosts: readonly string[] | 'all';
}

/** The access for work that the user starts at `starts`. With none, no private address is open and no header is sent. */
export async function accessFor(starts: readonly URL[], options: FetchOptions): Promise<Access> {
  const given = Object.fromEntries(options.header.map(splitHeader));
  const headers: Record<string, Record<string, string>> = {};
  for (const start of starts) {
    for (const origin of trustedForms(start)) headers[origin] = { ...headers[origin], ...basicAuth(start), ...given };
  }
  return {
    ...(options.cookies === undefined ? { cookies: [], origins: [] } : await readCookieFile(options.cookies)),
    userAgent: options.userAgent,
    proxy: options.proxy,
    headers,
    privateHosts: options.allowPrivate ? 'all' : await privateHostsAmong(starts.map(String)),
  };
}

export function hasCredentials({ cookies, origins, headers }: Access): boolean {
  const names = Object.values(headers).flatMap((given) => Object.keys(given));
  return cookies.length + origins.length > 0 || names.some((name) => !name.startsWith('accept'));
}

function splitHeader(line: string): [string, string] {
  const colon = line.indexOf(':');
  return [line.slice(0, colon).trim().toLowerCase(), line.slice(colon + 1).trim()];
}

export function basicAuth({ username, password }: URL, header = 'authorization'): Record<string, string> {
  if (!username && !password) return {};
  return { [header]: `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}` };
}

// An https start never trusts its http form, where the headers would travel in the clear.
function trustedForms({ protocol, host }: URL): string[] {
  const bare = host.replace(/^www\./, '');
  return [protocol, 'https:'].flatMap((scheme) =>
    [bare, `www.${bare}`].flatMap((name) => URL.parse(`${scheme}//${name}`)?.origin ?? []),
  );
}
