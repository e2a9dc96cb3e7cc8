import type { Metadata, SkippedFamily } from '../model.js';
import type { ManifestRow } from '../store/manifest.js';
import type { PageProblem, Tally } from '../store/tally.js';

/** What a page was made from. */
export interface StoredSource {
  /** As the server sent them. */
  readonly bytes: Uint8Array;
  readonly contentType?: string;
  /** What the browser made of them, if it saw the page. */
  readonly renderedHtml?: string;
}

/** A page of the export: its manifest row, what it states about itself, and its Markdown. */
export interface CrawledPage extends ManifestRow {
  readonly url: string;
  readonly file: string;
  readonly metadata: Metadata;
  /** What the whole page links to, menus included. */
  readonly links: readonly string[];
  readonly markdown: string;
  readSource(): Promise<StoredSource | undefined>;
}

export interface CrawlSummary extends Tally {
  readonly scope: string;
  /** The run was stopped before its end; the same call resumes it. */
  readonly interrupted: boolean;
  /** Which page cap, if any, left URLs unvisited. */
  readonly cappedBy?: 'option' | 'default';
  /** Pages that the site says are gone, but that were kept. */
  readonly removalsHeld: number;
  /** Pages whose new text was not believed, and that kept their files. */
  readonly changesHeld: number;
  /** The warnings that make the run count as done only in part, such as a selector that no longer matches. */
  readonly alerts: readonly string[];
  /** The families of URLs that were skipped as variants or traps, the largest first. */
  readonly skippedFamilies: readonly SkippedFamily[];
  /** Pages of earlier runs that would be skipped today, and stay until `prune`. */
  readonly variantsKept: number;
  /** The first hundred problems that the last run did not have. */
  readonly newProblems: readonly PageProblem[];
  readonly newProblemCount: number;
  /** What the command's exit codes 0, 3 and 1 say, under `failOn`. */
  readonly result: 'done' | 'partial' | 'fatal';
  readonly warnings: readonly string[];
  readonly seconds: number;
}

export interface Progress {
  readonly pages: number;
  readonly done: number;
  readonly pending: number;
}

export interface CrawlWatcher {
  readonly signal?: AbortSignal;
  onNotice?(message: string): void;
  onWarning?(message: string): void;
  onProgress?(progress: Progress): void;
  /** The crawl waits for it, so a slow reader slows the crawl instead of filling memory. */
  onPage?(page: CrawledPage): void | Promise<void>;
}
