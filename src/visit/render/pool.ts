import type { Browser, BrowserContext } from 'playwright';
import { succeedsWithin } from '../../deadline.js';
import { launchBrowser, type RunningBrowser } from './launch.js';
import { Tab, VIEWPORT } from './tab.js';
import { TabThrottle } from './tab-throttle.js';
import type { RenderSettings } from './types.js';

/** A tab's process grows with every page that it loads, and so does its context's cache, which is held in memory. */
const USES_OF_A_TAB = 50;
/** A browser that needs longer than this to clear or close a tab is stuck. */
const CHORE_LIMIT_MS = 10_000;

function newContext(browser: Browser, { userAgent, recorder }: RenderSettings): Promise<BrowserContext> {
  return browser.newContext({
    userAgent,
    viewport: VIEWPORT,
    serviceWorkers: 'block',
    acceptDownloads: false,
    reducedMotion: 'reduce',
    ...recorder?.contextOptions,
  });
}

/** Keeps one browser and its idle tabs, and replaces whichever of them dies. */
export class TabPool {
  /** The browser that started, once one has. */
  executablePath?: string;
  private running?: Promise<RunningBrowser>;
  private isClosed = false;
  private idle: Tab[] = [];
  private tabsOpened = 0;
  private warming?: Promise<unknown>;
  private readonly throttle = new TabThrottle();
  private readonly stopping = new Set<Promise<void>>();

  /** @param paths The browsers to try, in order. */
  constructor(
    private readonly paths: readonly string[],
    private readonly settings: RenderSettings,
  ) {}

  /** Opens the first tab ahead of its page. A failure is left for that page to meet. */
  warmUp(): void {
    if (this.running || this.isClosed) return;
    this.warming = this.idleOrNewTab().then(
      (tab) => this.idle.push(tab),
      () => undefined,
    );
  }

  async take(): Promise<Tab> {
    await this.throttle.enter();
    await this.warming;
    return this.idleOrNewTab().catch((error: unknown) => {
      this.throttle.leave();
      throw error;
    });
  }

  /** @param isSound False for a tab whose page may still be running. */
  async giveBack(tab: Tab, isSound: boolean): Promise<void> {
    const context = tab.page.context();
    const isReusable = isSound && !tab.isWornOut && !this.settings.isolated && !this.settings.recorder;
    if (isReusable && (await succeedsWithin(CHORE_LIMIT_MS, tab.clear()))) this.idle.push(tab);
    else if (!(await succeedsWithin(CHORE_LIMIT_MS, context.close()))) await this.stop(context.browser());
    this.throttle.leave();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    const running = await this.running?.catch(() => undefined);
    await this.stop(running?.browser);
    await Promise.all(this.stopping);
  }

  private async idleOrNewTab(): Promise<Tab> {
    const { browser } = await this.start();
    this.idle = this.idle.filter((tab) => tab.page.context().browser() === browser);
    const tab = this.idle.pop();
    if (tab) return tab;
    const uses = this.usesOfNextTab();
    const opening = newContext(browser, this.settings).then((context) => Tab.open(context, this.settings, uses));
    if (!(await succeedsWithin(CHORE_LIMIT_MS * 3, opening))) await this.stop(browser);
    return opening;
  }

  /** The first tabs get lives of different lengths, or all would be at their largest at once, again and again. */
  private usesOfNextTab(): number {
    const share = ++this.tabsOpened / (this.settings.concurrency + 1);
    return share < 1 ? Math.round(USES_OF_A_TAB * (0.5 + share)) : USES_OF_A_TAB;
  }

  private start(): Promise<RunningBrowser> {
    if (this.isClosed) throw new Error('The browser was closed');
    if (this.running) return this.running;
    const { headed, proxyServer, recorder } = this.settings;
    const running = launchBrowser(this.executablePath ? [this.executablePath] : this.paths, {
      headed,
      proxyServer,
      complete: recorder !== undefined,
    });
    const forget = (): void => {
      if (this.running === running) this.running = undefined;
    };
    running.then(
      ({ browser, executablePath }) => {
        this.executablePath = executablePath;
        browser.on('disconnected', forget);
      },
      // Where none has ever started, every later page gets this failure at once.
      () => this.executablePath && forget(),
    );
    return (this.running = running);
  }

  private async stop(browser: Browser | null | undefined): Promise<void> {
    const running = await this.running?.catch(() => undefined);
    if (!running || running.browser !== browser) return;
    this.running = undefined;
    const stopping = running.stop();
    this.stopping.add(stopping);
    await stopping;
    this.stopping.delete(stopping);
  }
}
