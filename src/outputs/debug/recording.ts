import { join } from 'node:path';
import type { BrowserContextOptions, CDPSession, Page } from 'playwright';
import { succeedsWithin } from '../../deadline.js';
import type { Recorder, RenderResult } from '../../visit/render/index.js';

const TALLEST_SCREENSHOT_PX = 8000;
const SCREENSHOT_LIMIT_MS = 10_000;
const INTERRUPT_LIMIT_MS = 1000;
const TRACE_LIMIT_MS = 20_000;
/** The failed requests are listed apart, with their URLs. */
const FAILED_REQUEST = /^Failed to load resource/;

/** What the browser did with the last page that it was given. */
export class Recording implements Recorder {
  readonly contextOptions: BrowserContextOptions;
  /** Holds credentials until it is cleaned. */
  readonly harPath: string;
  readonly tracePath: string;
  result?: RenderResult;
  screenshot?: Buffer;
  errors: string[] = [];
  /** What the page does after this comes from trying its links, and says nothing about it. */
  capturedAt = Infinity;
  private devTools?: CDPSession;

  /** @param scratch A folder that only this user can read. */
  constructor(
    scratch: string,
    private readonly traces: boolean,
  ) {
    this.harPath = join(scratch, 'raw.har');
    this.tracePath = join(scratch, 'trace.zip');
    this.contextOptions = { recordHar: { path: this.harPath, content: 'embed' } };
  }

  async start(page: Page): Promise<void> {
    this.errors = [];
    this.screenshot = undefined;
    this.capturedAt = Infinity;
    const note = (error: string): void => {
      if (Date.now() < this.capturedAt) this.errors.push(error);
    };
    page.on('pageerror', (error) => note(`${error.name}: ${error.message}`));
    page.on('console', (message) => {
      if (message.type() === 'error' && !FAILED_REQUEST.test(message.text())) note(message.text());
    });
    this.devTools = await page.context().newCDPSession(page);
    if (this.traces) await page.context().tracing.start({ screenshots: true, snapshots: true });
  }

  async captured(page: Page): Promise<void> {
    this.capturedAt = Date.now();
    const clip = { x: 0, y: 0, width: page.viewportSize()?.width ?? 0, height: TALLEST_SCREENSHOT_PX };
    await page.evaluate(() => scrollTo({ top: 0, behavior: 'instant' }));
    // A page that is too busy to be pictured has still been captured.
    this.screenshot = await page
      .screenshot({ fullPage: true, clip, timeout: SCREENSHOT_LIMIT_MS })
      .catch(() => undefined);
  }

  async finish(page: Page, result: RenderResult): Promise<void> {
    this.result = result;
    // Writing the HAR asks the page for its title, and would wait for a script that never ends.
    if (result.kind === 'failed' && this.devTools)
      await succeedsWithin(INTERRUPT_LIMIT_MS, this.devTools.send('Runtime.terminateExecution'));
    if (this.traces) await succeedsWithin(TRACE_LIMIT_MS, page.context().tracing.stop({ path: this.tracePath }));
  }
}
