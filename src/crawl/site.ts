import { Scope } from './discover/scope.js';
import { SitemillError } from '../errors.js';
import type { Problem } from '../model.js';
import { parseTypedUrl } from '../options/parse.js';
import type { CrawlOptions, ReconvertOptions, SiteOptions } from '../options/schema.js';
import { isInFolder, overruled, picked, scopeFolderOf, siteAt } from '../options/sites.js';
import { hookNamesIn } from '../options/steering.js';
import { isSameSite, pageUrl } from '../url.js';
import type { Store } from '../store/index.js';
import {
  CAPTURING,
  descriptionOf,
  rulesIn,
  sitesAmong,
  withoutCredentials,
  withoutRules,
  type Description,
  type Rules,
} from './description.js';

/** For each start URL that the export has known, the URLs that it led through, if it has answered; the last is where it landed. */
type Journeys = Record<string, string[]>;

/** Stands for the hook whose work the stored sources already hold. */
const ALREADY_CAPTURED = (): void => {};

/** Whether the run sees only a part of the export, and so has to leave what is known of the rest. */
export const isPartRun = (store: Store, options: Pick<CrawlOptions, 'retryFailed'>): boolean =>
  options.retryFailed || store.records.meta<boolean>('isPart') === true;

/** What an export remembers of its sites: where the start URLs led, and what the user said of them. */
export class Site {
  readonly isNew: boolean;
  /** Set while only start URLs on hosts that have never answered this export are being visited. */
  isMeetingHosts = false;
  private readonly journeys: Journeys;

  /** For work that goes by the start URLs that the export knows. */
  static ofExport(store: Store): Site {
    const starts = Object.keys(store.records.meta<Journeys>('journeys') ?? {});
    if (starts.length > 0) return new Site(store, starts);
    throw new SitemillError('usage', `${store.root} is not the export of a crawl. For files, run \`convert\` again.`);
  }

  /** Refuses a folder that holds something else. */
  constructor(
    private readonly store: Store,
    readonly starts: readonly string[],
  ) {
    this.isNew = store.records.count('exported') === 0;
    this.journeys = store.records.meta<Journeys>('journeys') ?? {};
    const known = Object.keys(this.journeys)[0];
    if (this.isNew || starts.some((start) => this.knowsSiteOf(start))) return;
    const holds = known ? `an export of another site, ${new URL(known).origin}` : 'the output of `convert`';
    const cure = known ? ', or name both sites to add this one' : '';
    throw new SitemillError('usage', `${store.root} holds ${holds}. Give --out another folder${cure}.`);
  }

  /** The URLs whose folders make up the scope. */
  get roots(): string[] {
    return this.starts.flatMap((start) => [start, ...(this.journeys[start]?.slice(-1) ?? [])]);
  }

  /** A first crawl of a host follows its start URLs anywhere. A recrawl only goes where the export has been. */
  startHopRefusal(url: string): Problem | undefined {
    const place = (hop: string): string => hop.split('?')[0]!;
    const isKnown = Object.values(this.journeys).some((hops) => hops.map(place).includes(place(url)));
    if (this.isNew || this.isMeetingHosts || isKnown) return undefined;
    const landings = Object.values(this.journeys).flatMap((hops) => hops.slice(-1));
    const refusal = new Scope([...this.starts, ...landings], { include: [], exclude: [] }).refusalOf(new URL(url));
    return (
      refusal && {
        ...refusal,
        detail: `${refusal.detail}; if the site has moved, export the new address to a new folder`,
      }
    );
  }

  noteJourney(start: string, through: readonly string[]): void {
    if (this.isNew || !this.journeys[start]?.length) this.journeys[start] = [...through];
  }

  /** Whether the host of `url`, or one that it led to, has ever answered this export. */
  knowsSiteOf(url: string): boolean {
    return Object.entries(this.journeys).some(
      ([start, hops]) => hops.length > 0 && (isSameSite(start, url) || isSameSite(hops.at(-1)!, url)),
    );
  }

  /** Has each site's options hold where its start URL landed too. */
  noteLandings({ sites = [] }: Pick<CrawlOptions, 'sites'>): void {
    for (const site of sites) site.landsOn = this.journeys[pageUrl(site.url)!]?.at(-1);
  }

  /** The options with the remembered rules in them. Each rule that is given replaces the remembered one. */
  withRules(options: CrawlOptions): CrawlOptions {
    const given = rulesIn(options);
    const kept = options.resetRules ? {} : overruled(rulesIn(this.remembered), Object.keys(given));
    const sites = (options.sites ?? this.rememberedSites(options))?.map((site) => ({ ...site }));
    const whole = { ...options, ...kept, ...given, sites };
    this.noteLandings(whole);
    return whole;
  }

