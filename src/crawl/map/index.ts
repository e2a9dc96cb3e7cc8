import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crawlOptions } from '../../options/schema.js';
import type { Trust } from '../../visit/network.js';
import { resolveCrawl } from '../description.js';
import { runCrawl } from '../index.js';
import { crawlCommand } from './command.js';
import type { MapOptions } from './options.js';
import { Survey } from './survey.js';
import type { MapWatcher, SiteMap } from './types.js';

export interface MapRequest {
  readonly starts: readonly URL[];
  readonly options: MapOptions;
  /** The options as the user gave them, for the suggested command. */
  readonly given: Readonly<Record<string, unknown>>;
  readonly trust?: Trust;
}

/** Begins a real crawl in a scratch folder, so that all its rules apply, and stops after a sample. Rejects on abort. */
export async function mapSite({ starts, options, given, trust }: MapRequest, watcher: MapWatcher): Promise<SiteMap> {
  const { sample, ...shared } = options;
  const crawl = await resolveCrawl(starts, { ...crawlOptions.parse({}), ...shared }, Object.keys(given));
  const { maxPages } = crawl.options;
  const survey = new Survey(sample, maxPages || Infinity);
  const out = await mkdtemp(join(tmpdir(), 'sitemill-map-'));
  try {
    const { warnings } = await runCrawl(crawl.starts, { ...crawl.options, out, maxPages: 0 }, watcher, trust, survey);
    watcher.signal?.throwIfAborted();
    const { estimate, urls, ...findings } = survey.findings!;
    const command = crawlCommand(
      given.sites ? crawl.starts : starts,
      given,
      maxPages === undefined ? estimate.pages : 0,
    );
    return { estimate, ...findings, warnings, command, urls };
  } finally {
    await rm(out, { recursive: true, force: true, maxRetries: 3 });
  }
}
