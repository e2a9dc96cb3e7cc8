import { unescape } from 'node:querystring';
import type { FetchOptions, PageOptions } from '../../options/schema.js';
import { siteAt, type SitePlace } from '../../options/sites.js';
import { pageUrl } from '../../url.js';
import { privateHostsAmong } from './address-guard.js';
import { isOfSite, type SiteCookie } from './cookie-jar.js';
import { readCookieFile, type SavedSession } from './cookie-file.js';

/** Who we are to a site and where we may connect. Plain data, and secret. */
export interface Access extends SavedSession {
  readonly userAgent: string;
  readonly proxy?: string;
  readonly cookies: SiteCookie[];
  /** Other records name a site by its place in this list. */
  readonly sites?: readonly (SitePlace & { readonly userAgent?: string; readonly hasCredentials: boolean })[];
  /** The user's headers, for each origin that may see them. Those of one site stand under its number and the origin. */
  readonly headers: Readonly<Record<string, Readonly<Record<string, string>>>>;
  /** The hosts that may have a private address. */
  readonly privateHosts: readonly string[] | 'all';
}

/** The access for work that the user starts at `starts`. With none, no private address is open and no header is sent. */
export async function accessFor(
  starts: readonly URL[],
  options: FetchOptions & Pick<PageOptions, 'sites'>,
): Promise<Access> {
  const sites = starts.length > 0 ? (options.sites ?? []) : [];
  const headers: Record<string, Record<string, string>> = {};
  const addHeaders = (start: URL, lines: readonly string[], prefix = ''): void => {
    const given = { ...basicAuth(start), ...Object.fromEntries(lines.map(splitHeader)) };
    for (const origin of trustedForms(start)) headers[prefix + origin] = { ...headers[prefix + origin], ...given };
  };
  // The password in a site's URL is that site's alone.
  const isOfASite = (start: URL): boolean => sites.some(({ url }) => url === start.href);
  for (const start of starts) addHeaders(isOfASite(start) ? new URL(start.origin) : start, options.header);
  const { cookies, origins }: Pick<Access, 'cookies' | 'origins'> = await savedIn(options.cookies);
  for (const [site, own] of sites.entries()) {
    const start = new URL(own.url);
    addHeaders(start, own.header ?? [], `${site} `);
    // A file from a browser holds the cookies of every site that its owner has visited.
    const saved = await savedIn(own.cookies);
    cookies.push(...saved.cookies.filter((cookie) => isOfSite(cookie, start)).map((cookie) => ({ ...cookie, site })));
    origins.push(...saved.origins.filter(({ origin }) => trustedForms(start).includes(origin)));
  }
  return {
    cookies,
    origins,
    sites: sites.map(({ url, include, userAgent, header = [], cookies: file }) => ({
      url: pageUrl(url)!,
      include,
      userAgent,
      hasCredentials: file !== undefined || header.some(isCredential) || 'authorization' in basicAuth(new URL(url)),
    })),
    userAgent: options.userAgent,
    proxy: options.proxy,
    headers,
    privateHosts: options.allowPrivate ? 'all' : await privateHostsAmong(starts.map(String)),
  };
}

async function savedIn(file: string | undefined): Promise<SavedSession> {
  return file === undefined ? { cookies: [], origins: [] } : readCookieFile(file);
}

/** The user's headers for `url`: none, unless it is on a start origin. */
export function headersAt(url: string, { headers, sites = [] }: Access): Record<string, string> {
  const origin = URL.parse(url)?.origin ?? '';
  const site = siteAt(url, sites);
  const userAgent = site?.userAgent && { 'user-agent': site.userAgent };
  return { ...userAgent, ...headers[origin], ...(site && headers[`${sites.indexOf(site)} ${origin}`]) };
}

/** The number of the site that `url` belongs to, if that has credentials and so keeps its cookies to itself. */
export function signedInSiteAt(url: string, { sites = [] }: Access): number | undefined {
  const site = siteAt(url, sites);
  return site?.hasCredentials ? sites.indexOf(site) : undefined;
}

/** Whether `url` belongs to a site that must not see the cookies of `page`. */
export function isBarredFromCookies(url: string, page: string, { sites = [] }: Access): boolean {
  const [own, other] = [siteAt(page, sites), siteAt(url, sites)];
  return own?.hasCredentials === true && other !== undefined && other !== own;
}

/** Whether a header, or a line that begins with its name, may say who the user is. */
export const isCredential = (header: string): boolean => !/^\s*accept/i.test(header);

/** Whether the user has given any, or with `url` any that go there. */
export function hasCredentials(access: Access, url?: string): boolean {
  const { cookies, origins, headers, sites = [] } = access;
  const isGeneral = (key: string): boolean => !key.includes(' ');
  if (cookies.some(({ site }) => site === undefined)) return true;
  if (Object.entries(headers).some(([key, given]) => isGeneral(key) && Object.keys(given).some(isCredential)))
    return true;
  if (url === undefined || sites.length === 0) return origins.length > 0 || sites.some((site) => site.hasCredentials);
  return signedInSiteAt(url, access) !== undefined || origins.some(({ origin }) => url.startsWith(`${origin}/`));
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
