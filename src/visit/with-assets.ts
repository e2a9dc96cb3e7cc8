import { ACCEPT_IMAGE } from './assets/downloads.js';
import { withAssets } from './assets/index.js';
import type { ConversionJob } from '../convert/pool/index.js';
import { follow, type Fetched } from './fetch/follow.js';
import type { Problem } from '../model.js';
import { convert } from './converted-copy.js';
import type { NoPage, ConvertedResponse } from './types.js';
import type { VisitContext } from './visit.js';

/** Fetches the page's images, and points its Markdown at their files. */
export async function pageWithAssets(
  page: ConvertedResponse,
  job: ConversionJob,
  context: VisitContext,
): Promise<ConvertedResponse | NoPage> {
  const result = await withAssets(job, page.conversion, {
    load: async (source) =>
      /^https?:/.test(source)
        ? context.images.get(source, (url) => download(url, context))
        : { cause: 'it is not an http or https URL' },
    convert: async (again) => (await convert(again, context)).result,
  });
  if (result.kind === 'failed') return result;
  return { ...page, conversion: { ...result.conversion, links: page.conversion.links } };
}

async function download(url: string, { client, gate, options, signal }: VisitContext): Promise<Fetched | Problem> {
  const { end } = await follow(client, url, {
    headers: { accept: ACCEPT_IMAGE },
    timeoutMs: options.timeout * 1000,
    retries: options.retries,
    rest: (host, ms) => gate.rest(host, ms),
    enter: (hop, hops) => gate.enter(hop, 'asset', hops.length > 0),
    signal,
  });
  // A gate calls only pages known.
  return end as Fetched | Problem;
}
