import { basename, join } from 'node:path';
import { eachAtOnce } from '../each-at-once.js';
import { SitemillError } from '../errors.js';
import { writeReports } from '../outputs/report/index.js';
import { explainDiskError } from '../store/folder.js';
import { Store } from '../store/index.js';
import { tallyOf, type Tally } from '../store/tally.js';
import type { TemplateProfile } from '../template.js';
import type { Session } from '../visit/session.js';
import type { PageOutcome } from '../visit/tasks.js';
import { ConvertedExport } from './export.js';
import { inputsAt, sessionFor, type Input, type InputSource } from './locate.js';
import { learningFor } from './template.js';
import type { ConvertOptions } from '../options/convert.js';
import { missesOf } from '../store/misses.js';

export interface ConvertSummary extends Tally {
  /** The run was stopped before its end; the same call finishes it. */
  readonly interrupted: boolean;
  /** Such as where an edited page file was saved. */
  readonly warnings: readonly string[];
  readonly seconds: number;
}

export interface ConvertWatcher {
  readonly signal?: AbortSignal;
  onNotice?(message: string): void;
  onProgress?(progress: { pages: number; done: number; pending: number }): void;
}

/** Converts everything at these sources into an export folder. One bad input fails alone. */
export async function convertToExport(
  sources: readonly InputSource[],
  options: ConvertOptions,
  watcher: ConvertWatcher,
): Promise<ConvertSummary> {
  const startedAt = performance.now();
  const folders = sources.flatMap((source) => (source.kind === 'folder' ? source.root : []));
  const out =
    options.out ?? join('storage', (sources.length === 1 && folders[0] && basename(folders[0])) || 'converted');
  if (options.sourceUrl && sources.length > 1)
    throw new SitemillError(
      'usage',
      '--source-url names one file or one folder. For several, put a page.html.json beside each page.',
    );
  const found = inputsAt(sources, out);
  if (found.flat().length === 0)
    throw new SitemillError('fatal', `There are no files to convert in ${folders.join(', ') || 'the inputs'}.`);

  // Its threads start while the export is opened.
  const session = sessionFor(found.flat(), options, watcher.signal);
  let store: Store | undefined;
  try {
    store = Store.open(out);
    store.notes.listen((message) => watcher.onNotice?.(message));
    const target = await ConvertedExport.begin(store, found, options);
    const interrupted = !(await convertAll(target, session, folders, options, watcher));
    store.publish();
    for (const miss of missesOf({ store, options })) store.notes.add(miss);
    const warnings = store.notes.messages;
    await writeReports(store, { warnings, interrupted });
    if (!interrupted) await store.endRun();
    return { ...tallyOf(store), interrupted, warnings, seconds: Math.round(performance.now() - startedAt) / 1000 };
  } catch (error) {
    throw explainDiskError(error, out);
  } finally {
    await session.close();
    store?.close();
  }
}

/** False when the caller's signal ended it. */
async function convertAll(
  target: ConvertedExport,
  session: Session,
  folders: readonly string[],
  options: ConvertOptions,
  watcher: ConvertWatcher,
): Promise<boolean> {
  const { inputs } = target;
  const { stop } = session;
  const progress = { pages: 0, done: 0, pending: inputs.length };
  const noticed = new Set<string>();
  const visit = async (input: Input, template?: TemplateProfile): Promise<PageOutcome> => {
    const outcome = await session.visit(input, { assetFolder: target.assetFolderFor(input), template });
    stop.signal.throwIfAborted();
    return outcome;
  };
  const learning = learningFor(target, visit, options.concurrency);
  try {
    await eachAtOnce(inputs, options.concurrency, async (input) => {
      learning.guess(progress.pages);
      const outcome = await visit(input, target.profileFor(input));
      await target.commit(input, outcome);
      if (outcome.kind === 'converted') progress.pages++;
      else if (outcome.kind !== 'failed' && !noticed.has(outcome.detail)) {
        // Once for each cause: a saved site holds thousands of images and scripts.
        noticed.add(outcome.detail);
        watcher.onNotice?.(`Skipped ${input.kind === 'url' ? outcome.url : input.path}: ${outcome.detail}`);
      }
      watcher.onProgress?.({ pages: progress.pages, done: ++progress.done, pending: --progress.pending });
    });
    target.removeDeparted(folders);
    await learning.finish();
    return true;
  } catch (error) {
    if (watcher.signal?.aborted) return false;
    throw error;
  }
}
