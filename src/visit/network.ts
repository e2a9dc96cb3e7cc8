import type { PageOptions } from '../options/schema.js';
import { ImageDownloads } from './assets/downloads.js';
import type { Image } from '../convert/image.js';
import { downloadImage } from './fetch-through-gate.js';
import { accessFor, type Access } from './fetch/access.js';
import type { BrowserProxy } from './fetch/browser-proxy.js';
import { HttpClient } from './fetch/client.js';
import type { SavedCookie } from './fetch/cookie-file.js';
import type { Pacer } from './fetch/pacer.js';
import { Politeness } from './politeness.js';
import type { Renderer, RenderSettings } from './render/index.js';
import { convertSource } from './source.js';
import { RecentSheets } from './styles/recent.js';
import type { SourceOutcome, SourceTask, UrlTask } from './tasks.js';
import type { Outcome } from './types.js';
import type { VisitContext } from './context.js';
import { visit } from './visit.js';
import { steered } from './steering.js';

const OFFLINE = { kind: 'skipped', reason: 'out-of-scope', detail: 'only a crawl can fetch it' } as const;

/** Who chose the URLs, which decides who gets the user's headers and which private addresses may be reached. */
export type Trust =
  /** The user did. A URL from a sidecar or a page is never among these. */
  | { readonly typed: readonly URL[] }
  /** Callers of `serve` or agents do. No two visits share cookies or a browser context. */
  | 'guest'
  /** Another session has decided: a worker's coordinator, or that of the guests beside their crawl. */
  | { readonly access: Access; readonly pacer?: Pacer };

export interface VisitSettings extends Partial<
  Pick<
    VisitContext,
    | 'gate'
    | 'signal'
    | 'pool'
    | 'assetFolder'
    | 'storedImage'
    | 'storedSheet'
    | 'ignoredParams'
    | 'onResponse'
    | 'template'
  >
> {
  /** A guest's own, for this visit alone. */
  readonly cookies?: readonly SavedCookie[];
}

export type SessionTools = VisitSettings & Pick<VisitContext, 'options' | 'rulesFor' | 'pool' | 'signal'>;

/** The part of a session that makes requests. It is a module of its own so that converting a file never loads it. */
export class Network {
  readonly client: HttpClient;
  readonly politeness: Politeness;
  /** Takes effect if it is set before the browser starts. */
  watching?: Pick<RenderSettings, 'recorder' | 'headed'>;
  readonly #images = new ImageDownloads();
  readonly #sheets = new RecentSheets();
  #browser?: Promise<{ renderer: Renderer; proxy?: BrowserProxy }>;

  static async open(options: PageOptions, trust: Trust, signal: AbortSignal): Promise<Network> {
    if (trust === 'guest') return new Network(options, await accessFor([], options), signal, true);
    if ('typed' in trust) return new Network(options, await accessFor(trust.typed, options), signal, false);
    return new Network(options, trust.access, signal, false, trust.pacer);
  }

  private constructor(
    private readonly options: PageOptions,
    readonly access: Access,
    signal: AbortSignal,
    private readonly isolated: boolean,
    pacer?: Pacer,
  ) {
    this.client = new HttpClient(access);
    this.politeness = new Politeness(this.client, options, signal, pacer);
  }

  async visit(task: UrlTask | SourceTask, tools: SessionTools): Promise<Outcome | SourceOutcome> {
    if ('purpose' in task)
      return steered(task.url, this.contextFor({ template: task.template, ...tools }), (context) =>
        visit(task, context),
      );
    const gate = tools.gate ?? { ...this.politeness.gateForOnePage(), enter: () => Promise.resolve(OFFLINE) };
    const { url, source } = task;
    return steered(url, this.contextFor({ ...tools, gate }), async (context) => ({
      url,
      ...(await convertSource(source, context)),
    }));
  }

  contextFor({ cookies = [], ...tools }: SessionTools): VisitContext {
    const { access, client } = this;
    const gate = tools.gate ?? this.politeness.gateForOnePage(tools.signal);
    return {
      ...tools,
      client: this.isolated
        ? new HttpClient({ ...access, cookies: [...access.cookies, ...cookies] }, client.routes)
        : client,
      gate,
      sheetsFor: (page) => this.#sheets.sourceFor(page, (url) => gate.sheet(url)),
      images: this.#images,
      renderer: async () => (await (this.#browser ??= this.#prepareBrowser())).renderer,
    };
  }

  image(url: string, tools: SessionTools): Promise<Image> {
    return downloadImage(url, this.contextFor(tools));
  }

  async close(): Promise<void> {
    const browser = await this.#browser;
    await browser?.renderer.close();
    browser?.proxy?.close();
    await this.client.close();
  }

  async #prepareBrowser(): Promise<{ renderer: Renderer; proxy?: BrowserProxy }> {
    const { options, access, client, isolated } = this;
    const [{ Renderer }, { startBrowserProxy }] = await Promise.all([
      import('./render/index.js'),
      import('./fetch/browser-proxy.js'),
    ]);
    const proxy = client.routes.isOpen ? undefined : await startBrowserProxy(client.routes);
    const renderer = new Renderer({
      browser: options.browser,
      userAgent: access.userAgent,
      concurrency: options.concurrency,
      isolated,
      proxyServer: proxy?.url,
      headersFor: (url) => client.headersFor(url),
      storage: access.origins,
      ...this.watching,
    });
    return { renderer, proxy };
  }
}
