// What the user has said of a crawl: in this call, in a list of URLs, or to the export on an earlier run.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { SitemillError } from '../errors.js';
import { PAGE_RULES } from '../options/content-rules.js';
import { parseTypedUrl } from '../options/parse.js';
import type { CrawlOptions, SiteOptions } from '../options/schema.js';
import { overruled, picked, scopeFolderOf } from '../options/sites.js';
import { decoded } from '../options/path-glob.js';
import { isSameSite, pageUrl } from '../url.js';
import { isCredential } from '../visit/fetch/access.js';
import type { CrawlWatcher } from './types.js';

const MAX_NAME_LENGTH = 80;

/** What every later run and `reconvert` go on using, until the user gives others. */
const RULES = [...PAGE_RULES, 'rules', 'encoding', 'ignoreParam'] as const;
export type Rules = Pick<SiteOptions, (typeof RULES)[number]>;

export const rulesIn = (options: Rules): Rules => picked(options, RULES);

/** What chooses a crawl's URLs. */
export const SCOPING = ['include', 'exclude', 'maxDepth', 'sitemap', 'noSitemap', 'allUrls'] as const;
/** How pages are fetched, and what is kept beside them. */
export const CAPTURING = ['render', 'waitFor', 'acceptMarkdown', 'assets', 'countTokens'] as const;

/** What `crawl --out DIR` takes from the last run, beside the rules that every run does. No secret is among them. */
const RECALLED = [
  ...SCOPING,
  ...CAPTURING,
  'maxPages',
  'urls',
  'rate',
  'timeout',
  'ignoreRobots',
  'userAgent',
] as const;

export interface Description {
  readonly starts: readonly string[];
  readonly options: Partial<CrawlOptions>;
  /** An agent asked for the crawl, and not the user. */
  readonly isForGuest?: boolean;
}

export interface ResolvedCrawl {
  /** For an exact list, the origins of its URLs. */
  readonly starts: URL[];
  readonly options: CrawlOptions;
}

export function defaultFolderFor(start: string): string {
  const { host, pathname } = new URL(scopeFolderOf(start));
  const name = (host + decoded(pathname)).replace(/[^\p{L}\p{N}.-]+/gu, '_').replace(/[_.]+$/, '');
  return join('storage', name.slice(0, MAX_NAME_LENGTH));
}

export function descriptionOf(starts: readonly string[], options: CrawlOptions): Description {
  const recalled = picked(options, RECALLED);
  // The default names the release, and has to follow it.
  const userAgent = /^sitemill\/\S+$/.test(options.userAgent) ? undefined : options.userAgent;
  const { sitemap, isForGuest } = options;
  return { starts, options: { ...recalled, userAgent, sitemap: withoutPasswords(sitemap) }, isForGuest };
}

export function withoutCredentials({ header, cookies, url, sitemap, ...site }: SiteOptions): SiteOptions {
  return { ...site, url: pageUrl(url)!, sitemap: withoutPasswords(sitemap) };
}

function withoutPasswords(sitemap: CrawlOptions['sitemap']): CrawlOptions['sitemap'] {
  return sitemap && sitemap.map((url) => url.replace(/^(\w+:\/\/)[^/]*@/, '$1'));
}

/**
 * Finds the start URLs and the options of a crawl. With no URL, list or site of its own, it is the one that `out` remembers.
 * @param stated the keys of `given` that are the user's and not defaults.
 */
export async function resolveCrawl(
  typed: readonly URL[],
  given: CrawlOptions,
  stated: readonly string[],
  watcher: CrawlWatcher = {},
): Promise<ResolvedCrawl> {
  try {
    return await startsAndOptionsOf(typed, given, stated);
  } catch (error) {
    if (!given.webhook) throw error;
    // A list or an export that has gone missing ends a nightly crawl as surely as a site that is down.
    return (await import('./webhook.js')).reportFailure(error, typed, given, watcher);
  }
}

