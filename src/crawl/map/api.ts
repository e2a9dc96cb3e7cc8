import type * as z from 'zod';
import { SitemillError } from '../../errors.js';
import { parseOptions, parseTypedUrl } from '../../options/parse.js';
import { mapOptions } from './options.js';
import type { MapWatcher, SiteMap } from './types.js';

export type MapInput = z.input<typeof mapOptions> & MapWatcher;

/** Says what a crawl would find, from robots.txt, the sitemaps and a sample of pages. It writes no export. */
export async function map(urls: string | URL | readonly (string | URL)[], input: MapInput = {}): Promise<SiteMap> {
  const { signal, onNotice, onWarning, onProgress, ...given } = input;
  const starts = [urls].flat().map((url) => parseTypedUrl(String(url)));
  if (starts.length === 0 && !input.sites && !input.urls)
    throw new SitemillError('usage', 'Give at least one URL to start from.');
  const options = parseOptions(mapOptions, given);
  return (await import('./index.js')).mapSite({ starts, options, given }, { signal, onNotice, onWarning, onProgress });
}
