import { normalizeEncoding } from '@exodus/bytes/encoding-lite.js';
import * as z from 'zod';
import { version } from '../version.js';
import { cssSelector, flag, headerLines, oneOrMany, option, proxyUrl, redisUrl, webUrl } from './fields.js';

export const DEFAULT_MAX_PAGES = 10_000;
const DAY_SECONDS = 86_400;

/** How requests are made. */
export const fetchOptions = z.strictObject({
  rate: option(z.number().min(0).default(5), 'N', 'Requests a second to one host, evenly spaced; 0 lifts the limit'),
  concurrency: option(z.int().min(1).max(1000).default(8), 'N', 'Pages in flight'),
  timeout: option(z.number().positive().max(DAY_SECONDS).default(30), 'SECONDS', 'Hard deadline for one page'),
  retries: option(z.int().min(0).max(20).default(3), 'N', 'Further tries after a network error, 408, 429 or 5xx'),
  header: option(headerLines, '"NAME: VALUE"', 'Send this header to the start origin only', { repeatable: true }),
  cookies: option(
    z.string().min(1).optional(),
    'FILE',
    "Cookies: the state saved by `login`, a browser extension's JSON or a cookies.txt",
  ),
  proxy: option(proxyUrl.optional(), 'URL', 'HTTP or HTTPS proxy; else HTTPS_PROXY, HTTP_PROXY and NO_PROXY apply'),
  userAgent: option(
    z
      .string()
      .regex(/^[ -~]+$/, 'must be one line of ASCII')
      .default(`sitemill/${version}`),
    'TEXT',
    'The User-Agent header',
  ),
  ignoreRobots: flag('Ignore robots.txt; for your own site'),
  allowPrivate: flag('Let `serve`, `mcp` and a crawl of a public site reach private addresses'),
  acceptMarkdown: flag('Ask servers for text/markdown before HTML'),
});

/** When and how Chromium is used. */
export const renderOptions = z.strictObject({
  render: option(z.enum(['auto', 'always', 'never']).default('auto'), 'MODE', 'Use Chromium: auto, always or never'),
  waitFor: option(z.string().min(1).optional(), 'SELECTOR', 'Render, and capture once this element appears'),
  browser: option(z.string().min(1).optional(), 'PATH', "The browser's executable; else SITEMILL_BROWSER, or a search"),
});

const contentRules = {
  selector: option(cssSelector.optional(), 'CSS', 'Keep what this matches, in place of extraction'),
  remove: option(oneOrMany(cssSelector).optional(), 'CSS', 'Drop what this matches', { repeatable: true }),
  wholePage: option(z.boolean().optional(), undefined, 'Keep the whole page, menus included'),
};

/** What is kept of a page. */
export const contentOptions = z.strictObject({
  ...contentRules,
  comments: option(z.boolean().optional(), undefined, "Keep readers' comments under an article"),
  rules: option(
    z.array(z.strictObject({ host: z.string().optional(), path: z.string().optional(), ...contentRules })).optional(),
    undefined,
    '`selector`, `remove` and `wholePage` for each `host` or `path` glob; the first match wins',
    { fileOnly: true },
  ),
  encoding: option(
    z
      .string()
      .trim()
      .refine(
        (label) => (normalizeEncoding(label) ?? 'replacement') !== 'replacement',
        'must name an encoding, such as windows-1252 or shift_jis',
      )
      .optional(),
    'LABEL',
    'Read pages and text files in this encoding, whatever they declare',
  ),
  assets: flag('Save images under assets/ and point the Markdown at them'),
  countTokens: flag('Count the tokens of the HTML and the Markdown (o200k_base)'),
});

/** Everything that reading one URL takes. */
export const pageOptions = z.strictObject({ ...contentOptions.shape, ...renderOptions.shape, ...fetchOptions.shape });

export const crawlOptions = z.strictObject({
  out: option(z.string().min(1).optional(), 'DIR', 'The export folder (default: storage/<host and folder>)'),
  maxDepth: option(z.int().min(0).optional(), 'N', 'Follow at most this many links from a start URL'),
  maxPages: option(
    z.int().min(0).optional(),
    'N',
    `Stop after N pages; 0 lifts the cap (default: ${DEFAULT_MAX_PAGES})`,
  ),
  include: option(oneOrMany(z.string().min(1)).default([]), 'GLOB', 'Crawl these paths in place of the start folder', {
    repeatable: true,
  }),
  exclude: option(oneOrMany(z.string().min(1)).default([]), 'GLOB', 'Skip these paths', { repeatable: true }),
  sitemap: option(
    z.union([z.literal(false), oneOrMany(webUrl)], 'must be an http or https URL').optional(),
    'URL',
    "Read this sitemap in place of robots.txt's or /sitemap.xml",
    { repeatable: true },
  ),
  ignoreParam: option(
    oneOrMany(z.string().min(1)).optional(),
    'NAME',
    "A query parameter that is no part of a page's identity",
    { repeatable: true },
  ),
  allUrls: flag('Export variants too, and follow chains of pages that say nothing new'),
  noSitemap: flag('Read no sitemap'),
  ...pageOptions.shape,
  resetRules: flag('Forget the selectors that the export remembers'),
  retryFailed: flag('Visit only the pages that failed last time'),
  trustLastmod: flag("On a recrawl, skip pages whose sitemap's lastmod has not changed"),
  prune: flag("Move the pages that today's scope and rules would not export to removed/"),
  confirmChanges: flag('Take the changes that a run would hold'),
  confirmRemovals: flag("Remove pages even when more than half of a site's would go"),
  failOn: option(
    z.enum(['any', 'new'], 'must be any or new').default('any'),
    'WHICH',
    'Exit 3 for any problem, or only for a new one, which the last run did not have',
  ),
  webhook: option(
    webUrl.optional(),
    'URL',
    'POST the summary here as JSON when a run ends or fails; else SITEMILL_WEBHOOK',
  ),
  schedule: option(z.string().min(1).optional(), 'CRON', 'Stay running: crawl now, and again on this schedule'),
  timezone: option(z.string().min(1).optional(), 'ZONE', "The schedule's IANA time zone (default: the system's)"),
  redis: option(redisUrl.optional(), 'URL', 'Hand the visits to `sitemill worker` processes through this Redis'),
});

export const reconvertOptions = crawlOptions.pick({
  selector: true,
  remove: true,
  wholePage: true,
  comments: true,
  rules: true,
  resetRules: true,
  encoding: true,
  assets: true,
  countTokens: true,
  concurrency: true,
  timeout: true,
});

export const workerOptions = z.strictObject({
  redis: option(redisUrl, 'URL', 'The Redis that the crawls use'),
  concurrency: fetchOptions.shape.concurrency,
  browser: renderOptions.shape.browser,
});

export type FetchOptions = z.output<typeof fetchOptions>;
export type ContentOptions = z.output<typeof contentOptions>;
export type PageOptions = z.output<typeof pageOptions>;
export type CrawlOptions = z.output<typeof crawlOptions>;
export type ReconvertOptions = z.output<typeof reconvertOptions>;
export type WorkerOptions = z.output<typeof workerOptions>;
