import type { SkippedFamily } from '../../model.js';
import type { SiteShare } from '../../outputs/report/breakdown.js';
import type { Status } from '../../store/record.js';
import type { CrawlWatcher } from '../types.js';

export type MapWatcher = Pick<CrawlWatcher, 'signal' | 'onNotice' | 'onWarning' | 'onProgress'>;

export interface MappedUrl {
  readonly url: string;
  /** As in the manifest. An `unvisited` URL is one that the crawl would come to, and the sample did not. */
  readonly status: Status | 'unvisited';
  readonly reason?: string;
  readonly foundOn?: string;
}

export interface Estimate {
  readonly pages: number;
  /** Of Markdown. */
  readonly bytes: number;
  readonly seconds: number;
  /**
   * - `count`: the sample was the whole site, so only the time is an estimate.
   * - `sitemap`: sitemaps list much of the site.
   * - `links`: it rests on the links of the sampled pages, and the site may be far larger.
   */
  readonly basis: 'count' | 'sitemap' | 'links';
  /** The part of `pages` for which no URL is known: what unread sitemaps and unvisited pages are expected to add. */
  readonly unseen: number;
}

/** What a crawl would find. Counts of URLs are of those met; counts of pages are estimates, unless all were visited. */
export interface SiteMap {
  readonly scope: string;
  readonly estimate: Estimate;
  /** The URLs that were requested, and the pages among them. */
  readonly sample: { readonly urls: number; readonly pages: number };
  readonly sitemaps: { readonly read: number; readonly unread: number; readonly urls: number };
  /** `needed` is absent when that could not be checked. */
  readonly browser: { readonly needed?: boolean; readonly why: string };
  readonly sites: readonly SiteShare[];
  readonly languages: readonly { language: string; pages: number }[];
  readonly parameters: readonly { name: string; urls: number; pages: number }[];
  /** The URLs that would give no page, by reason. */
  readonly skipped: readonly { status: Status; reason: string; urls: number; example: string; detail: string }[];
  readonly skippedFamilies: readonly SkippedFamily[];
  readonly warnings: readonly string[];
  /** The crawl that was estimated. */
  readonly command: string;
  readonly urls: readonly MappedUrl[];
}
