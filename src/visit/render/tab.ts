import { unescape } from 'node:querystring';
import type { BrowserContext, CDPSession, Frame, Page } from 'playwright';
import { withoutFragment } from '../../url.js';
import { RequestFilter } from './request-filter.js';
import type { PageClock } from './page-clock.js';
import { agentScript, mainRealmOf, type Realm } from './remote-agent.js';
import { Traffic } from './traffic.js';
import type { BrowserCookie, RenderRequest, RenderSettings, SocketRule } from './types.js';
import { WaitingRequests } from './waiting-requests.js';

export const VIEWPORT = { width: 1280, height: 1000 };
/** The page is laid out in the whole viewport, but only so much of it is drawn. Drawing is a seventh of a page's cost. */
const ONE_PIXEL = { x: 0, y: 0, width: 1, height: 1, scale: 1 };
/** A page that runs nothing leaves little behind in its process. */
const WEAR_OF_AN_INERT_PAGE = 0.25;
const STORED_DATA = 'local_storage,indexeddb,cache_storage,file_systems';

/** One page's stay in a tab. */
export interface LoadedPage {
  readonly main: Realm;
  readonly filter: RequestFilter;
  readonly traffic: Traffic;
  readonly waiting: WaitingRequests;
  /** True once for each frame that has a document worth reading. */
  takeFrame(frame: Frame): boolean;
  /** Set when the page has proved to run nothing, so that it need not be stopped. */
  isInert?: boolean;
}

/** A browser page that is used again and again. It is alone in its context, so that no two pages share any state. */
export class Tab {
  private readonly dying = new AbortController();
  private loaded?: LoadedPage;
  private isDrawn = true;
  private hasSocketRules = false;
  private readonly spentFrames = new WeakSet<Frame>();
  private readonly origins = new Set<string>();

  private constructor(
    readonly page: Page,
    private readonly session: CDPSession,
    private readonly mainFrameId: string,
    private readonly settings: RenderSettings,
    private usesLeft: number,
  ) {
    session.on('Fetch.requestPaused', (paused) => {
      const { requestId } = paused;
      const handling =
        this.loaded?.filter.handle(paused) ?? session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
      // The page may have dropped the request, or be gone.
      handling.catch(() => undefined);
    });
    // Playwright does not tell which answers came from the cache.
    session.on('Network.responseReceived', ({ requestId, response }) => {
      // A request that shares another's answer on its way into the cache is not marked, but has no connection.
      const reachedHost = !response.fromDiskCache && (response.connectionId > 0 || response.encodedDataLength > 0);
      this.loaded?.waiting.ended(requestId, { reachedHost });
    });
    page.on('request', (request) => this.loaded?.traffic.started(request));
    page.on('requestfinished', (request) => this.loaded?.traffic.ended(request));
    page.on('requestfailed', (request) => this.loaded?.traffic.ended(request));
    page.on('websocket', () => this.loaded?.traffic.streamOpened());
    page.on('response', (response) => {
      this.loaded?.traffic.answered(response.request(), response.status(), response.headers()['content-type']);
      this.loaded?.waiting.answered(response.url(), response.status(), response.headers());
      if (response.status() >= 400 && response.request().isNavigationRequest()) this.spentFrames.add(response.frame());
    });
    page.on('framenavigated', (frame) => {
      if (frame.url().startsWith('http')) this.origins.add(new URL(frame.url()).origin);
    });
    page.on('crash', () => this.dying.abort(new Error('The page crashed the browser')));
    page.on('close', () => this.dying.abort(new Error('The browser closed')));
  }

  static async open(context: BrowserContext, settings: RenderSettings, uses: number): Promise<Tab> {
    const page = await context.newPage();
    const session = await context.newCDPSession(page);
    const [{ frameTree }] = await Promise.all([
      session.send('Page.getFrameTree'),
      // Unlike `page.route`, this leaves the cache on and sees every redirect hop.
      session.send('Fetch.enable'),
      session.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
      agentScript(settings.storage).then((script) => page.addInitScript(script)),
    ]);
    return new Tab(page, session, frameTree.frame.id, settings, uses);
  }

