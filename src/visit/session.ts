import { setMaxListeners } from 'node:events';
import { ConversionPool } from '../convert/pool/index.js';
import { contentRulesFor } from '../options/content-rules.js';
import type { SessionOptions } from '../options/convert.js';
import type { Network, SessionTools, Trust, VisitSettings } from './network.js';
import type { PageOutcome, SavedTask, SourceOutcome, SourceTask, UrlTask } from './tasks.js';
import type { Gate, Outcome } from './types.js';

/** The one way to a page. It writes nothing, and starts its threads, network and browser when first needed. */
export class Session {
  /** Ends all of its work. */
  readonly stop = new AbortController();
  #options!: SessionOptions;
  #rulesFor!: ReturnType<typeof contentRulesFor>;
  #pool?: ConversionPool;
  #network?: Promise<Network>;
  #closing?: Promise<unknown>;

  static open(options: SessionOptions, trust: Trust, signal?: AbortSignal): Session {
    return new Session(trust, signal).useOptions(options);
  }

  private constructor(
    private readonly trust: Trust,
    signal?: AbortSignal,
  ) {
    setMaxListeners(0, this.stop.signal);
    if (signal?.aborted) this.stop.abort(signal.reason);
    else signal?.addEventListener('abort', () => this.stop.abort(signal.reason), { signal: this.stop.signal });
  }

  /** For content options that are known only later, such as those that an export remembers. */
  useOptions(options: SessionOptions): this {
    this.#options = options;
    this.#rulesFor = contentRulesFor(options);
    return this;
  }

  /** Starts a thread now, so that it loads its code while the caller loads its own. */
  warmUp(maxThreads?: number, expectsBacklog = false): this {
    this.#pool ??= new ConversionPool(maxThreads);
    if (expectsBacklog) this.#pool.useAllThreads();
    return this;
  }

  network(): Promise<Network> {
    return (this.#network ??= import('./network.js').then(({ Network }) =>
      Network.open(this.#options, this.trust, this.stop.signal),
    ));
  }

  /** Rejects only on abort or a wrong option. Only a crawl's gate can call a page unchanged or known. */
  visit(task: UrlTask, settings: VisitSettings & { gate: Gate }): Promise<Outcome>;
  visit(task: UrlTask, settings?: VisitSettings): Promise<Outcome & PageOutcome>;
  visit(task: UrlTask | SavedTask, settings?: VisitSettings): Promise<PageOutcome>;
  /** With no gate it makes no request, and with one only for the images of `--assets`. */
  visit(task: SourceTask, settings?: VisitSettings): Promise<SourceOutcome>;
  async visit(task: UrlTask | SavedTask | SourceTask, settings: VisitSettings = {}): Promise<Outcome | PageOutcome> {
    const tools = this.toolsFor(settings);
    if ('url' in task) return (await this.network()).visit(task, tools);
    const { convertSaved } = await import('./saved/index.js');
    return convertSaved(task, tools, async (url) => (await this.network()).image(url, tools));
  }

  toolsFor({ signal = this.stop.signal, ...settings }: VisitSettings): SessionTools {
    this.stop.signal.throwIfAborted();
    const pool = (this.#pool ??= new ConversionPool());
    return { options: this.#options, rulesFor: this.#rulesFor, pool, signal, ...settings };
  }

  async close(): Promise<void> {
    this.stop.abort();
    const network = await this.#network?.catch(() => undefined);
    await (this.#closing ??= Promise.all([this.#pool?.close(), network?.close()]));
  }
}
