import type { Attempt, Freshness, Heading, Metadata, PageKind, Quality, SourceInfo } from '../model.js';

export type Status = 'ok' | 'redirected' | 'skipped' | 'broken' | 'failed' | 'removed';

/** Why a file changed: the site sent other bytes, our settings or converter changed, or both did at once. */
export type ChangeCause = 'site' | 'settings' | 'site-and-settings';

/** The exported copy of a page. */
export interface StoredPage {
  /** Relative to the export folder. */
  readonly file: string;
  readonly kind?: PageKind;
  readonly comments?: number;
  readonly metadata: Metadata;
  readonly headings?: readonly Heading[];
  readonly contentDigest: string;
  /** The original's file, relative to pages/. */
  readonly duplicateOf?: string;
  readonly retrievedAt?: string;
  readonly rendered: boolean;
  readonly renderReason?: string;
  readonly quality: Quality;
  readonly source: SourceInfo;
  readonly attempts: readonly Attempt[];
  /** The files in assets/ that it shows. */
  readonly assets?: readonly string[];
  /** The file in assets/ for each image URL. */
  readonly imageAssets?: Readonly<Record<string, string>>;
  readonly origin?: PageOrigin;
}

/** What a copy was made from, so that a recrawl can tell whether it still holds. */
export interface PageOrigin {
  readonly freshness: Freshness;
  /** A digest of the converter and of the options that shape the Markdown. */
  readonly settings: string;
  /** The options that decided how it was fetched and rendered. */
  readonly capture?: string;
  /** A digest of the user's selectors alone. */
  readonly rules?: string;
  /** A digest of the style sheets that it had. */
  readonly sheets?: string;
  /** The selector matched on an earlier copy, and not on this one. */
  readonly isSelectorLost?: true;
  readonly isSelfContained: boolean;
  readonly lastmod?: number;
  /** The kinds of request that failed in the browser even then. */
  readonly failures?: readonly string[];
}

export interface Verdict {
  readonly status: Status;
  readonly reason?: string;
  readonly detail?: string;
  readonly httpStatus?: number;
  readonly redirectTo?: string;
  /** The page of which this URL is another view. */
  readonly variantOf?: string;
}

/** All that an export knows about one URL or input file. */
export interface PageRecord extends Verdict {
  /** The URL, or for a converted file its path. */
  readonly key: string;
  readonly url?: string;
  readonly path?: string;
  /** For a converted file: a digest of the input folder in which it was found. */
  readonly folder?: string;
  readonly depth?: number;
  readonly foundOn?: string;
  readonly checkedAt?: string;
  /** The run that last met it. */
  readonly run: number;
  readonly page?: StoredPage;
  /** The site says that the page is gone. This takes effect when the run ends safely. */
  readonly departure?: Verdict;
}
