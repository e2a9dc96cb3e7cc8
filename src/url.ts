import { withoutSessionIds } from './session-ids.js';

const TRACKING_PARAMETER =
  /^(utm_\w+|gclid|gclsrc|dclid|gbraid|wbraid|fbclid|msclkid|yclid|twclid|ttclid|igshid|mc_[ce]id|mkt_tok|_ga|_gl|_hsenc|_hsmi)(=|$)/i;
const ROUTE = /^#!?\//;
/** Inside a route, these parameters name a heading and not a view. */
const ANCHOR_PARAMETER = /^(id|anchor)=/;
/** Newer URL parsers escape these in a path, where that of Node 20 does not. */
const UNSTABLE = /[|^]/g;
const ORIGIN_AND_PATH = /^\w+:\/\/[^/]*([^?#]*)/;
const STAND_IN = /~unstable(5e|7c)~/g;

/** The absolute form of a reference, the same on every version of Node. */
export function absoluteUrl(reference: string, base?: string): string | undefined {
  const href = URL.parse(reference, base)?.href;
  if (!href || !/%(5E|7C)/.test(href)) return href;
  const hidden = (text: string): string =>
    text.replace(UNSTABLE, (mark) => `~unstable${mark.charCodeAt(0).toString(16)}~`);
  return (
    URL.parse(hidden(reference), base && hidden(base))?.href.replace(STAND_IN, (_, code: string) =>
      unescape(`%${code}`),
    ) ?? href
  );
}

/**
 * The one URL under which a page is queued, hashed and exported: no credentials, no tracking parameters or well-known session ids, and no
 * fragment unless that is an app's route. Undefined for anything but http and https.
 */
export function pageUrl(reference: string, base?: string): string | undefined {
  const url = URL.parse(reference, base);
  if (!url || (url.protocol !== 'http:' && url.protocol !== 'https:')) return undefined;
  if (url.username || url.password) url.username = url.password = '';
  if (url.search) {
    const query = without(TRACKING_PARAMETER, url.search.slice(1));
    if (query !== url.search.slice(1)) url.search = query && `?${query}`;
  }
  const page = withoutSessionIds(withoutFragment(url.href)) + routeOf(url.hash);
  if (!/%(5E|7C)/.test(url.pathname)) return page;
  return page.replace(ORIGIN_AND_PATH, () => url.origin + ORIGIN_AND_PATH.exec(absoluteUrl(reference, base)!)![1]);
}

/** For a page URL. These two spare parsing it. */
export const originOf = (url: string): string => url.slice(0, url.indexOf('/', 'https://'.length));
export const withoutOrigin = (url: string): string => url.slice(url.indexOf('/', 'https://'.length));

export function withoutFragment(url: string): string {
  const hash = url.indexOf('#');
  return hash < 0 ? url : url.slice(0, hash);
}

/** Whether a page URL names a view that only the page's scripts can show. */
export function isRoute(url: string): boolean {
  return url.includes('#');
}

function routeOf(hash: string): string {
  if (!ROUTE.test(hash)) return '';
  const [path = '', ...query] = withoutFragment(hash.slice(1)).split('?');
  const parameters = without(TRACKING_PARAMETER, without(ANCHOR_PARAMETER, query.join('?')));
  if (parameters) return `#${path}?${parameters}`;
  return path === '/' || path === '!/' ? '' : `#${path}`;
}

// URLSearchParams would re-encode the parameters that stay, and so change the URL.
function without(unwanted: RegExp, query: string): string {
  return query
    .split('&')
    .filter((parameter) => !unwanted.test(parameter))
    .join('&');
}

const SIGN_IN_SEGMENT = /\/(wp-)?(log[-_]?(in|on)|sign[-_]?(in|on)|sso|authorize|sessions?\/new)(\.\w+)?([/;]|$)/i;
const SIGN_IN_HOST = /^(login|signin|sso|auth|accounts)\./i;

export function looksLikeSignIn(url: string): boolean {
  const { hostname, pathname, hash } = new URL(url);
  return SIGN_IN_HOST.test(hostname) || SIGN_IN_SEGMENT.test(pathname) || SIGN_IN_SEGMENT.test(hash.split('?')[0]!);
}

const ACCOUNT_SEGMENT =
  /\/(register|registration|sign[-_]?up|join|create[-_]?account|[\w-]*password[\w-]*)(\.\w+)?([/;]|$)/i;

/** Whether a password form is all that a link to this URL promises. */
export function isAccountForm(url: string): boolean {
  return looksLikeSignIn(url) || ACCOUNT_SEGMENT.test(new URL(url).pathname);
}

/** Whether two URLs are on one origin, or on its http, https or www form. */
export function isSameSite(first: string, second: string): boolean {
  const site = (url: string): string => new URL(url).host.replace(/^www\./, '');
  return site(first) === site(second);
}
