import type { BrowserContext, BrowserContextOptions, Page } from 'playwright';
import type { Warning } from '../../model.js';
import type { HttpResponse } from '../fetch/client.js';

export type BrowserCookie = Parameters<BrowserContext['addCookies']>[0][number];

export interface RenderSettings {
  /** The browser's path or command; found when absent. */
  readonly browser?: string;
  readonly userAgent: string;
  readonly concurrency: number;
  readonly headed?: boolean;
  /** Shares not even the cache between pages, for pages that belong to different users. */
  readonly isolated?: boolean;
  /** When set, all of the browser's traffic goes through it, to loopback too. */
  readonly proxyServer?: string;
  /** The user's headers for a request to `url`; empty for other origins. */
  headersFor(url: string): Record<string, string>;
  readonly storage?: readonly OriginStorage[];
  readonly recorder?: Recorder;
}

/** Watches pages for a person to study. Images and fonts are then loaded, and each page has a context of its own. */
export interface Recorder {
  readonly contextOptions: BrowserContextOptions;
  start(page: Page): Promise<void>;
  /** Called while the page shows what was captured. */
  captured(page: Page): Promise<void>;
  /** Called before the context closes. The page may have stopped answering. */
  finish(page: Page, result: RenderResult): Promise<void>;
}

export interface OriginStorage {
  readonly origin: string;
  readonly localStorage: readonly { readonly name: string; readonly value: string }[];
}

/** A page that has been fetched already. The browser gets these bytes, so rendering costs no second request. */
export interface RenderRequest {
  /** May hold a hash route. */
  readonly url: string;
  /** Already decompressed. */
  readonly bytes: Uint8Array;
  /** Of the response. */
  readonly headers: Record<string, string>;
  readonly cookies: readonly BrowserCookie[];
  readonly relay?: Relay;
  /** Counts from when a tab is free, and not while a request waits for its turn. */
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
  /** Asked for each hop of each frame. */
  admitFrame(url: string): Promise<boolean>;
  readonly pace?: Pace;
  /** A CSS selector that must match before the page is captured. */
  readonly waitFor?: string;
  /** The user's own steps, taken once the page has loaded. */
  readonly steer?: (stage: Stage) => Promise<Warning[]>;
}

/** The part of the DevTools protocol's `Fetch.requestPaused` that the filter reads. */
export interface PausedRequest {
  readonly requestId: string;
  readonly networkId?: string;
  readonly frameId: string;
  readonly resourceType: string;
  readonly request: {
    readonly url: string;
    readonly urlFragment?: string;
    readonly method: string;
    readonly headers: Record<string, string>;
    readonly postData?: string;
  };
}

/** Makes requests in the browser's place, where that would send the page's cookies to another of the user's sites. */
export interface Relay {
  isNeededFor(url: string): boolean;
  /** Undefined when no answer came. */
  get(url: string, headers: Record<string, string>): Promise<HttpResponse | undefined>;
  /** A WebSocket cannot be relayed, so it is refused. The first rule that matches decides. */
  readonly socketRules: readonly SocketRule[];
}

export interface SocketRule {
  /** In the syntax of `URLPattern`. */
  readonly urlPattern: string;
  readonly isBarred: boolean;
}

/** A loaded page, as the user's own steps need it. */
export interface Stage {
  readonly page: Page;
  /** Waits until what a step has set off has come. */
  settle(): Promise<void>;
  timeLeftMs(): number;
  /** Whether the page has tried to leave since this was last asked. It is never let go. */
  hasTriedToLeave(): boolean;
}

/** The hosts' pace, for each hop of every request of a page but its frames. */
export interface Pace {
  /** Resolves when the request may go, or to false when its host rests for too long. */
  takeTurn(url: string, isOwnSite: boolean): Promise<boolean>;
  refund(url: string): void;
  rest(url: string, ms: number): void;
}

export type RenderResult =
  | {
      readonly kind: 'rendered';
      /** To be read as UTF-8. */
      readonly html: string;
      readonly warnings: Warning[];
      /** Hash links that look like routes, but only scroll to or open a part of this view. */
      readonly sameViewLinks: string[];
      /** Scripts and data that did not come or were answered with an error, without their queries. */
      readonly failedRequests: string[];
      /** The page's own site answered it with JSON. */
      readonly readsData?: boolean;
    }
  /** A script sent the page elsewhere. The navigation was blocked. */
  | { readonly kind: 'navigated'; readonly to: string }
  | { readonly kind: 'failed'; readonly reason: 'no-browser'; readonly detail: string; readonly isInstalled: boolean }
  | { readonly kind: 'failed'; readonly reason: 'timeout' | 'render-failed'; readonly detail: string };