  /** Turns the rules that were given with `site` into that site's own, on top of those that it has. */
  narrowedToSite({ site: typed, ...given }: ReconvertOptions): Omit<ReconvertOptions, 'site'> {
    if (typed === undefined) return given;
    if (given.sites) throw new SitemillError('usage', 'With "sites", put the rule into its entry, and give no --site.');
    const starts = this.store.records.meta<Description>('description')?.starts ?? this.starts;
    const sites = sitesAmong(starts, this.remembered.sites);
    this.noteLandings({ sites });
    const chosen = siteAt(parseTypedUrl(typed).href, sites);
    if (!chosen) {
      const names = sites.map(({ url }) => url).join(', ');
      throw new SitemillError('usage', `--site names none of the sites of ${this.store.root}: ${names}.`);
    }
    const rules = rulesIn(given);
    const own = { ...(given.resetRules ? withoutRules(chosen) : overruled(chosen, Object.keys(rules))), ...rules };
    return { ...withoutRules(given), resetRules: false, sites: sites.map((site) => (site === chosen ? own : site)) };
  }

  /** The options with those of the last crawl that chose how pages were fetched and what was kept beside them. */
  asLastCrawled(options: CrawlOptions): CrawlOptions {
    const last = {
      ...options,
      ...this.store.records.meta<Partial<CrawlOptions>>('capture'),
      beforeCapture: this.hooks.includes('beforeCapture') ? ALREADY_CAPTURED : undefined,
      sites: this.withRulesOfSites(options),
    };
    if (!options.assets || last.assets) return { ...last, countTokens: options.countTokens || last.countTokens };
    throw new SitemillError(
      'usage',
      `${this.store.root} was crawled without --assets, so it has no images. Crawl it again with --assets.`,
    );
  }

  /** The hooks that the export's pages were made with. */
  get hooks(): string[] {
    return this.store.records.meta<string[]>('hooks') ?? [];
  }

  save(options: CrawlOptions): void {
    const { records } = this.store;
    records.setMeta('capture', picked(options, CAPTURING));
    // `reconvert` has no filter, and leaves that of the last crawl noted.
    const filter = this.hooks.filter((name) => name === 'filterUrl' && !options.resetRules);
    records.setMeta('hooks', [...new Set([...filter, ...hookNamesIn(options)])]);
    records.setMeta('journeys', this.journeys);
    records.setMeta('rules', { ...rulesIn(options), sites: options.sites?.map(withoutCredentials) });
  }

  /** A refresh of a list of pages, of some of the sites, or for an agent is not what `crawl --out` should repeat. */
  saveDescription(options: CrawlOptions): void {
    const { records } = this.store;
    const last = records.meta<Description>('description');
    const isPart = last !== undefined && !options.prune && this.isPartOf(last, options);
    if (!isPart) records.setMeta('description', descriptionOf(this.starts, options));
    records.setMeta('isPart', isPart);
    records.setMeta('hooks', hookNamesIn(options));
  }

  private isPartOf(last: Description, { urls, sites, isForGuest }: CrawlOptions): boolean {
    if (isForGuest && !last.isForGuest) return true;
    if (Array.isArray(urls)) {
      if (!Array.isArray(last.options.urls)) return true;
      const unlisted = new Set(last.options.urls);
      return (
        urls.every((url) => unlisted.delete(url)) && [...unlisted].some((url) => this.store.records.get(url)?.page)
      );
    }
    const isAlone = (start: string): boolean => last.starts.filter((known) => isSameSite(known, start)).length === 1;
    const covers = (own: string, start: string): boolean =>
      isSameSite(own, start) && (isAlone(start) || isInFolder(new URL(start), new URL(scopeFolderOf(own))));
    const isDropped = (start: string): boolean =>
      this.remembered.sites?.some(({ url }) => url === start) === true &&
      !sites?.some(({ url }) => pageUrl(url) === start);
    return (
      last.starts.some((start) => !this.starts.some((own) => covers(own, start)) && !isDropped(start)) &&
      this.starts.every((start) => last.starts.some((known) => isSameSite(known, start)))
    );
  }

  private get remembered(): Rules & Pick<CrawlOptions, 'sites'> {
    return this.store.records.meta('rules') ?? {};
  }

  private rememberedSites(options: CrawlOptions): SiteOptions[] | undefined {
    const stated = Object.keys(rulesIn(options));
    return this.remembered.sites?.map((site) => overruled(options.resetRules ? withoutRules(site) : site, stated));
  }

  /** Offline, a site can be given new rules and nothing else: its scope and its pages are those of the last crawl. */
  private withRulesOfSites(options: CrawlOptions): SiteOptions[] | undefined {
    const sites = new Map(this.rememberedSites(options)?.map((site) => [site.url, site]));
    for (const site of options.sites ?? []) {
      const url = pageUrl(site.url)!;
      sites.set(url, { ...withoutRules(sites.get(url) ?? { url }), ...rulesIn(site) });
    }
    return sites.size > 0 ? [...sites.values()] : undefined;
  }
}