  /** Aborts when the tab's process or the browser dies. */
  get death(): AbortSignal {
    return this.dying.signal;
  }

  get isWornOut(): boolean {
    return this.usesLeft <= 0;
  }

  async load(request: RenderRequest, clock: PageClock): Promise<LoadedPage> {
    this.usesLeft--;
    // Going to another fragment of the same address would load nothing.
    if (unescape(withoutFragment(this.page.url())) === unescape(withoutFragment(request.url))) await this.leave();
    const traffic = new Traffic(request.url, clock);
    const waiting = new WaitingRequests(request.pace, traffic, clock);
    const loaded: LoadedPage = {
      main: mainRealmOf(this.session),
      filter: new RequestFilter(this.session, this.mainFrameId, request, this.settings, waiting),
      traffic,
      waiting,
      takeFrame: (frame) => {
        const isWorthReading = /^(https?:|about:|blob:|data:)/.test(frame.url()) && !this.spentFrames.has(frame);
        if (isWorthReading) this.spentFrames.add(frame);
        return isWorthReading;
      },
    };
    this.loaded = loaded;
    // A hook may point at the page, or take a picture of it.
    await this.setDrawn(Boolean(request.steer ?? this.settings.recorder ?? this.settings.headed));
    await this.setSocketRules(request.relay?.socketRules ?? []);
    if (request.cookies.length > 0) await this.addCookies(request.cookies);
    await this.page.goto(request.url, { waitUntil: 'commit', timeout: 0 });
    return loaded;
  }

  /** Lets no more of the page's requests take a turn. */
  stopRequests(): void {
    this.loaded?.waiting.close();
  }

  /** Stops the page and forgets what it stored. The cache stays. */
  async clear(): Promise<void> {
    const isInert = this.loaded?.isInert;
    const mayHaveCookies = !isInert || this.loaded?.filter.mayHaveCookies;
    this.loaded = undefined;
    if (isInert) this.usesLeft += 1 - WEAR_OF_AN_INERT_PAGE;
    else await this.leave();
    const clearing = (isInert ? [] : [...this.origins]).map((origin) =>
      this.session.send('Storage.clearDataForOrigin', { origin, storageTypes: STORED_DATA }),
    );
    this.origins.clear();
    await Promise.all([...clearing, mayHaveCookies && this.page.context().clearCookies()]);
  }

  private async setDrawn(isDrawn: boolean): Promise<void> {
    if (isDrawn === this.isDrawn) return;
    this.isDrawn = isDrawn;
    await this.session.send('Emulation.setDeviceMetricsOverride', {
      ...VIEWPORT,
      screenWidth: VIEWPORT.width,
      screenHeight: VIEWPORT.height,
      deviceScaleFactor: 1,
      mobile: false,
      viewport: isDrawn ? undefined : ONE_PIXEL,
    });
  }

  /** The filter never sees a WebSocket. These rules hold in the network, so for those of frames and workers too. */
  private async setSocketRules(rules: readonly SocketRule[]): Promise<void> {
    if (rules.length === 0 && !this.hasSocketRules) return;
    this.hasSocketRules = rules.length > 0;
    const unthrottled = { latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
    await this.session.send('Network.emulateNetworkConditionsByRule', {
      matchedNetworkConditions: rules.map(({ urlPattern, isBarred }) => ({
        urlPattern,
        offline: isBarred,
        ...unthrottled,
      })),
    });
  }

  private async addCookies(cookies: readonly BrowserCookie[]): Promise<void> {
    const context = this.page.context();
    // Chromium refuses the whole list for one cookie that it would never have stored.
    await context
      .addCookies(cookies)
      .catch(() => Promise.allSettled(cookies.map((cookie) => context.addCookies([cookie]))));
  }

  private async leave(): Promise<void> {
    await this.page.goto('about:blank', { waitUntil: 'commit', timeout: 0 });
  }
}
