import { SitemillError } from '../errors.js';
import { sessionFor, type Input } from './locate.js';
import type { ConvertOptions } from '../options/convert.js';
import type { ConvertedPage, Unconverted } from './page.js';

/** Converts one input, and writes nothing. */
export async function convertOne(
  input: Input,
  options: ConvertOptions,
  signal?: AbortSignal,
): Promise<ConvertedPage | Unconverted> {
  if (options.assets) throw new SitemillError('usage', '--assets needs a folder to save the images in. Add --out DIR.');
  const session = sessionFor([input], options, signal);
  try {
    // The rest loads while the thread starts.
    const [outcome, { pageOf }] = await Promise.all([session.visit(input), import('./page.js')]);
    return pageOf(input, outcome);
  } finally {
    await session.close();
  }
}
