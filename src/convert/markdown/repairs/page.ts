import type { PageUrls } from '../urls.js';

/** What repairs know of the page beyond the element at hand. */
export interface RepairContext {
  readonly urls: PageUrls;
  /** Collects the image sources met. */
  readonly images: Set<string>;
  readonly imageTargets: ReadonlyMap<string, string> | undefined;
}
