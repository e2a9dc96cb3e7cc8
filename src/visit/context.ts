import type { ConversionPool } from '../convert/pool/index.js';
import type { PageRules } from '../options/content-rules.js';
import type { PageOptions } from '../options/schema.js';
import type { TemplateProfile } from '../template.js';
import type { ImageDownloads } from './assets/downloads.js';
import type { HttpClient } from './fetch/client.js';
import type { Fetched } from './fetch/follow.js';
import type { Renderer } from './render/index.js';
import type { SheetSource } from './styles/source.js';
import type { Gate } from './types.js';

export interface VisitContext {
  readonly options: PageOptions;
  readonly client: HttpClient;
  readonly pool: Pick<ConversionPool, 'convert' | 'close'>;
  readonly images: ImageDownloads;
  readonly assetFolder?: string;
  rulesFor(url: string): PageRules;
  sheetsFor(url: string): SheetSource;
  renderer(): Promise<Renderer>;
  readonly gate: Gate;
  readonly signal: AbortSignal;
  readonly ignoredParams?: readonly string[];
  readonly template?: TemplateProfile;
  /** The name of an asset that the export already has for an image, which is then not fetched. */
  readonly storedImage?: (url: string) => string | undefined;
  /** The rules of a style sheet that a stored source names. */
  readonly storedSheet?: (id: string) => string | undefined;
  /** Told of each response of the page itself, before it is read. */
  readonly onResponse?: (page: PageResponse) => void;
}

/** A response that is waiting to be read. */
export interface PageResponse {
  readonly url: string;
  readonly response: Fetched;
  readonly remainingMs: number;
}
