import { ImageDownloads } from './assets/downloads.js';
import { ConversionPool } from '../convert/pool/index.js';
import type { Access } from './fetch/access.js';
import type { BrowserProxy } from './fetch/browser-proxy.js';
import type { HttpClient } from './fetch/client.js';
import { contentRulesFor } from '../options/content-rules.js';
import type { PageOptions } from '../options/schema.js';
import type { Renderer, RenderSettings } from './render/index.js';
import type { Gate, Outcome, Task, Visitor } from './types.js';
import { visit, type Tools } from './visit.js';

export interface VisitorSettings {
  readonly options: PageOptions;
  readonly access: Access;
  readonly client: HttpClient;
  /** Where the Markdown finds the images that came inside documents; without it they are left out. */
  readonly assetFolder?: string;
  readonly watching?: Pick<RenderSettings, 'recorder' | 'headed'>;
  /** The pages belong to different users, so the browser shares nothing between them. */
  readonly isolated?: boolean;
}

/** Visits pages on this machine. It owns its threads and its browser, which starts when first needed. */
export class LocalVisitor implements Visitor {
  readonly tools: Tools;
  private browser?: Promise<{ renderer: Renderer; proxy?: BrowserProxy }>;

  constructor(
    private readonly settings: VisitorSettings,
    pool = new ConversionPool(),
  ) {
    this.tools = {
      ...settings,
      pool,
      images: new ImageDownloads(),
      rulesFor: contentRulesFor(settings.options),
      renderer: async () => (await (this.browser ??= this.prepareBrowser())).renderer,
    };
  }

  /** @param client another than the visitor's own, for a visit with its own cookies. */
  visit(task: Task, gate: Gate, signal: AbortSignal, client = this.tools.client): Promise<Outcome> {
    return visit(task, { ...this.tools, client, gate, signal });
  }

  async close(): Promise<void> {
    const browser = await this.browser;
    await Promise.all([this.tools.pool.close(), browser?.renderer.close()]);
    browser?.proxy?.close();
  }

  private async prepareBrowser(): Promise<{ renderer: Renderer; proxy?: BrowserProxy }> {
    const { options, access, client, isolated } = this.settings;
    const [{ Renderer }, { startBrowserProxy }] = await Promise.all([
      import('./render/index.js'),
      import('./fetch/browser-proxy.js'),
    ]);
    const proxy = client.routes.isOpen ? undefined : await startBrowserProxy(client.routes);
    const renderer = new Renderer({
      browser: options.browser,
      userAgent: access.userAgent,
      concurrency: options.concurrency,
      waitFor: options.waitFor,
      isolated,
      proxyServer: proxy?.url,
      headersFor: (url) => client.headersFor(url),
      storage: access.origins,
      ...this.settings.watching,
    });
    return { renderer, proxy };
  }
}
