import * as z from 'zod';
import { flag, oneOrMany, option } from './fields.js';

export const DEFAULT_MAX_TOKENS = 512;
/** Below this, a fence or a table's header leaves no room for any text. */
const MIN_MAX_TOKENS = 16;

const KINDS = ['article', 'documentation', 'product', 'thread', 'listing', 'compilation', 'other'] as const;
const REPEATABLE = { repeatable: true };
const globs = (): z.ZodDefault<ReturnType<typeof oneOrMany>> => oneOrMany(z.string().min(1)).default([]);

/** Which of an export's pages to take. */
export const choiceOptions = z.strictObject({
  include: option(globs(), 'GLOB', 'Take only the pages whose path matches', REPEATABLE),
  exclude: option(globs(), 'GLOB', 'Leave out the pages whose path matches', REPEATABLE),
  excludeKind: option(
    oneOrMany(z.enum(KINDS, `must be one of ${KINDS.join(', ')}`)).default([]),
    'KIND',
    'Leave out the pages of this kind, such as listing',
    REPEATABLE,
  ),
  withCompilations: flag('Also take pages whose text stands in other pages, such as a one-page manual'),
});

export type ChoiceOptions = z.output<typeof choiceOptions>;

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
  ...choiceOptions.shape,
  plainLinks: flag('Write links as their text, without targets'),
  assetBase: option(
    z.string().min(1).optional(),
    'URL',
    "Where readers find the export's folder, as a URL or a path, to put before each saved image's path",
  ),
});

export type ExportOptions = z.output<typeof exportOptions>;

export const searchOptions = z.strictObject({
  limit: option(z.int().min(1).default(10), 'N', 'How many results'),
  offset: option(z.int().min(0).default(0), 'N', 'How many of the best to skip'),
  ...choiceOptions.shape,
});

export type SearchOptions = z.output<typeof searchOptions>;
