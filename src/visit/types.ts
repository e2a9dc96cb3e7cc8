import type { SheetAnswer } from '../sheet.js';
import type { Hop, Pass } from './fetch/follow.js';
import type { SessionIds } from './session-check.js';
import type { Conversion, Freshness, Problem } from '../model.js';
import type { TemplateProfile } from '../template.js';

/** A `resource` is what a page asks of its own site in the browser, and `third-party` what it asks of another. */
export type Purpose = 'start' | 'page' | 'frame' | 'asset' | 'resource' | 'third-party';

/** Whether a page that looks complete goes to the browser: because its kind needs it, or to find out. */
export type RenderAdvice = 'render' | 'sample';

/** What tells which of a site's pages behave alike in the browser. */
export interface SentTraits {
  readonly scripts: readonly string[];
  readonly shapes: readonly string[];
  /** In bytes. */
  readonly size: number;
}

export interface Task {
  readonly url: string;
  readonly purpose: 'start' | 'page';
  readonly renderAdvice?: RenderAdvice;
  /** Given by a crawl, whose visits look into any other name that may be a session id. */
  readonly sessionIds?: SessionIds;
  readonly template?: TemplateProfile;
}

/** A redirect led to a page that this run already has. */
export interface Known {
  readonly kind: 'known';
}

/** All that a visit must ask of whoever coordinates it. Plain data goes in and out, so it can cross machines. */
export interface Gate {
  /** The one admission check, made before every request. It returns when the host's turn has come. */
  enter(url: string, purpose: Purpose, isRedirect: boolean): Promise<Pass | Problem | Known>;
  rest(url: string, ms: number): Promise<void>;
  /** A page's request was let in, and did not reach its host after all. */
  refund(url: string): void;
  /** A style sheet's rules, read once for all visits. */
  sheet(url: string): Promise<SheetAnswer>;
  renderAdviceFor(url: string, traits: SentTraits): Promise<RenderAdvice | undefined>;
}

/** The browser's part in one page. */
export interface Rendering extends Partial<SentTraits> {
  /** Whether Chromium made the copy that was kept. */
  readonly rendered: boolean;
  readonly reason?: string;
  /** The scripts that the page came with. */
  readonly scripts: readonly string[];
  /** What the browser showed, if the page was sent to it. */
  readonly finding?: 'shell' | 'adds-content' | 'adds-nothing' | 'failed' | 'no-browser';
  /** Why a browser that is installed did not start. */
  readonly launchFailure?: string;
  /** The scripts and data that the page asked for in vain. */
  readonly failedRequests?: readonly string[];
  /** Its own site answered it with JSON. */
  readonly readsData?: boolean;
  /** Links that only scripts gave. */
  readonly scriptLinks?: readonly string[];
}

export interface ConvertedResponse {
  readonly kind: 'converted';
  readonly conversion: Conversion;
  readonly rendering: Rendering;
  /** The page still looks like an unfilled shell, so it must not replace a good copy. */
  readonly isUnfilledShell: boolean;
  /** The same bytes will give the same page: no browser and no frame had a part in it. */
  readonly isSelfContained: boolean;
}

export interface SourcedPage extends ConvertedResponse {
  /** What the page was made from, packed. `convertSource` makes the page again from it. */
  readonly source: Uint8Array;
  /** A digest of the style sheets that the source names. */
  readonly sheets?: string;
}

export type NoPage = Problem & {
  /** A page without content may still have links worth following. */
  readonly links?: readonly string[];
  /** The server's HTML passed for a page, and only the browser showed that it is none. */
  readonly isShownByScript?: boolean;
};

export type Ending =
  | (SourcedPage & { readonly httpStatus: number; readonly freshness: Freshness })
  | { readonly kind: 'unchanged'; readonly httpStatus?: number; readonly freshness: Freshness }
  | Known
  | NoPage;

export type Outcome = {
  readonly task: Task;
  /** The page URL at which the redirects ended. */
  readonly url: string;
  readonly hops: readonly Hop[];
  readonly checkedAt: string;
  /** What this visit found out. */
  readonly sessionIds?: SessionIds;
} & Ending;

/** Fetches and converts, and writes nothing. Rejects only when `signal` aborts or an option is wrong. */
export interface Visitor {
  visit(task: Task, gate: Gate, signal: AbortSignal): Promise<Outcome>;
  close(): Promise<void>;
}
