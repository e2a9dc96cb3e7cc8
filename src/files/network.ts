import { ACCEPT_IMAGE, ImageDownloads } from '../visit/assets/downloads.js';
import type { Image } from '../visit/assets/image.js';
import { accessFor, type Access } from '../visit/fetch/access.js';
import { HttpClient } from '../visit/fetch/client.js';
import { Politeness } from '../visit/politeness.js';
import { PageReader } from '../visit/page-reader.js';
import type { Outcome } from './input.js';
import type { ConvertOptions } from './options.js';

/** The requests of one `convert`: its URLs, and the remote images of its saved pages. */
export class Network {
  readonly #client: HttpClient;
  readonly #politeness: Politeness;
  readonly #images = new ImageDownloads();
  #pages?: PageReader;

  /** @param starts The URLs that the user typed. A sidecar's or a page's own never open the way to a private address. */
  static async open(starts: readonly URL[], options: ConvertOptions, signal?: AbortSignal): Promise<Network> {
    const access = await accessFor(starts, options);
    const isGuarded = starts.length === 0 && !options.allowPrivate;
    return new Network(isGuarded ? { ...access, privateHosts: [] } : access, options, signal);
  }

  private constructor(
    private readonly access: Access,
    private readonly options: ConvertOptions,
    private readonly signal?: AbortSignal,
  ) {
    this.#client = new HttpClient(access);
    this.#politeness = new Politeness(this.#client, options, signal);
  }

  async page(url: URL, assetFolder: string | undefined): Promise<Outcome> {
    this.#pages ??= new PageReader(this.options, this.access, { assetFolder });
    const outcome = await this.#pages.read(url, this.signal);
    if (outcome.kind !== 'converted') return outcome;
    const { rendered, reason } = outcome.rendering;
    return { ...outcome, retrievedAt: outcome.checkedAt, rendered, renderReason: reason };
  }

  image(url: string): Promise<Image> {
    const policy = { headers: { accept: ACCEPT_IMAGE }, enter: (hop: string) => this.#politeness.enter(hop) };
    return this.#images.get(url, this.#politeness.downloader(policy));
  }

  async close(): Promise<void> {
    await Promise.all([this.#pages?.close(), this.#client.close()]);
  }
}
