import { SitemillError } from '../errors.js';
import type { Input } from './input.js';
import type { ConvertOptions } from './options.js';
import type { ConvertedPage, Unconverted } from './page.js';
import { InputReader } from './reader.js';

/** Converts one input, and writes nothing. */
export async function convertOne(
  input: Input,
  options: ConvertOptions,
  signal?: AbortSignal,
): Promise<ConvertedPage | Unconverted> {
  if (options.assets) throw new SitemillError('usage', '--assets needs a folder to save the images in. Add --out DIR.');
  const reader = new InputReader([input], options, signal);
  try {
    // The rest loads while the thread starts.
    const [outcome, { pageOf }] = await Promise.all([reader.read(input), import('./page.js')]);
    return pageOf(input, outcome);
  } finally {
    await reader.close();
  }
}
