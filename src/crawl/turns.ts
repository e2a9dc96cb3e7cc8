import type { Problem } from '../model.js';
import type { SiteOptions } from '../options/schema.js';
import { siteAt } from '../options/sites.js';
import { hostOf } from './frontier/hosts.js';
import type { Entry } from './frontier/queue.js';
import type { CrawlState } from './state.js';

type Account = string | SiteOptions;

/** Counts URLs by their host, and by their site where that has a cap of its own. */
class Counts {
  private readonly counts = new Map<Account, number>();

  constructor(private readonly cappedSiteAt: (url: string) => SiteOptions | undefined) {}

  add(url: string, change = 1): void {
    for (const account of [hostOf(url), this.cappedSiteAt(url)])
      if (account) this.counts.set(account, this.of(account) + change);
  }

  of(account: Account): number {
    return this.counts.get(account) ?? 0;
  }
}

/**
 * Says whose turn it is. A visit holds its place while it waits for its host's pace, so each host gets a share of the
 * places. Each also gets a share of the page cap, or the fastest would take it all.
 */
export class Turns {
  readonly inFlight = new Map<string, Entry>();
  private readonly pages: Counts;
  private readonly keptBack: Counts;
  private readonly visits: Counts;
  /** How many pages each host with work may come to. */
  private allowances?: Map<string, number>;

  constructor(
    private readonly state: CrawlState,
    private readonly cap: number,
  ) {
    const { queue, profile } = state;
    const counts = (): Counts => new Counts((url) => this.cappedSiteAt(url));
    [this.pages, this.keptBack, this.visits] = [counts(), counts(), counts()];
    if (!this.hasSeveralHosts && !state.options.sites) return;
    queue.watchPages((url) => this.pages.add(url));
    profile.probes.watchKeptBack((url, change) => this.keptBack.add(url, change));
  }

  get hasSeveralHosts(): boolean {
    return this.state.scope.hosts.size > 1;
  }

  next(): Entry | undefined {
    const { queue, options } = this.state;
    const places = Math.ceil(options.concurrency / queue.busyHosts.size);
    for (const host of queue.busyHosts.keys()) {
      const entry = this.visits.of(host) < places ? queue.peek(host) : undefined;
      if (entry && this.hasRoomFor(entry, host)) return entry;
    }
    return undefined;
  }

  begin(entry: Entry): void {
    this.inFlight.set(entry.url, entry);
    this.visits.add(entry.url);
  }

  end(url: string): void {
    this.inFlight.delete(url);
    this.visits.add(url, -1);
  }

  /** A site's own cap leaves its other URLs out, so that the other sites can come to their end. */
  refusalOf({ url, counted }: Entry): Problem | undefined {
    const site = counted ? undefined : this.cappedSiteAt(url);
    if (!site || this.pages.of(site) < site.maxPages!) return undefined;
    return { kind: 'skipped', reason: 'max-pages', detail: `its site reached its "maxPages" of ${site.maxPages}` };
  }

  /** Shares what is left of the cap, each page to the host with the fewest. Call while no visit is under way. */
  shareCap(): void {
    if (!this.hasSeveralHosts) return;
    const { queue, profile } = this.state;
    const left = this.cap - queue.counts.pages - profile.probes.keptBack;
    const hosts = [...queue.busyHosts.keys()].sort();
    const costOf = (level: number): number =>
      hosts.reduce((sum, host) => sum + Math.max(0, level - this.usedBy(host)), 0);
    let level = 0;
    for (let step = 2 ** 31; step >= 1; step /= 2) if (costOf(level + step) <= left) level += step;
    let spare = left - costOf(level);
    this.allowances = new Map(hosts.map((host) => [host, level + Number(this.usedBy(host) <= level && spare-- > 0)]));
  }

  private hasRoomFor(entry: Entry, host: string): boolean {
    const { queue, profile } = this.state;
    // Nothing goes before the first sharing, by which time every host has had its first round.
    if (this.hasSeveralHosts && !this.allowances) return false;
    const allowance = this.hasSeveralHosts && this.cap < Infinity ? (this.allowances!.get(host) ?? 0) : Infinity;
    if (entry.counted || this.refusalOf(entry)) return true;
    const site = this.cappedSiteAt(entry.url);
    if (site && this.usedBy(site) >= site.maxPages!) return false;
    return (
      this.usedBy(host) < allowance && queue.counts.pages + profile.probes.keptBack + this.inFlight.size < this.cap
    );
  }

  private usedBy(account: Account): number {
    return this.pages.of(account) + this.keptBack.of(account) + this.visits.of(account);
  }

  private cappedSiteAt(url: string): SiteOptions | undefined {
    const site = siteAt(url, this.state.options.sites);
    return site?.maxPages ? site : undefined;
  }
}
