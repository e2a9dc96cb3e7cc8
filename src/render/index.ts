import type { Browser } from 'playwright';
import PQueue from 'p-queue';
import { messageOf } from '../errors.js';
import { browserInstallCommand, findBrowser } from './find-browser.js';
import type { RenderRequest, RenderResult, RenderSettings } from './types.js';

export type { BrowserCookie, RenderRequest, RenderResult, RenderSettings } from './types.js';

/** Runs pages in Chromium, which starts with the first one. */
export class Renderer {
  private readonly queue: PQueue;
  private browser?: Promise<Browser>;

  constructor(private readonly settings: RenderSettings) {
    this.queue = new PQueue({ concurrency: settings.concurrency });
  }

  async isAvailable(): Promise<boolean> {
    return (await findBrowser(this.settings.browser)) !== undefined;
  }

  /** Rejects only on abort, and when the browser setting is wrong. */
  async render(request: RenderRequest): Promise<RenderResult> {
    const executablePath = await findBrowser(this.settings.browser);
    if (!executablePath) {
      const detail = `This page needs a browser, and none is installed. Run: ${browserInstallCommand()}`;
      return { kind: 'failed', reason: 'no-browser', detail };
    }
    return this.queue.add(() => this.capture(executablePath, request), { signal: request.signal });
  }

  async close(): Promise<void> {
    await (await this.browser)?.close();
  }

  private async capture(executablePath: string, request: RenderRequest): Promise<RenderResult> {
    const { proxyServer, userAgent } = this.settings;
    const { chromium } = await import('playwright');
    this.browser ??= chromium.launch({
      executablePath,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      proxy: proxyServer ? { server: proxyServer, bypass: '<-loopback>' } : undefined,
    });
    const page = await (await this.browser).newPage({ userAgent });
    try {
      await page.context().addCookies(request.cookies);
      await page.route(
        (url) => url.href === request.url.split('#')[0],
        (route) => route.fulfill({ body: Buffer.from(request.bytes), contentType: request.headers['content-type'] }),
      );
      await page.goto(request.url, { waitUntil: 'networkidle', timeout: request.timeoutMs });
      return { kind: 'rendered', html: await page.content(), warnings: [], sameViewLinks: [] };
    } catch (error) {
      return { kind: 'failed', reason: 'render-failed', detail: messageOf(error) };
    } finally {
      await page.close();
    }
  }
}
