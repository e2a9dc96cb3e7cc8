export { crawl, type Crawl, type CrawlInput } from './crawl/library.js';
export type { CrawledPage, CrawlSummary, Progress } from './crawl/types.js';
export { SitemillError } from './errors.js';
export { convert } from './inputs/index.js';
export type { ConvertedPage, ConvertInput, ConvertSettings, ConvertSummary, Unconverted } from './inputs/index.js';
export type { Grade, Metadata, Quality } from './model.js';
export type { ManifestRow } from './store/manifest.js';