async function startsAndOptionsOf(
  typed: readonly URL[],
  given: CrawlOptions,
  stated: readonly string[],
): Promise<ResolvedCrawl> {
  if (given.urls !== undefined && typed.length > 0)
    throw new SitemillError(
      'usage',
      '--urls exports exactly its list, so it takes no start URL. Add that to the list.',
    );
  const list = given.urls === undefined ? undefined : await listOf(given.urls, given);
  const starts = list ? originsOf(list) : [...typed, ...(given.sites ?? []).map(({ url }) => parseTypedUrl(url))];
  const out = given.out ?? (starts[0] && defaultFolderFor(starts[0].href));
  const memory = out === undefined ? undefined : await memoryOf(out);
  const kept = given.resetRules ? memory?.sites?.map(withoutRules) : memory?.sites;
  const sites = given.sites ?? kept?.map((site) => overruled(site, stated));
  if (starts.length > 0)
    return { starts, options: { ...given, sites, urls: list && [...new Set(list.map(({ href }) => pageUrl(href)!))] } };

  if (!memory?.description) {
    const lack = out === undefined ? '' : `${out} remembers no crawl. `;
    throw new SitemillError(
      'usage',
      `${lack}Give a URL to start from, "sites" in a --config file, --urls FILE, or the --out of an earlier crawl.`,
    );
  }
  const lacking = memory.hooks.filter((name) => !stated.includes(name));
  if (lacking.length > 0 && !given.resetRules) throw lacksHooks(out!, lacking);
  const { description } = memory;
  const recalled = Object.entries(description.options).filter(
    ([key]) => !stated.includes(key === 'noSitemap' && stated.includes('sitemap') ? 'sitemap' : key),
  );
  // Leaving one more folder out must not bring back those that were left out before.
  const exclude = [...new Set([...(description.options.exclude ?? []), ...given.exclude])];
  return {
    starts: description.starts.map(parseTypedUrl),
    options: { ...given, ...Object.fromEntries(recalled), exclude, sites },
  };
}

export function lacksHooks(root: string, names: readonly string[]): SitemillError {
  const cure = 'Give them again from that program, or go on without them with --reset-rules';
  return new SitemillError(
    'usage',
    `${root} was made by a program with hooks (${names.join(', ')}), which an export cannot remember. ${cure}.`,
  );
}

export function withoutRules<Options extends object>(options: Options): Options {
  return Object.fromEntries(Object.entries(options).filter(([key]) => !RULES.some((rule) => rule === key))) as Options;
}

/** The described sites, and a bare one for each start URL that was only typed. */
export function sitesAmong(starts: readonly string[], sites: readonly SiteOptions[] = []): SiteOptions[] {
  return [...sites, ...starts.filter((start) => !sites.some(({ url }) => url === start)).map((url) => ({ url }))];
}

async function listOf(urls: string | readonly string[], { header }: CrawlOptions): Promise<URL[]> {
  const list = typeof urls === 'string' ? await readList(urls) : urls.map(parseTypedUrl);
  const other = list.find(({ href }) => !isSameSite(href, list[0]!.href));
  if (!other || !header.some(isCredential)) return list;
  const hosts = `${list[0]!.host} and ${other.host}`;
  throw new SitemillError(
    'usage',
    `--header would go to every site of the list, such as ${hosts}. Give it to its own site, under "sites" in a --config file.`,
  );
}

async function readList(path: string): Promise<URL[]> {
  const [{ parseUrlList }, { readTextFile, textOfSaved }] = await Promise.all([
    import('../options/url-list.js'),
    import('../options/read-text-file.js'),
  ]);
  if (path === '-') return parseUrlList(await textOfSaved(await buffer(process.stdin)), 'on stdin');
  return parseUrlList(await readTextFile(path, 'URL list'), path);
}

/** They keep any password that the list has for them. */
function originsOf(list: readonly URL[]): URL[] {
  return [...new Set(list.map((url) => new URL('/', url).href))].sort().map((origin) => new URL(origin));
}

interface Memory {
  readonly description?: Description;
  readonly rules?: Partial<CrawlOptions>;
  readonly sites?: SiteOptions[];
  readonly hooks: readonly string[];
  /** The start URLs that had credentials. */
  readonly signedIn: readonly string[];
}

/** It takes no lock and changes nothing. Whatever is wrong with the folder, the run will say. */
export async function memoryOf(root: string): Promise<Memory | undefined> {
  const path = join(root, '.state', 'state.db');
  if (!existsSync(path)) return undefined;
  const sql = new (await import('../store/sql.js')).Sql(path);
  const meta = <Value>(name: string): Value | undefined =>
    (JSON.parse(sql.value<string>('SELECT value FROM meta WHERE name = ?', name) ?? 'null') as Value) ?? undefined;
  try {
    // An export of format 1 knows its start URLs alone.
    const starts = Object.keys(meta<object>('journeys') ?? {});
    return {
      description: meta<Description>('description') ?? (starts.length > 0 ? { starts, options: {} } : undefined),
      rules: meta('rules'),
      sites: meta<Pick<CrawlOptions, 'sites'>>('rules')?.sites,
      hooks: meta<string[]>('hooks') ?? [],
      signedIn: meta<string[]>('signedIn') ?? [],
    };
  } catch {
    return undefined;
  } finally {
    sql.close();
  }
}
