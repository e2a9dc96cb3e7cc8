import type { CrawlState } from '../state.js';

/** Counts pages for each site of an export, so that a large one cannot hide what befalls a small one. */
export class SiteCounts {
  total = 0;
  private readonly counts = new Map<string, number>();
  private readonly folders: string[];

  /** Call when a run begins, or starts over. */
  static notePagesBefore(state: CrawlState): void {
    const { sql, records } = state.store;
    const pages = new SiteCounts(state);
    for (const { key } of sql.scan<{ key: string }>('SELECT key FROM records WHERE file IS NOT NULL AND key > ?'))
      pages.add(key);
    records.setMeta('pagesBefore', [...pages.counts]);
  }

  /** The pages that each site had when the run began. */
  static ofPagesBefore(state: CrawlState): SiteCounts {
    const pages = new SiteCounts(state);
    for (const [site, count] of state.store.records.meta<[string, number][]>('pagesBefore') ?? []) {
      pages.counts.set(site, count);
      pages.total += count;
    }
    return pages;
  }

  constructor({ scope }: Pick<CrawlState, 'scope'>) {
    this.folders = scope.roots.map(withoutSchemeOrWww).sort((first, second) => first.length - second.length);
  }

  /** A site is a folder of the scope. Pages outside those, which `--include` or an earlier run took in, go by their host. */
  siteOf(url: string): string {
    const address = withoutSchemeOrWww(url);
    return this.folders.find((folder) => `${address}/`.startsWith(folder)) ?? address.slice(0, address.indexOf('/'));
  }

  add(url: string): void {
    this.total++;
    this.counts.set(this.siteOf(url), this.of(url) + 1);
  }

  /** The count for the site of `url`. */
  of(url: string): number {
    return this.counts.get(this.siteOf(url)) ?? 0;
  }
}

function withoutSchemeOrWww(url: string): string {
  return url.replace(/^https?:\/\/(www\.)?/, '');
}
