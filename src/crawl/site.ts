import { join } from 'node:path';
import { Scope, scopeFolderOf } from './discover/scope.js';
import { SitemillError } from '../errors.js';
import type { Problem } from '../model.js';
import type { RuleOptions } from '../options/content-rules.js';
import type { CrawlOptions } from '../options/schema.js';
import { isSameSite } from '../url.js';
import type { Store } from '../store/index.js';
import { decoded } from '../options/path-glob.js';

const MAX_NAME_LENGTH = 80;

/** For each start URL that the export has known, the URLs that it led through; the last is where it landed. */
type Journeys = Record<string, string[]>;

type Remembered = RuleOptions & Pick<CrawlOptions, 'encoding' | 'ignoreParam'>;

export function defaultFolderFor(start: string): string {
  const { host, pathname } = new URL(scopeFolderOf(start));
  const name = (host + decoded(pathname)).replace(/[^\p{L}\p{N}.-]+/gu, '_').replace(/[_.]+$/, '');
  return join('storage', name.slice(0, MAX_NAME_LENGTH));
}

/** What an export remembers of its site: where the start URLs led, and the user's extraction rules. */
export class Site {
  readonly isNew: boolean;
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
    throw new SitemillError('usage', `${store.root} holds ${holds}. Give --out another folder.`);
  }

  /** The URLs whose folders make up the scope. */
  get roots(): string[] {
    return this.starts.flatMap((start) => [start, ...(this.journeys[start]?.slice(-1) ?? [])]);
  }

  /** A first crawl follows its start URLs anywhere. A recrawl only goes where the export has been. */
  startHopRefusal(url: string): Problem | undefined {
    const place = (hop: string): string => hop.split('?')[0]!;
    if (this.isNew || Object.values(this.journeys).some((hops) => hops.map(place).includes(place(url))))
      return undefined;
    const landings = Object.values(this.journeys).map((hops) => hops.at(-1)!);
    const refusal = new Scope([...this.starts, ...landings], { include: [], exclude: [] }).refusalOf(new URL(url));
    return (
      refusal && {
        ...refusal,
        detail: `${refusal.detail}; if the site has moved, export the new address to a new folder`,
      }
    );
  }

  noteJourney(start: string, through: readonly string[]): void {
    if (this.isNew || !this.journeys[start]) this.journeys[start] = [...through];
  }

  /** The options with the remembered rules in them. Each rule that is given replaces the remembered one. */
  withRules(options: CrawlOptions): CrawlOptions {
    const kept = (options.resetRules ? undefined : this.store.records.meta<Remembered>('rules')) ?? {};
    const { selector, wholePage } = options.selector === undefined && options.wholePage === undefined ? kept : options;
    return {
      ...options,
      selector,
      wholePage,
      remove: options.remove ?? kept.remove,
      comments: options.comments ?? kept.comments,
      rules: options.rules ?? kept.rules,
      encoding: options.encoding ?? kept.encoding,
      ignoreParam: options.ignoreParam ?? kept.ignoreParam,
    };
  }

  /** The options with those of the last crawl that chose how pages were fetched and what was kept beside them. */
  asLastCrawled(options: CrawlOptions): CrawlOptions {
    const last = { ...options, ...this.store.records.meta<Partial<CrawlOptions>>('capture') };
    if (!options.assets || last.assets) return { ...last, countTokens: options.countTokens || last.countTokens };
    throw new SitemillError(
      'usage',
      `${this.store.root} was crawled without --assets, so it has no images. Crawl it again with --assets.`,
    );
  }

  save(options: CrawlOptions): void {
    const { selector, remove, wholePage, comments, rules, encoding, ignoreParam } = options;
    const { render, waitFor, acceptMarkdown, assets, countTokens } = options;
    this.store.records.setMeta('capture', { render, waitFor, acceptMarkdown, assets, countTokens });
    this.store.records.setMeta('journeys', this.journeys);
    this.store.records.setMeta('rules', { selector, remove, wholePage, comments, rules, encoding, ignoreParam });
  }

  private knowsSiteOf(url: string): boolean {
    return Object.entries(this.journeys).some(
      ([start, hops]) => isSameSite(start, url) || isSameSite(hops.at(-1)!, url),
    );
  }
}
