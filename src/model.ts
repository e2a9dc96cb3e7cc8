import type { GivenStyles } from './sheet.js';
import type { Link } from './link.js';
import type { TemplateUse } from './template.js';

/** Bytes, and where they came from. */
export interface Resource {
  readonly bytes: Uint8Array;
  /** The final URL after redirects; for a saved file, its source URL when that is known. */
  readonly url?: string;
  /** The file's name, for input from disk. */
  readonly name?: string;
  /** The Content-Type header, charset included. */
  readonly contentType?: string;
  /** The Refresh header. */
  readonly refresh?: string;
  /** The encoding in which the page's links send their queries. By default it is that of the bytes. */
  readonly queryEncoding?: string;
  /** The names in its site's URLs that are no part of a page's identity. */
  readonly ignoredParams?: readonly string[];
  readonly styles?: GivenStyles;
  /** The browser made it, so it has no hidden text left. */
  readonly isRendered?: boolean;
}

/** The user's overrides of extraction, already narrowed to one page. */
export interface ContentRules {
  readonly selector?: string;
  readonly remove?: readonly string[];
  readonly wholePage?: boolean;
  /** Readers' comments follow the content. */
  readonly comments?: boolean;
  /** Text that style sheets hide stays. */
  readonly keepHidden?: boolean;
  /** The page is judged alone, whatever its site's other pages show. */
  readonly noTemplate?: boolean;
  /** The selector for each of the user's fields. */
  readonly fields?: Readonly<Record<string, string>>;
}

export type PageKind = 'article' | 'documentation' | 'product' | 'thread' | 'listing' | 'compilation' | 'other';

/** The offer on a product's page. */
export interface Product {
  /** A decimal number, such as `1299.00`. */
  readonly price?: string;
  /** An ISO 4217 code or, where the page gives only a sign that several currencies share, that sign. */
  readonly currency?: string;
  /** Schema.org's name for it, such as `InStock`. */
  readonly availability?: string;
  readonly sku?: string;
  readonly brand?: string;
}

/** What a page states about itself. Unknown fields are left out. */
export interface Metadata {
  readonly title?: string;
  readonly description?: string;
  readonly language?: string;
  readonly author?: string;
  readonly publishedAt?: string;
  readonly modifiedAt?: string;
  readonly canonicalUrl?: string;
  /** The way to the page from the top of its site. */
  readonly breadcrumbs?: readonly string[];
  readonly product?: Product;
  readonly noindex?: true;
  /** What the user's selectors found, by their names. */
  readonly fields?: Readonly<Record<string, string>>;
}

/** A page with more words than this has content of its own, wherever a refresh or a script sends its reader. */
export const MAX_STUB_WORDS = 40;

/** What the raw HTML tells the crawl, apart from its content. */
export interface PageSignals {
  /** Names of the scripts that would run, sorted. Pages of one template share them. */
  readonly scripts: readonly string[];
  /** Names of the places in its content that those scripts may fill, sorted. */
  readonly shapes?: readonly string[];
  /** Why the page looks like an empty shell that scripts fill. */
  readonly shell?: string;
  /** Set when the page stands in place of the content that was asked for. */
  readonly wall?: 'login-wall' | 'bot-challenge' | 'not-found-view';
  /** Where a page that holds only a refresh, as a header or a `<meta>`, sends its reader. */
  readonly refreshTo?: string;
  /** The page says little, and has a script that may send its reader elsewhere. */
  readonly mayLeave?: boolean;
  /** A list goes on behind a pager that has no links. */
  readonly hasButtonPager?: boolean;
  /** Absolute URLs of the frames whose documents are not in the page. */
  readonly frames: readonly string[];
  /** The URLs of the style sheets that it uses. */
  readonly sheets?: readonly string[];
  /** Its article was taken from JSON-LD, into an empty mount point. */
  readonly isMounted?: boolean;
}

export type Grade = 'A' | 'B' | 'C';

export interface Structure {
  readonly headings: number;
  readonly tables: number;
  readonly rows: number;
  readonly codeBlocks: number;
  readonly listItems: number;
  readonly links: number;
  readonly images: number;
}

