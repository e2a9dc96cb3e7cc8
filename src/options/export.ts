import * as z from 'zod';
import { option } from './fields.js';

export const DEFAULT_MAX_TOKENS = 512;
/** Below this, a fence or a table's frame leaves no room for any text. */
const MIN_MAX_TOKENS = 16;

export const exportOptions = z.strictObject({
  format: option(
    z.enum(['chunks', 'llms-full', 'tree'], 'must be chunks, llms-full or tree'),
    'FORMAT',
    'chunks, llms-full or tree',
  ),
  out: option(z.string().min(1).optional(), 'PATH', 'The file to write (default: stdout), or the folder for a tree'),
  maxTokens: option(
    z.int().min(MIN_MAX_TOKENS).optional(),
    'N',
    `The most tokens in a chunk, by o200k_base (default: ${DEFAULT_MAX_TOKENS})`,
  ),
  since: option(
    z.string().min(1).optional(),
    'FILE',
    'Give only the chunks that this earlier output lacks, and the ids to delete',
  ),
});

export type ExportOptions = z.output<typeof exportOptions>;
