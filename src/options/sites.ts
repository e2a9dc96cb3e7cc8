import { isSameSite } from '../url.js';
import { decoded, urlGlob } from './path-glob.js';
import type { SiteOptions } from './schema.js';

/** What tells a site's URLs from those of the others. */
export type SitePlace = Pick<SiteOptions, 'url' | 'landsOn' | 'include'>;

/** A site's list goes on top of the general one. Any other value of a site takes the place of the general one. */
const ADDED_UP = ['rules', 'exclude', 'remove', 'ignoreParam'] as const;

/** The folder that a start URL stands for: `/docs/intro` and `/docs` give `/docs/`, and `/index.html` gives `/`. */
export function scopeFolderOf(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + (/^\/[^/.]+$/.test(pathname) ? `${pathname}/` : pathname.replace(/[^/]*$/, ''));
}

export function isInFolder({ pathname }: URL, folder: URL): boolean {
  return `${decoded(pathname)}/`.startsWith(decoded(folder.pathname));
}

const startsOn = (url: string, site: SitePlace): string[] =>
  [site.url, site.landsOn ?? site.url].filter((start) => isSameSite(start, url));

/** How closely a site's scope describes `url`; 0 where it does not. */
export function claimOn(url: string, site: SitePlace): number {
  const parsed = new URL(url);
  const claims = startsOn(url, site).flatMap((start) => {
    const { pathname, search } = new URL(start);
    if (pathname === parsed.pathname && search === parsed.search) return Infinity;
    if (site.include?.length) return site.include.map((glob) => (urlGlob(glob)(parsed) ? glob.length : 0));
    const folder = new URL(scopeFolderOf(start));
    return isInFolder(parsed, folder) ? folder.pathname.length : 0;
  });
  return Math.max(0, ...claims);
}

/** The site that `url` belongs to: the only one on its host, or else the one whose scope describes it most closely. */
export function siteAt<Site extends SitePlace>(url: string, sites: readonly Site[] = []): Site | undefined {
  if (sites.length === 0 || !URL.canParse(url)) return undefined;
  const onHost = sites.filter((site) => startsOn(url, site).length > 0);
  if (onHost.length < 2) return onHost[0];
  const claims = onHost.map((site) => claimOn(url, site));
  const best = Math.max(...claims);
  return best > 0 ? onHost[claims.indexOf(best)] : undefined;
}

type WithSites = Partial<Omit<SiteOptions, 'url'>> & { readonly sites?: readonly SiteOptions[] };

/** The options that hold for one URL. */
export function optionsAt<Options extends WithSites>(url: string, options: Options): Options {
  return optionsOfSite(siteAt(url, options.sites), options);
}

/** Credentials are left to `Access`, and the general page cap is for all sites together. */
export function optionsOfSite<Options extends WithSites>(site: SiteOptions | undefined, options: Options): Options {
  if (!site) return options;
  const { url, landsOn, header, cookies, maxPages, ...own } = site;
  const merged: WithSites = { ...options, ...withoutUndefined(own) };
  for (const key of ADDED_UP)
    if (own[key] && options[key]) Object.assign(merged, { [key]: [...own[key], ...options[key]] });
  if (own.fields) merged.fields = { ...options.fields, ...own.fields };
  if (own.selector !== undefined || own.wholePage !== undefined)
    [merged.selector, merged.wholePage] = [own.selector, own.wholePage];
  if (own.sitemap && own.noSitemap === undefined) merged.noSitemap = false;
  return merged as Options;
}

/** The site without its own value for each of `keys`, so that a later word of the user's holds there too. */
export function overruled<Site extends object>(site: Site, keys: readonly string[]): Site {
  const stays = new Set([...ADDED_UP, 'fields', 'header', 'cookies', 'maxPages']);
  const rivals = keys.flatMap((key) => (key === 'selector' || key === 'wholePage' ? ['selector', 'wholePage'] : key));
  return Object.fromEntries(Object.entries(site).filter(([key]) => stays.has(key) || !rivals.includes(key))) as Site;
}

export function withoutUndefined<Values extends object>(values: Values): Partial<Values> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<Values>;
}

/** Those of `keys` that have a value. */
export function picked<Values, Key extends keyof Values>(
  values: Values,
  keys: readonly Key[],
): Partial<Pick<Values, Key>> {
  const chosen: Partial<Pick<Values, Key>> = {};
  for (const key of keys) if (values[key] !== undefined) chosen[key] = values[key];
  return chosen;
}
