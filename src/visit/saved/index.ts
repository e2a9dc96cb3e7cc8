import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { imageOf, type Image } from '../../convert/image.js';
import { finalOf } from '../../convert/job.js';
import { withWarning } from '../../convert/quality/with-warning.js';
import { messageOf } from '../../errors.js';
import type { PageSignals, Problem, Resource, Warning } from '../../model.js';
import type { SessionOptions } from '../../options/convert.js';
import { withImages } from '../assets/index.js';
import { NO_SHEETS, SavedSheets } from '../styles/saved.js';
import { convertStyled, type SheetSource } from '../styles/source.js';
import type { PageOutcome, SavedTask } from '../tasks.js';
import type { VisitContext } from '../context.js';
import { savedFramesOf, savedImageOf, withOwnSheets } from './parts.js';
import { provenanceOf, statedProvenance, type Provenance, type Stated } from './provenance.js';

const MIB = 1024 * 1024;
const MAX_FILE_MIB = 256;
/** Three times what the slowest files take: a packed sheet, a PDF, or a text that is all links. */
const SECONDS_PER_MIB = 15;
/** A session has one pool. */
const sheetsBySession = new WeakMap<Tools['pool'], SavedSheets>();

export type SavedPage = Provenance & {
  readonly bytes: Uint8Array;
  readonly frames?: Resource[];
  readonly sheets?: SheetSource;
};
type Tools = Pick<VisitContext, 'rulesFor' | 'pool' | 'signal' | 'assetFolder' | 'template'> & {
  readonly options: SessionOptions;
};

/** A saved page may hold only what stood in for its content, and no browser or sign-in can mend that here. */
function standInWarning({ shell, scripts, wall }: PageSignals): Warning | undefined {
  if (shell && scripts.length > 0)
    return {
      message: `The page was saved before its scripts filled it (${shell}); convert its URL instead`,
      partial: true,
    };
  if (wall === 'bot-challenge') return { message: 'A bot challenge was saved in place of the page', partial: true };
  return (
    wall && {
      message: `What was saved looks like a ${wall === 'login-wall' ? 'sign-in' : '"not found"'} page`,
      partial: false,
    }
  );
}

export function secondsFor(size: number, options: Pick<SessionOptions, 'timeout' | 'hasDefaultTimeout'>): number {
  return options.timeout + (options.hasDefaultTimeout ? Math.floor(size / MIB) * SECONDS_PER_MIB : 0);
}

export async function loadSaved(
  task: SavedTask,
  options: Stated,
  sheets = new SavedSheets(),
): Promise<SavedPage | Problem> {
  if (task.kind === 'bytes') return { bytes: task.bytes, ...statedProvenance(options) };
  if (task.problem) return task.problem;
  try {
    if (statSync(task.file).size > MAX_FILE_MIB * MIB)
      return { kind: 'failed', reason: 'too-large', detail: `It is larger than ${MAX_FILE_MIB} MiB` };
    const provenance = await provenanceOf(task, options);
    return {
      ...provenance,
      bytes: await readFile(task.file),
      frames: savedFramesOf(task, provenance.url),
      sheets: await withOwnSheets(sheets.sourceFor(task), task),
    };
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const detail = isMissing ? 'There is no such file or folder' : messageOf(error);
    return { kind: 'failed', reason: 'unreadable', detail };
  }
}

/** Converts a file or some bytes. Its only requests are for the images that `--assets` finds nowhere beside it. */
export async function convertSaved(
  task: SavedTask,
  { options, rulesFor, pool, signal, assetFolder, template }: Tools,
  download: (url: string) => Promise<Image>,
): Promise<PageOutcome> {
  if (!sheetsBySession.has(pool)) sheetsBySession.set(pool, new SavedSheets());
  const saved = await loadSaved(task, options, sheetsBySession.get(pool));
  if ('kind' in saved) return saved;
  const { bytes, url, retrievedAt, frames, sheets = NO_SHEETS } = saved;
  const load = async (source: string): Promise<Image> => {
    const file = task.kind === 'file' && savedImageOf(source, task, url);
    if (file) return readFile(file).then(imageOf, (error: unknown) => ({ cause: messageOf(error) }));
    const isRemote = /^https?:\/\//i.test(source) && URL.canParse(source);
    return isRemote ? download(source) : { cause: "there is no such file inside the input's folder" };
  };

  const name = task.kind === 'file' ? basename(task.file) : undefined;
  const resource = { bytes, url, name, contentType: options.encoding && `;charset=${options.encoding}` };
  const { countTokens, assets } = options;
  const savesImages = assets && assetFolder !== undefined;
  const job = {
    resource,
    frames,
    rules: rulesFor(url ?? ''),
    template,
    countTokens,
    assetFolder,
    savesImages,
    isSaved: true,
  };
  const { result } = await convertStyled(job, sheets, (styled) =>
    pool.convert(styled, { timeoutMs: secondsFor(bytes.length, options) * 1000, signal }),
  );

  if (result.kind === 'unsupported') return { kind: 'skipped', reason: 'unsupported-type', detail: result.detail, url };
  if (result.kind === 'empty') return { kind: 'failed', reason: 'empty', detail: result.detail, url };
  if (result.kind === 'failed') return { ...result, url };
  const warning = standInWarning(result.conversion.signals);
  const warned = warning ? withWarning(result.conversion, warning) : result.conversion;
  const conversion = finalOf(await withImages(warned, { assetFolder, load }));
  return { kind: 'converted', conversion, url, checkedAt: retrievedAt, rendering: { rendered: false, scripts: [] } };
}
