import { actOfAddress } from '../convert/inspect/acts/address.js';
import { companionRefusal, mediaRefusal, unsafeLinkRefusal } from './discover/link-rules.js';
import type { Scope } from './discover/scope.js';
import { Crossings } from './frontier/crossings.js';
import { hostOf } from './frontier/hosts.js';
import { bestOf, type Entry, type Discovery, type Queue } from './frontier/queue.js';
import { actOf, cueOf, urlOf, wider, type Link } from '../link.js';
import type { Problem } from '../model.js';
import type { Store } from '../store/index.js';
import type { PageRecord } from '../store/record.js';
import { isPartRun } from './site.js';
import type { Families } from './site/families.js';
import type { CrawlOptions } from '../options/schema.js';
import { optionsAt } from '../options/sites.js';
import { earlyFilterRefusalOf } from './discover/url-filter.js';

/** Menus repeat their links on every page. Remembering this many spares most trips to the database. */
const RECENT_LINKS = 10_000;
const MAX_URL_LENGTH = 4096;

export const START: Discovery = { depth: 0, foundOn: null, byScriptOf: null, lastmod: null };

export interface AdmissionRules {
  readonly scope: Scope;
  readonly options: Pick<CrawlOptions, 'maxDepth' | 'allUrls' | 'sites' | 'urls' | 'filterUrl' | 'retryFailed'>;
  readonly hasCredentials: (url: string) => boolean;
}

/** The links that only a template's scripts gave. */
export interface ScriptedLinks {
  readonly links: ReadonlySet<string>;
  readonly template: string;
}

type Offer = [link: Link, discovery: Discovery];

/** Decides which URLs enter the queue, and keeps for each the shortest way to it. */
export class Admission {
  readonly crossings: Crossings;
  private readonly recent = new Map<string, Discovery>();
  /** Of an exact list. Its URLs may redirect anywhere, and no link is followed. */
  private readonly listed?: ReadonlySet<string>;

  constructor(
    readonly rules: AdmissionRules,
    private readonly queue: Queue,
    private readonly store: Store,
    private readonly families: Families,
  ) {
    this.crossings = new Crossings(store.sql);
    if (Array.isArray(rules.options.urls)) this.listed = new Set(rules.options.urls);
  }

  /** The rule that keeps `url` out. robots.txt is asked later, just before the request. */
  refusalOf(url: string, discovery: Pick<Discovery, 'depth' | 'foundOn'> = START): Problem | undefined {
    const { scope, options } = this.rules;
    const { maxDepth } = optionsAt(url, options);
    const parsed = new URL(url);
    if (this.listed) return this.listRefusalOf(url, parsed, discovery.depth) ?? earlyFilterRefusalOf(url, options);
    return (
      scope.refusalOf(parsed) ??
      mediaRefusal(parsed) ??
      this.unsafeRefusalOf(url, parsed) ??
      (scope.isIncluded(parsed) ? undefined : companionRefusal(parsed, discovery.foundOn ?? undefined)) ??
      (discovery.depth > 0 && url.length > MAX_URL_LENGTH
        ? { kind: 'skipped', reason: 'trap', detail: `the URL is longer than ${MAX_URL_LENGTH} characters` }
        : undefined) ??
      (maxDepth !== undefined && discovery.depth > maxDepth
        ? {
            kind: 'skipped',
            reason: 'max-depth',
            detail: `${discovery.depth} links from a start URL, past --max-depth ${maxDepth}`,
          }
        : undefined) ??
      earlyFilterRefusalOf(url, options)
    );
  }

  /** The refusal of a URL that acts, by its address or by any link to it that the crawl has seen. */
  unsafeRefusalOf(url: string, parsed = new URL(url)): Problem | undefined {
    const refusal = unsafeLinkRefusal(
      wider(actOfAddress(parsed), this.queue.actOf(url)),
      this.rules.hasCredentials(url),
    );
    return refusal && !this.rules.scope.isNamed(parsed) && !this.listed?.has(url) ? refusal : undefined;
  }

  /** Takes a waiting URL out of the queue if it has turned out to act. */
  screen(entry: Entry | undefined): void {
    const refusal =
      (entry?.state === 'waiting' || entry?.state === 'parked') && !entry.counted && this.unsafeRefusalOf(entry.url);
    if (refusal) this.refuse(entry, refusal);
  }

  refuse(entry: Entry, refusal: Problem): void {
    this.store.transaction(() => {
      this.queue.put(entry.url, 'refused', entry, entry);
      this.recordRefusal(entry.url, entry, refusal);
    });
  }

  offer(url: string, discovery: Discovery): void {
    this.offerAll([[url, discovery]]);
  }

  offerLinks(page: string, from: Discovery, links: readonly Link[], scripted?: ScriptedLinks): void {
    if (this.listed) return;
    for (const link of links) {
      const [url, act] = [urlOf(link), actOf(link)];
      if (act && url !== page && this.rules.scope.hasOrigin(url) && this.queue.noteAct(url, act))
        this.screen(this.queue.get(url));
    }
    this.offerAll(this.discoveriesOf(page, from, links, scripted));
  }

