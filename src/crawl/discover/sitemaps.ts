import { messageOf } from '../../errors.js';
import type { Download } from '../../visit/fetch/robots.js';
import type { Sitemap, SitemapEntry } from './sitemap-formats.js';

const MAX_NESTING = 5;
const MAX_SITEMAPS = 10_000;

export interface SitemapReading {
  readonly download: Download;
  readonly maxBytes: number;
  onPages(pages: readonly SitemapEntry[], sitemapUrl: string): void;
  warn(message: string): void;
}

/** The two private methods of sitemapper through which all of its work goes. */
interface IndexWalker {
  parse(url: string): Promise<{ error: null; data: object }>;
  crawl(url: string): Promise<unknown>;
}

/** Hands over the pages of sitemaps and their children a file at a time. One that fails costs only itself. */
export class SitemapReader {
  private readonly nestingOf = new Map<string, number>();
  private readonly read = new Set<string>();

  constructor(private readonly reading: SitemapReading) {}

  /** @param source a sitemap that we only `guessed` at is not missed when it is absent. */
  async readTree(url: string, source: 'named' | 'guessed'): Promise<void> {
    const children = await this.readOne(url, source);
    if (children.length === 0) return;
    const { default: Sitemapper } = await import('sitemapper');
    const walker = new Sitemapper({ concurrency: 1 }) as unknown as IndexWalker;
    // sitemapper swallows what `parse` throws, an interruption included.
    let failure: { error: unknown } | undefined;
    const childrenOf = (child: string): Promise<string[]> =>
      this.readOne(child, 'named').catch((error: unknown) => {
        failure = { error };
        return [];
      });
    walker.parse = async (next) => asIndex(failure ? [] : await childrenOf(next));
    for (const child of children) await walker.crawl(child);
    if (failure) throw failure.error;
  }

  /** Returns the sitemap's children. */
  private async readOne(url: string, source: 'named' | 'guessed'): Promise<string[]> {
    if (this.read.has(url)) return [];
    this.read.add(url);
    const sitemap = await this.fetch(url);
    if ('problem' in sitemap) {
      if (source === 'named' || sitemap.exists) this.reading.warn(`Sitemap ${url} was not read: ${sitemap.problem}.`);
      return [];
    }
    this.reading.onPages(sitemap.pages, url);
    const children = sitemap.children.flatMap(({ loc }) => URL.parse(loc, url)?.href ?? []);
    for (const child of children) this.nestingOf.set(child, this.nestingOf.get(child) ?? this.nesting(url) + 1);
    return children;
  }

  private nesting(url: string): number {
    return this.nestingOf.get(url) ?? 1;
  }

  private async fetch(url: string): Promise<Sitemap | { problem: string; exists?: boolean }> {
    if (this.nesting(url) > MAX_NESTING) return { problem: `sitemaps nest more than ${MAX_NESTING} deep` };
    if (this.read.size > MAX_SITEMAPS) return { problem: `the site has more than ${MAX_SITEMAPS} sitemaps` };
    const answer = await this.reading.download(url);
    if (answer.kind !== 'response') return { problem: answer.detail, exists: answer.kind === 'failed' };
    if (answer.status !== 200) return { problem: `HTTP ${answer.status}`, exists: answer.status >= 500 };
    const { parseSitemap } = await import('./sitemap-formats.js');
    // An app answers every path with its shell, which is no sign of a sitemap.
    const exists =
      answer.bytes.length > 0 && !/<(!doctype html|html|title|body|div)/i.test(answer.bytes.toString('latin1', 0, 512));
    return parseSitemap(answer.bytes, this.reading.maxBytes).catch((error: unknown) => ({
      problem: messageOf(error),
      exists,
    }));
  }
}

function asIndex(children: readonly string[]): { error: null; data: object } {
  return { error: null, data: { sitemapindex: { sitemap: children.map((loc) => ({ loc })) } } };
}