/** The account of one page's losses. */
export interface Quality {
  readonly grade: Grade;
  /** Why the grade is not A. */
  readonly reasons: readonly string[];
  readonly recall: number | null;
  readonly kept: number | null;
  readonly noise: number | null;
  readonly partial: boolean;
  readonly warnings: readonly string[];
  /** Short samples of text that was lost, or dropped in doubt. */
  readonly missing: readonly string[];
  readonly structure: { readonly before: Structure; readonly after: Structure };
  readonly tokens?: { readonly html: number; readonly markdown: number };
}

/** Something the user should know about a page. A partial one names content that is known to be missing. */
export interface Warning {
  readonly message: string;
  readonly partial: boolean;
  /** The page has more that did not come in the browser, so the server's copy lacks it too. */
  readonly withheld?: true;
  readonly isUnmatchedSelector?: true;
}

export interface SourceInfo {
  /** The media type that the content proved to be. */
  readonly type: string;
  readonly size: number;
  readonly encoding?: string;
}

export interface Attempt {
  readonly step: 'main-content' | 'whole-page' | 'plain-text';
  /** Why the step gave way to the next; absent on the one that succeeded. */
  readonly error?: string;
}

/** An image that came inside a document, named by its content hash. */
export interface Asset {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** A heading of the content, and the fragment that leads to it on the real page. */
export interface Heading {
  readonly text: string;
  readonly anchor?: string;
  /** Set for the term of an API or glossary entry: 1, or 2 for an entry within an entry, and so on. */
  readonly entry?: number;
}

export interface Conversion {
  readonly markdown: string;
  readonly kind: PageKind;
  /** How many readers' comments the page has, kept or not. Absent when it has none. */
  readonly comments?: number;
  /** Absent when no heading has an anchor. */
  readonly headings?: readonly Heading[];
  readonly metadata: Metadata;
  /** What the whole page links to, menus included, in order and without repeats. */
  readonly links: readonly Link[];
  readonly signals: PageSignals;
  readonly quality: Quality;
  readonly source: SourceInfo;
  readonly attempts: readonly Attempt[];
  readonly assets: readonly Asset[];
  /** With `--assets`, the name of the asset for each image URL. One that `storedImage` named is not in `assets`. */
  readonly imageAssets?: Readonly<Record<string, string>>;
  /** The user's selector matched nothing. */
  readonly isSelectorUnmatched?: boolean;
  /** For an HTML page that was converted under its site's profile. */
  readonly template?: TemplateUse;
}

/** Why a URL was left alone on purpose. */
export type SkipReason =
  | 'out-of-scope'
  | 'excluded'
  | 'robots'
  | 'max-depth'
  | 'max-pages'
  | 'trap'
  | 'variant'
  | 'unsafe-link'
  | 'source-copy'
  | 'data-file'
  | 'unsupported-type'
  | 'private-address'
  | 'sign-in-page'
  | 'empty';

/** Why a page that was wanted did not arrive. */
export type FailReason =
  | 'network'
  | 'tls'
  | 'timeout'
  | 'too-large'
  | 'too-many-redirects'
  | 'http-error'
  | 'rate-limited'
  | 'robots-unreachable'
  | 'login-wall'
  | 'bot-challenge'
  | 'no-browser'
  | 'render-failed'
  | 'unreadable'
  | 'conversion-failed'
  | 'empty'
  | 'incomplete'
  | 'redirect-failed'
  | 'not-found-view'
  | 'workers-lost'
  | 'hook-failed'
  | 'change-held'
  | 'removal-held';

/** An expected ending without a page: a stable code, and the rule or error in words. */
export type Problem = { readonly detail: string; readonly httpStatus?: number } & (
  | { readonly kind: 'skipped'; readonly reason: SkipReason }
  | { readonly kind: 'failed'; readonly reason: FailReason }
  | { readonly kind: 'broken'; readonly reason: 'not-found' | 'gone' | 'not-found-view' }
);

/** URLs of one pattern that a crawl skipped for one reason. */
export interface SkippedFamily {
  readonly pattern: string;
  readonly count: number;
  readonly reason: 'variant' | 'trap';
  readonly detail: string;
  readonly example: string;
  /** What takes them in. */
  readonly option: string;
}

/** What tells the next run that a page need not be converted again. */
export interface Freshness {
  readonly etag?: string;
  readonly lastModified?: string;
  readonly bytesDigest: string;
  /** The tag that the HTML ended with, or '' when it ended in mid-text. */
  readonly lastTag?: string;
}
