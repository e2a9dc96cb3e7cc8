import { normalizeEncoding } from '@exodus/bytes/encoding-lite.js';
import * as z from 'zod';
import type { ContentRules } from '../model.js';
import { version } from '../version.js';
import { cssSelector, flag, headerLines, oneOrMany, option, proxyUrl, redisUrl, typedUrl, webUrl } from './fields.js';
import { action, fieldSelectors, type Hooks } from './steering.js';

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
const renderOptions = z.strictObject({
  render: option(z.enum(['auto', 'always', 'never']).default('auto'), 'MODE', 'Use Chromium: auto, always or never'),
  waitFor: option(z.string().min(1).optional(), 'SELECTOR', 'Render, and capture once this element appears'),
  actions: option(
    z.array(action, 'must be a list of steps').optional(),
    undefined,
    'Steps in the browser before capture: `click`, `select` with `value`, `waitFor`',
    { fileOnly: true },
  ),
  browser: option(z.string().min(1).optional(), 'PATH', "The browser's executable; else SITEMILL_BROWSER, or a search"),
});

const contentRules = {
  selector: option(cssSelector.optional(), 'CSS', 'Keep what this matches, in place of extraction'),
  remove: option(oneOrMany(cssSelector).optional(), 'CSS', 'Drop what this matches', { repeatable: true }),
  wholePage: option(z.boolean().optional(), undefined, 'Keep the whole page, menus included'),
  comments: option(z.boolean().optional(), undefined, "Keep readers' comments under an article"),
  keepHidden: option(z.boolean().optional(), undefined, "Keep text that the site's style sheets hide"),
  noTemplate: option(
    z.boolean().optional(),
    undefined,
    'Judge each page alone: keep what the site repeats, and take every change',
  ),
  fields: option(
    fieldSelectors.optional(),
    undefined,
    'Names with CSS selectors; their values go under `fields` in the front matter',
    { fileOnly: true },
  ),
} satisfies Record<keyof ContentRules, z.ZodType>;

const rule = z.strictObject({
  host: z.string().optional(),
  path: z.string().optional(),
  ...contentRules,
  actions: renderOptions.shape.actions,
});

/** What is kept of a page. */
const contentOptions = z.strictObject({
  ...contentRules,
  rules: option(
    z.array(rule).optional(),
    undefined,
    `${Object.keys(contentRules)
      .map((key) => `\`${key}\``)
      .join(', ')} and \`actions\` for each \`host\` or \`path\` glob; the first match wins`,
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

/** Which URLs a crawl takes. */
const scopeOptions = z.strictObject({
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
});

type WithoutDefaults<Shape> = {
  [Key in keyof Shape]: Shape[Key] extends z.ZodDefault<infer Bare> ? z.ZodOptional<Bare> : Shape[Key];
};

/** What a site leaves unsaid is as the general options say, so it has no defaults of its own. */
function withoutDefaults<Shape extends z.ZodRawShape>({ shape }: { shape: Shape }): WithoutDefaults<Shape> {
  const bare = (field: z.core.$ZodType): z.core.$ZodType =>
    field instanceof z.ZodDefault ? z.optional(field.unwrap()) : field;
  return Object.fromEntries(Object.entries(shape).map(([key, field]) => [key, bare(field)])) as WithoutDefaults<Shape>;
}

const siteOptions = z.strictObject({
  url: typedUrl,
  ...withoutDefaults(scopeOptions),
  ...withoutDefaults(contentOptions.omit({ assets: true, countTokens: true })),
  ...withoutDefaults(renderOptions.omit({ browser: true })),
  ...withoutDefaults(fetchOptions.omit({ concurrency: true, proxy: true, allowPrivate: true })),
});

const site = z.preprocess(
  (given: string | z.input<typeof siteOptions>) => (typeof given === 'string' ? { url: given } : given),
  siteOptions,
);

/** Everything that reading one URL takes. */
export const pageOptions = z.strictObject({
  ...contentOptions.shape,
  ...renderOptions.shape,
  ...fetchOptions.shape,
  sites: option(
    z.array(site, 'must be a list, with a "url" in each entry').optional(),
    undefined,
    'Start URLs, each as `url` with [its own](crawling.md#several-sites) scope, rules and credentials',
    { fileOnly: true },
  ),
});

export const crawlOptions = z.strictObject({
  out: option(z.string().min(1).optional(), 'DIR', 'The export folder (default: storage/<host and folder>)'),
  urls: option(
    z.union([z.string().min(1), z.array(z.string()).min(1)], 'must be a file, or a list of URLs').optional(),
    'FILE',
    "Export exactly these URLs, one a line or in a CSV's column; - is stdin",
  ),
  ...scopeOptions.shape,
  ...pageOptions.shape,
  resetRules: flag('Forget the selectors, fields and actions that the export remembers'),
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

export const reconvertOptions = z.strictObject({
  ...contentOptions.shape,
  ...crawlOptions.pick({ sites: true, resetRules: true, concurrency: true, timeout: true }).shape,
  site: option(typedUrl.optional(), 'URL', 'In an export of several sites, give the content options to this one alone'),
});

export const workerOptions = z.strictObject({
  redis: option(redisUrl, 'URL', 'The Redis that the crawls use'),
  concurrency: fetchOptions.shape.concurrency,
  browser: renderOptions.shape.browser,
});

export type FetchOptions = z.output<typeof fetchOptions>;
/** `landsOn` is where its start URL was found to lead. */
export type SiteOptions = z.output<typeof siteOptions> & { landsOn?: string };
type Additions = { sites?: SiteOptions[] } & { -readonly [Name in keyof Hooks]: Hooks[Name] };
export type PageOptions = Omit<z.output<typeof pageOptions>, 'sites'> & Additions;
export type CrawlOptions = Omit<z.output<typeof crawlOptions>, 'sites'> & Additions & { isForGuest?: boolean };
export type ReconvertOptions = z.output<typeof reconvertOptions> & Pick<Hooks, 'transform' | 'transformVersion'>;
export type WorkerOptions = z.output<typeof workerOptions>;
