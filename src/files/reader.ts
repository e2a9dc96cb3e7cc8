import { readFile, stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { imageOf, type Image } from '../visit/assets/image.js';
import { withAssets } from '../visit/assets/index.js';
import { ConversionPool, type ConversionJob, type ConversionResult } from '../convert/pool/index.js';
import { messageOf } from '../errors.js';
import type { ContentRules, PageSignals, Resource, Warning } from '../model.js';
import { contentRulesFor } from '../options/content-rules.js';
import type { FileInput, Input, Outcome } from './input.js';
import type { Network } from './network.js';
import type { ConvertOptions } from './options.js';
import { provenanceOf, statedProvenance, type Provenance } from './provenance.js';
import { savedFramesOf, savedImageOf } from './saved-parts.js';

const MAX_FILE_MIB = 256;

type Loaded = Provenance & { readonly bytes: Uint8Array; readonly frames?: Resource[] };

/** A saved page may hold only what stood in for its content, and no browser or sign-in can mend that here. */
function standInWarning({ shell, scripts, wall }: PageSignals): Warning | undefined {
  if (shell && scripts.length > 0)
    return {
      message: `The page was saved before its scripts filled it (${shell}); convert its URL instead`,
      partial: true,
    };
  if (wall === 'bot-challenge') return { message: 'A bot challenge was saved in place of the page', partial: true };
  return (
    wall && {
      message: `What was saved looks like a ${wall === 'login-wall' ? 'sign-in' : '"not found"'} page`,
      partial: false,
    }
  );
}

/** Converts inputs, and writes nothing. It starts its threads at once, and its network when first needed. */
export class InputReader {
  readonly #pool: ConversionPool | undefined;
  readonly #starts: URL[];
  readonly #rulesFor: (url: string | undefined) => ContentRules;
  #network?: Promise<Network>;

  constructor(
    inputs: readonly Input[],
    private readonly options: ConvertOptions,
    private readonly signal?: AbortSignal,
  ) {
    const urls = inputs.flatMap((input) => (input.kind === 'url' ? input.url : []));
    const threads = Math.min(inputs.length - urls.length, availableParallelism());
    this.#pool = threads > 0 ? new ConversionPool(threads) : undefined;
    this.#starts = options.sourceUrl ? [...urls, new URL(options.sourceUrl)] : urls;
    this.#rulesFor = contentRulesFor(options);
  }

  /** Rejects only on abort or a wrong option. `assetFolder` is the way from its Markdown file to assets/. */
  async read(input: Input, assetFolder?: string): Promise<Outcome> {
    if (input.kind === 'url') return (await this.#openNetwork()).page(input.url, assetFolder);
    const { options, signal } = this;
    const loaded =
      input.kind === 'file' ? await this.#load(input) : { bytes: input.bytes, ...statedProvenance(options) };
    if (!('bytes' in loaded)) return loaded;

    const { bytes, url, retrievedAt, frames }: Loaded = loaded;
    const name = input.kind === 'file' ? basename(input.file) : undefined;
    const resource = { bytes, url, name, contentType: options.encoding && `;charset=${options.encoding}` };
    let job: ConversionJob = {
      resource,
      frames,
      rules: this.#rulesFor(url),
      countTokens: options.countTokens,
      assetFolder,
    };
    const convert = (work: ConversionJob): Promise<ConversionResult> =>
      this.#pool!.convert(work, { timeoutMs: options.timeout * 1000, signal });
    let result = await convert(job);
    const warning = result.kind === 'converted' && standInWarning(result.conversion.signals);
    if (warning) result = await convert((job = { ...job, warnings: [warning] }));
    if (options.assets && result.kind === 'converted')
      result = await withAssets(job, result.conversion, { convert, load: (source) => this.#image(source, input, url) });

    switch (result.kind) {
      case 'converted':
        return { ...result, url, retrievedAt, rendered: false };
      case 'unsupported':
        return { kind: 'skipped', reason: 'unsupported-type', detail: result.detail, url };
      case 'empty':
        return { kind: 'failed', reason: 'empty', detail: result.detail, url };
      case 'failed':
        return { ...result, url };
    }
  }

  async close(): Promise<void> {
    const network = await this.#network?.catch(() => undefined);
    await Promise.all([this.#pool?.close(), network?.close()]);
  }

  async #load(input: FileInput): Promise<Loaded | Outcome> {
    if (input.problem) return input.problem;
    try {
      if ((await stat(input.file)).size > MAX_FILE_MIB * 1024 * 1024)
        return { kind: 'failed', reason: 'too-large', detail: `It is larger than ${MAX_FILE_MIB} MiB` };
      const provenance = await provenanceOf(input, this.options);
      return { ...provenance, bytes: await readFile(input.file), frames: await savedFramesOf(input, provenance.url) };
    } catch (error) {
      const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
      return {
        kind: 'failed',
        reason: 'unreadable',
        detail: isMissing ? 'There is no such file or folder' : messageOf(error),
      };
    }
  }

  async #image(source: string, input: Input, url: string | undefined): Promise<Image> {
    const file = input.kind === 'file' && savedImageOf(source, input, url);
    if (file) return readFile(file).then(imageOf, (error: unknown) => ({ cause: messageOf(error) }));
    if (!/^https?:\/\//i.test(source) || !URL.canParse(source))
      return { cause: "there is no such file inside the input's folder" };
    return (await this.#openNetwork()).image(source);
  }

  #openNetwork(): Promise<Network> {
    return (this.#network ??= import('./network.js').then(({ Network }) =>
      Network.open(this.#starts, this.options, this.signal),
    ));
  }
}
