import type { CrawlState } from '../state.js';
import type { ShorterForm } from './family.js';
import { storedPageAt } from './pages.js';
import { isIndexOf, isListing, isListingOrBare, type PageText } from './passages.js';
import { partsOf, shorterFormsOf, valueOf } from './url-shape.js';

/** A filter in a path is `/red` or `/colour/red`. */
const FILTER_LENGTHS = [1, 2];
const MAX_LISTING_DEPTH = 4;
const MAX_STEPS = 4;
const MAX_SCRIPT_PARAMETERS = 8;

/** An `index` lists what lies beneath it, as the front page of a version does and a filter does not. */
type Role = 'index' | 'listing' | 'bare' | 'other';

/** Finds the page of which a URL may be a view. What it reads is remembered, so it serves for one batch. */
export class Bases {
  private readonly roles = new Map<string, Role>();

  constructor(private readonly state: CrawlState) {}

  /** The nearest exported page or, failing that, the barest URL that the site links to. */
  shorterFormOf(url: string, foundOn: string | null): ShorterForm | undefined {
    let linked: ShorterForm | undefined;
    for (const form of shorterFormsOf(url)) {
      const entry = this.state.queue.get(form.url);
      if (entry?.counted) return form;
      if (entry && entry.state !== 'refused') linked = form;
    }
    return (foundOn === null ? undefined : this.pageNamedBy(url, foundOn)) ?? linked;
  }

  /** The listing whose filters a path combines: `/shoes` for `/shoes/red/leather`, given `/shoes/red` and `/shoes/leather`. */
  listingFilteredBy(url: string): string | undefined {
    const { origin, path, parameters } = partsOf(url);
    if (parameters.length > 0) return undefined;
    const segments = path.split('/').filter(Boolean);
    const urlOf = (parts: readonly string[]): string => `${origin}/${parts.join('/')}${path.endsWith('/') ? '/' : ''}`;
    for (let depth = 1; depth <= Math.min(segments.length - 2, MAX_LISTING_DEPTH); depth++) {
      const [folder, rest] = [segments.slice(0, depth), segments.slice(depth)];
      const lengths = FILTER_LENGTHS.filter((length) => length < rest.length);
      const rolesOf = (cut: (length: number) => string[]): Role[] =>
        lengths
          .map((length) => this.roleOf(urlOf([...folder, ...cut(length)])))
          .filter((role) => role === 'listing' || role === 'bare');
      const last = rolesOf((length) => rest.slice(-length));
      const first = last.length > 0 ? rolesOf((length) => rest.slice(0, length)) : [];
      const isCombination = first.length > 0 && [...first, ...last].includes('listing');
      if (isCombination && ['listing', 'index'].includes(this.roleOf(urlOf(folder))))
        return this.isPageOfPager(url) ? undefined : urlOf(folder);
    }
    return undefined;
  }

  /** A wiki shows `/wiki/Tide` itself, and leaves its views to a script: `/index.php?title=Tide&oldid=7`. */
  private pageNamedBy(url: string, foundOn: string): ShorterForm | undefined {
    const { parameters } = partsOf(url);
    if (parameters.length < 2 || parameters.length > MAX_SCRIPT_PARAMETERS) return undefined;
    const folders = this.foldersOnWayTo(foundOn);
    for (const name of parameters.filter((parameter) => /\D/.test(valueOf(parameter)))) {
      const page = folders
        .map((folder) => this.state.queue.get(folder + valueOf(name)))
        .find((entry) => entry?.counted || entry?.state === 'parked');
      if (page) return { url: page.url, extra: parameters.filter((parameter) => parameter !== name) };
    }
    return undefined;
  }

  /** Those that hold the last page without a query on the way to `url`, the innermost first. */
  private foldersOnWayTo(url: string): string[] {
    for (let step = 0; step < MAX_STEPS && url.includes('?'); step++) url = this.state.queue.get(url)?.foundOn ?? url;
    const { origin, path } = partsOf(url);
    return [...path.matchAll(/\//g)]
      .slice(0, MAX_LISTING_DEPTH)
      .map(({ index }) => origin + path.slice(0, index + 1))
      .reverse();
  }

  /** The second page of a category is as real as its first. */
  private isPageOfPager(url: string): boolean {
    const [, start, end] = /^(.*\D)\d+(\/?)$/.exec(url) ?? [];
    if (!start || !this.state.queue.get(`${start}2${end}`)) return false;
    const first = start.replace(/\/[^/]+\/$|\/[^/]*$/, end!);
    return Boolean(this.state.queue.get(first)?.counted);
  }

  private roleOf(url: string): Role {
    if (!this.roles.has(url)) {
      const text = this.state.queue.get(url)?.counted ? storedPageAt(url, this.state)?.text : undefined;
      this.roles.set(url, text ? roleOf(url, text) : 'other');
    }
    return this.roles.get(url)!;
  }
}

function roleOf(url: string, text: PageText): Role {
  if (!isListingOrBare(text)) return 'other';
  if (isIndexOf(url.replace(/\/?$/, '/'), text)) return 'index';
  return isListing(text) ? 'listing' : 'bare';
}
