import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { SitemillError } from '../../errors.js';
import { DEFAULT_MAX_TOKENS, type ExportOptions } from '../../options/export.js';
import { readManifest } from '../../store/manifest.js';
import { changesSince, isOurChunkFile } from './chunk-file.js';
import { PageChoice } from './choice.js';
import { chunksOfExport } from './chunks.js';
import { realPathOf, refuseInsideExport, refuseStrangersFile } from './destination.js';
import { isOurLlmsFull, llmsFull } from './llms-full.js';
import { writeTree, type TreeResult } from './tree/index.js';
import { explainWriteError, writeWhole } from './write-whole.js';

export type Repackaged =
  | { readonly format: 'chunks'; chunks: number; tokens: number; deleted: number }
  | { readonly format: 'llms-full'; pages: number }
  | ({ readonly format: 'tree' } & TreeResult);

interface Setting {
  /** Takes a one-file format when there is no `out`. */
  readonly stdout: Writable;
  readonly signal?: AbortSignal;
  readonly onWarning?: (message: string) => void;
}

/** Writes an export in another format. It reads only the manifest, the pages and their assets. */
export async function repackage(root: string, options: ExportOptions, setting: Setting): Promise<Repackaged> {
  const { format, out } = options;
  await checkUsage(root, options);
  // A tree is for reading, so like duplicates, compilations are in it.
  const choice = await PageChoice.of(root, format === 'tree' ? { ...options, withCompilations: true } : options);
  for (const option of choice.unmatched) setting.onWarning?.(`${option} matched no page of the export.`);
  if (format === 'tree') return { format, ...(await writeTree(root, out!, choice, setting.signal)) };
  if (format === 'llms-full') {
    const result = { format, pages: 0 };
    await deliver(llmsFull(root, choice, options, result), out, isOurLlmsFull, setting);
    return result;
  }
  const result = { format, chunks: 0, tokens: 0, deleted: 0 };
  await deliver(chunkLines(root, choice, options, result), out, isOurChunkFile, setting);
  return result;
}

async function checkUsage(root: string, options: ExportOptions): Promise<void> {
  const { format, out, since, maxTokens, plainLinks, assetBase } = options;
  const refuse = (message: string): never => {
    throw new SitemillError('usage', message);
  };
  if (format !== 'chunks' && (since ?? maxTokens)) refuse('--since and --max-tokens go only with --format chunks.');
  if (format === 'tree' && (plainLinks || assetBase))
    refuse('--plain-links and --asset-base go only with --format chunks or llms-full.');
  if (format === 'tree' && !out) refuse('--format tree writes a folder. Name it with --out.');
  if (out && since && realPathOf(out) === realPathOf(since))
    refuse(`--out would replace ${since} with only its changes. Give --out another file.`);
  // Reading one row refuses a folder that is no export before anything is written.
  const rows = readManifest(root);
  await rows.next();
  await rows.return(undefined);
  if (out) refuseInsideExport(root, out);
}

async function* chunkLines(
  root: string,
  choice: PageChoice,
  { since, maxTokens = DEFAULT_MAX_TOKENS, ...options }: ExportOptions,
  counts: { chunks: number; tokens: number; deleted: number },
): AsyncGenerator<string> {
  const chunks = chunksOfExport(root, choice, { ...options, maxTokens });
  for await (const row of since ? changesSince(since, chunks) : chunks) {
    if ('deleted' in row) counts.deleted++;
    else {
      counts.chunks++;
      counts.tokens += row.tokens;
    }
    // Some readers of JSON Lines end a line at these, and some terminals obey them.
    yield `${JSON.stringify(row).replace(/[\x7f-\x9f\u2028\u2029]/g, unicodeEscape)}\n`;
  }
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

async function deliver(
  parts: AsyncIterable<string>,
  out: string | undefined,
  isOurs: (path: string, size: number) => Promise<boolean>,
  { stdout, signal }: Setting,
): Promise<void> {
  if (out === undefined) return pipeline(parts, stdout, { end: false, signal });
  await refuseStrangersFile(out, isOurs).catch((error: unknown) => {
    throw explainWriteError(error, out);
  });
  await writeWhole(out, parts, signal);
}
