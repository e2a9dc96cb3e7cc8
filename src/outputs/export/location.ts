import { unescape } from 'node:querystring';
import type { PageRow } from './pages.js';

const INDEX_NAME = /^(index(\.[\w-]+)*|readme(\.\w+)?)$/i;
const NUMBER_WIDTH = 12;

/** Where a page stands in its site, or in the folder that was converted. All parts are decoded. */
export interface SiteLocation {
  readonly host: string;
  readonly folders: readonly string[];
  /** Empty for a URL that ends in a slash. */
  readonly name: string;
  readonly query: string;
}

export function locationOf({ url, path, file }: Pick<PageRow, 'url' | 'path' | 'file'>): SiteLocation {
  const parsed = path === undefined ? URL.parse(url ?? '') : null;
  if (!parsed) return split('', file.split('/').slice(1), '');
  const [route, routeQuery] = parsed.hash.replace(/^#!?/, '').split('?');
  // An app's routes are its pages, and the file that holds the app is only their folder.
  const whole = route ? parsed.pathname.replace(/\/(index\.html?)?$/, '') + route : parsed.pathname;
  const query = [parsed.search.slice(1), routeQuery].filter(Boolean).join('&');
  const segments = whole.split('/').map((segment) => unescape(segment));
  return split(parsed.host, segments, unescape(query));
}

function split(host: string, segments: readonly string[], query: string): SiteLocation {
  return { host, folders: segments.slice(0, -1).filter(Boolean), name: segments.at(-1) ?? '', query };
}

export function isIndex({ name, query }: SiteLocation): boolean {
  return !query && (name === '' || INDEX_NAME.test(name));
}

/** Sorts a folder's index page before the rest of it, and page 2 before page 10. */
export function sortKeyOf(location: SiteLocation): string {
  const name = isIndex(location) ? '' : location.name.replace(/\.\w+$/, '');
  return [location.host, ...location.folders, name, location.query]
    .filter(Boolean)
    .join('\x01')
    .toLowerCase()
    .replace(/\d+/g, (digits) => digits.padStart(NUMBER_WIDTH, '0'));
}
