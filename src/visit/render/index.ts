import PQueue from 'p-queue';
import { until } from '../../deadline.js';
import { findBrowsers } from './find-browser.js';
import { TabPool } from './pool.js';
import { renderFailure, renderPage } from './render-page.js';
import type { Tab } from './tab.js';
import type { RenderRequest, RenderResult, RenderSettings } from './types.js';

export type { BrowserCookie, Recorder, RenderRequest, RenderResult, RenderSettings } from './types.js';

/** Runs pages in Chromium, which starts with the first one. */
export class Renderer {
  private readonly queue: PQueue;
  private pool?: Promise<TabPool>;
  private isClosed = false;

  constructor(private readonly settings: RenderSettings) {
    this.queue = new PQueue({ concurrency: settings.concurrency });
  }

  /** The path of the browser that started, if one has. */
  async executablePath(): Promise<string | undefined> {
    return (await this.pool)?.executablePath;
  }

  /** Starts the browser while a page that will probably need it is still being converted. */
  async warmUp(): Promise<void> {
    // Nobody waits for this, so a quick page can be done first.
    if (!this.isClosed) (await this.findPool()).warmUp();
  }

  /** Rejects only on abort, and when the browser or `waitFor` setting is wrong. */
  async render(request: RenderRequest): Promise<RenderResult> {
    const pool = await this.findPool();
    // The caller gets its result while the tab is still being cleared for the next page.
    const rendering = new Promise<RenderResult>((resolve, reject) => {
      this.queue.add(() => this.renderInTab(pool, request, resolve)).catch(reject);
    });
    return request.signal ? until(request.signal, rendering) : rendering;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    // A recording is written as its context closes.
    if (this.settings.recorder) await this.queue.onIdle();
    await (await this.pool?.catch(() => undefined))?.close();
  }

  private findPool(): Promise<TabPool> {
    const { browser, headed } = this.settings;
    this.pool ??= findBrowsers(browser, { headed }).then((paths) => new TabPool(paths, this.settings));
    return this.pool;
  }

  private async renderInTab(
    pool: TabPool,
    request: RenderRequest,
    deliver: (result: RenderResult) => void,
    isRetry = false,
  ): Promise<void> {
    request.signal?.throwIfAborted();
    let tab: Tab;
    try {
      tab = await pool.take();
    } catch (error) {
      return deliver(renderFailure(error));
    }
    let isSound = false;
    try {
      const attempt = await renderPage(tab, request, this.settings);
      isSound = attempt.isSound;
      await this.settings.recorder?.finish(tab.page, attempt.result);
      // A crash is often the fault of another page, or of a lack of memory that has passed.
      if (isSound || isRetry || !tab.death.aborted) return deliver(attempt.result);
    } finally {
      await pool.giveBack(tab, isSound);
    }
    return this.renderInTab(pool, request, deliver, true);
  }
}
