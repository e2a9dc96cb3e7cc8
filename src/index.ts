export { crawl, reconvert, type Crawl, type CrawlInput, type ReconvertInput } from './crawl/api.js';
export type { ReconvertSummary } from './crawl/reconvert.js';
export type { CrawledPage, CrawlSummary, Progress } from './crawl/types.js';
export { SitemillError } from './errors.js';
export { convert } from './files/index.js';
export type { ConvertedPage, ConvertInput, ConvertSettings, ConvertSummary, Unconverted } from './files/index.js';
export type { Grade, Metadata, Quality } from './model.js';
export type { ManifestRow } from './store/manifest.js';
