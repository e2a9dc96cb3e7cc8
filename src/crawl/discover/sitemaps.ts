import { messageOf } from '../../errors.js';
import { isSameSite } from '../../url.js';
import { isOutage } from '../../visit/fetch/follow.js';
import type { Download } from '../../visit/fetch/robots.js';
import type { Sitemap, SitemapEntry } from './sitemap-formats.js';
import type { SitemapLog, SitemapNote } from './sitemap-log.js';

const MAX_NESTING = 5;
const MAX_SITEMAPS = 10_000;

export interface SitemapReading {
  readonly roots: readonly string[];
  readonly maxBytes: number;
  readonly log: SitemapLog;
  /** The `url` that it returns is where the redirects ended. */
  download(url: string): Promise<{ answer: Awaited<ReturnType<Download>>; url: string }>;
  /** Asked before each request, with the number of sitemaps so far that listed pages. */
  hasEnough(lists: number): boolean;
  /** Returns a warning, if the list deserves one. */
  onPages(pages: readonly SitemapEntry[], sitemapUrl: string): string | undefined;
  warn(message: string): void;
}

/** The two private methods of sitemapper through which all of its work goes. */
interface IndexWalker {
  parse(url: string): Promise<{ error: null; data: object }>;
  crawl(url: string): Promise<unknown>;
}

/** Hands over the pages of sitemaps and their children a file at a time. One that fails costs only itself. */
export class SitemapReader {
  hasStoppedEarly = false;
  private lists = 0;
  private readonly warned = new Set<string>();
  private readonly nestingOf = new Map<string, number>();
  private readonly read = new Set<string>();

  constructor(private readonly reading: SitemapReading) {}

  /** @param source a sitemap that we only `guessed` at is not missed when it is absent. */
  async readTree(url: string, source: 'named' | 'guessed'): Promise<void> {
    const children = await this.readOne(this.secured(url), source);
    if (children.length === 0) return;
    const { default: Sitemapper } = await import('sitemapper');
    const walker = new Sitemapper({ concurrency: 1 }) as unknown as IndexWalker;
    // sitemapper swallows what `parse` throws, an interruption included.
    let failure: { error: unknown } | undefined;
    const childrenOf = (child: string): Promise<readonly string[]> =>
      this.readOne(child, 'named').catch((error: unknown) => {
        failure = { error };
        return [];
      });
    walker.parse = async (next) => asIndex(failure ? [] : await childrenOf(next));
    for (const child of children) await walker.crawl(child);
    if (failure) throw failure.error;
  }

  /** Returns the sitemap's children. */
  private async readOne(url: string, source: 'named' | 'guessed'): Promise<readonly string[]> {
    if (this.read.has(url)) return [];
    this.read.add(url);
    let note = this.reading.log.get(url);
    if (!note) {
      this.hasStoppedEarly ||= this.reading.hasEnough(this.lists);
      if (this.hasStoppedEarly) return [];
      this.reading.log.put(url, (note = await this.take(url, source)));
    }
    if (note.listsPages) this.lists++;
    for (const warning of note.warnings) {
      if (!this.warned.has(warning)) this.reading.warn(warning);
      this.warned.add(warning);
    }
    for (const child of note.children) this.nestingOf.set(child, this.nestingOf.get(child) ?? this.nesting(url) + 1);
    return note.children;
  }

  private async take(url: string, source: 'named' | 'guessed'): Promise<SitemapNote> {
    const sitemap = await this.fetch(url);
    if ('problem' in sitemap) {
      const isMissed = source === 'named' || sitemap.exists;
      const warnings = isMissed ? [`Sitemap ${url} was not read: ${sitemap.problem}.`] : [];
      return { listsPages: false, children: [], warnings };
    }
    // The site vouches for a host by naming it in robots.txt or redirecting to it. An index cannot add another.
    const hosts = [...this.reading.roots, url, sitemap.url];
    const isVouchedFor = (child: string): boolean => hosts.some((host) => isSameSite(host, child));
    const children = sitemap.children.flatMap(({ loc }) => URL.parse(loc, sitemap.url)?.href ?? []);
    const stranger = children.find((child) => !isVouchedFor(child));
    const listsPages = sitemap.pages.length > 0;
    const warnings = [
      listsPages && this.reading.onPages(sitemap.pages, url),
      sitemap.isCut && `Sitemap ${url} is cut short, so pages that only it lists may be missing.`,
      stranger && `Sitemap ${stranger} was not read: it is on another host; name it with --sitemap to read it.`,
    ];
    return {
      listsPages,
      children: children.filter(isVouchedFor).map((child) => this.secured(child)),
      warnings: warnings.filter((warning) => typeof warning === 'string'),
    };
  }

  /** An https site's own sitemaps are read by https, whatever it calls them. */
  private secured(url: string): string {
    const secure = url.replace(/^http:/, 'https:');
    const isOwn = (address: string): boolean =>
      this.reading.roots.some((root) => address.startsWith(new URL('/', root).href));
    return isOwn(secure) && !isOwn(url) ? secure : url;
  }

  private nesting(url: string): number {
    return this.nestingOf.get(url) ?? 1;
  }

  private async fetch(url: string): Promise<(Sitemap & { url: string }) | { problem: string; exists?: boolean }> {
    if (!/^https?:/.test(url)) return { problem: 'it is not an http or https URL' };
    if (this.nesting(url) > MAX_NESTING) return { problem: `sitemaps nest more than ${MAX_NESTING} deep` };
    if (this.read.size > MAX_SITEMAPS) return { problem: `the site has more than ${MAX_SITEMAPS} sitemaps` };
    const { answer, url: landing } = await this.reading.download(url);
    if (answer.kind !== 'response') return { problem: answer.detail, exists: answer.kind === 'failed' };
    if (answer.status !== 200) return { problem: `HTTP ${answer.status}`, exists: isOutage(answer.status) };
    const { parseSitemap } = await import('./sitemap-formats.js');
    // An app answers every path with its shell, which is no sign of a sitemap.
    const exists =
      answer.bytes.length > 0 && !/<(!doctype html|html|title|body|div)/i.test(answer.bytes.toString('latin1', 0, 512));
    return parseSitemap(answer.bytes, this.reading.maxBytes).then(
      (sitemap) => ({ ...sitemap, url: landing }),
      (error: unknown) => ({ problem: messageOf(error), exists }),
    );
  }
}

function asIndex(children: readonly string[]): { error: null; data: object } {
  return { error: null, data: { sitemapindex: { sitemap: children.map((loc) => ({ loc })) } } };
}