  /** Offers the links that led from one host to another. Says whether there were any. */
  offerCrossings(): boolean {
    let hasAny = false;
    for (const offer of this.crossings.take()) {
      this.offerAll([offer], true);
      hasAny = true;
    }
    return hasAny;
  }

  /** Records a refusal, but never over a page of the export: a narrower crawl takes nothing away. */
  recordRefusal(url: string, discovery: Discovery, { reason, detail }: Problem): void {
    const record = this.store.records.get(url);
    if (record?.page || record?.status === 'removed') return;
    // It may be in the scope of a site that this run leaves alone.
    if (record && reason === 'out-of-scope' && isPartRun(this.store, this.rules.options) && record.reason !== reason)
      return;
    this.store.records.put({ ...this.rowFor(url, discovery), status: 'skipped', reason, detail });
  }

  rowFor(url: string, { depth, foundOn }: Discovery): Omit<PageRecord, 'status'> {
    return { key: url, url, depth, foundOn: foundOn ?? undefined, run: this.store.run };
  }

  /** Only a page of an earlier run has a depth. */
  private listRefusalOf(url: string, parsed: URL, depth: number): Problem | undefined {
    const { scope } = this.rules;
    if (this.listed!.has(url)) return scope.exclusionOf(parsed) ?? mediaRefusal(parsed);
    if (depth > 0) return { kind: 'skipped', reason: 'out-of-scope', detail: 'not in the list of --urls' };
    return scope.exclusionOf(parsed) ?? mediaRefusal(parsed) ?? this.unsafeRefusalOf(url, parsed);
  }

  private discoveriesOf(page: string, from: Discovery, links: readonly Link[], scripted?: ScriptedLinks): Offer[] {
    const plain = { depth: from.depth + 1, foundOn: page, byScriptOf: null, lastmod: null };
    return links
      .filter((link) => this.rules.scope.hasOrigin(link) && urlOf(link) !== page)
      .map((link) => [link, scripted?.links.has(urlOf(link)) ? { ...plain, byScriptOf: scripted.template } : plain]);
  }

  // A finished page that turns out to be nearer brings its descendants nearer too, so the list grows as it is read.
  private offerAll(offers: Offer[], mayCross = this.rules.scope.hosts.size === 1): void {
    for (const [link, offered] of offers) {
      if (!mayCross && offered.depth > 0 && offered.foundOn && hostOf(offered.foundOn) !== hostOf(link)) {
        this.crossings.note(link, offered);
        continue;
      }
      const recent = this.recent.get(link);
      if (recent && bestOf(recent, offered) === recent) continue;
      if (this.recent.size >= RECENT_LINKS) this.recent.clear();
      this.recent.set(link, recent ? bestOf(recent, offered) : offered);
      const url = urlOf(link);
      const entry = this.queue.get(url);
      const discovery = entry ? bestOf(entry, offered) : offered;
      const state = discovery === entry ? entry.state : this.admit(url, discovery, entry, offers);
      if (state === 'parked') this.families.noteSighting(url, cueOf(link), offered);
    }
  }

  /** Start URLs and those of a sitemap go straight into the queue. Any other is parked until the next round. */
  private admit(url: string, discovery: Discovery, entry: Entry | undefined, offers: Offer[]): Entry['state'] {
    if (entry && entry.state !== 'refused' && entry.state !== 'parked') {
      for (const onward of this.move(entry, discovery)) offers.push(onward);
      return entry.state;
    }
    const refusal = entry?.state === 'parked' ? undefined : this.refusalOf(url, discovery);
    const state = refusal
      ? 'refused'
      : discovery.depth === 0 || optionsAt(url, this.rules.options).allUrls
        ? 'waiting'
        : 'parked';
    this.queue.put(url, state, discovery, entry);
    if (refusal) this.recordRefusal(url, discovery, refusal);
    return state;
  }

  /** Returns the offers that follow from the better discovery. */
  private move(entry: Entry, discovery: Discovery): Offer[] {
    const { url, state } = entry;
    this.queue.put(url, state, discovery, entry);
    const record =
      state === 'done' &&
      (discovery.depth < entry.depth || discovery.foundOn !== entry.foundOn) &&
      this.store.records.get(url);
    if (!record || record.run !== this.store.run) return [];
    this.store.records.put({ ...record, ...this.rowFor(url, discovery) });
    if (discovery.depth === entry.depth || record.reason === 'variant') return [];
    const target = record.redirectTo ?? record.departure?.redirectTo;
    if (target)
      return this.rules.scope.hasOrigin(target) ? [[target, { ...discovery, foundOn: url, lastmod: null }]] : [];
    return this.discoveriesOf(url, discovery, this.store.records.links(url));
  }
}
