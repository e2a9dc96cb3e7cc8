import type { Metadata } from '../../../model.js';
import type { Holders } from '../corpus.js';
import type { PageText } from '../passages.js';

export interface Page {
  readonly url: string;
  readonly metadata: Metadata;
  readonly text: PageText;
  /** All of its links, menus included. */
  readonly links: ReadonlySet<string>;
  readonly isRendered: boolean;
  readonly isPlainText: boolean;
  readonly bytesDigest?: string;
}

/** What the site says of a page, counted only where it does not say the same of all. */
export interface Hints {
  readonly isNoindex: boolean;
  readonly isNofollow: boolean;
  /** A link to it has a title for its text. */
  readonly isTitled: boolean;
  /** Only variants link to it. */
  readonly isBehindVariant: boolean;
}

export interface Variant {
  readonly evidence: string;
  readonly of?: string;
  readonly isByCanonical?: true;
}

/** What the export already has of a page. */
export interface Precedent {
  readonly holders: ReadonlyMap<number, Holders>;
  /** Whether a page of the export belongs to the probe's own family, whose shared text is its template. */
  isSibling(url: string): boolean;
  pageAt(url: string): Page | undefined;
  /** A few other probes of the family. */
  readonly fellows: readonly { readonly base: string | null; readonly text: PageText }[];
  /** The page whose views alone link to the probe, if that page has a title of its own. */
  readonly viewedPage?: Page;
}
