import type * as z from 'zod';
import { SitemillError } from '../errors.js';
import { parseOptions } from '../options/parse.js';
import { inputSourceOf, type ConvertInput } from './locate.js';
import { convertOne } from './one.js';
import { convertOptions } from '../options/convert.js';
import type { ConvertedPage, Unconverted } from './page.js';
import type { ConvertSummary } from './run.js';

export type { ConvertedPage, ConvertInput, ConvertSummary, Unconverted };
export type ConvertSettings = z.input<typeof convertOptions> & { readonly signal?: AbortSignal };

/** Converts files, folders, URLs or bytes into the export folder `out`, and gives its summary. */
export function convert(
  inputs: ConvertInput | readonly ConvertInput[],
  settings: ConvertSettings & { out: string },
): Promise<ConvertSummary>;
/** Converts one file, one URL or some bytes, and gives the page or the reason why there is none. */
export function convert(
  input: ConvertInput,
  settings?: Omit<ConvertSettings, 'out' | 'format'>,
): Promise<ConvertedPage | Unconverted>;
export async function convert(
  inputs: ConvertInput | readonly ConvertInput[],
  { signal, ...settings }: ConvertSettings = {},
): Promise<ConvertSummary | ConvertedPage | Unconverted> {
  const options = { ...parseOptions(convertOptions, settings), hasDefaultTimeout: settings.timeout === undefined };
  const sources = [inputs].flat().map(inputSourceOf);
  if (options.out !== undefined) return (await import('./run.js')).convertToExport(sources, options, { signal });
  const [source] = sources;
  if (sources.length === 1 && source && source.kind !== 'folder') return convertOne(source, options, signal);
  throw new SitemillError('usage', 'A folder or several inputs need the option "out", for the export folder.');
}
