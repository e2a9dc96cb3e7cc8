import { stat } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { SitemillError } from '../../errors.js';
import { parseTypedUrl } from '../../options/parse.js';
import { loadSaved, type SavedPage } from '../../visit/saved/index.js';
import { namedFileTask, startTask } from '../../visit/tasks.js';
import type { DebugOptions } from './options.js';

const LOOKS_LIKE_PATH = /^[./\\]|^[a-z]:\\|^[^/:]+\.x?html?$/i;

/** The page to explain. */
export interface Subject {
  /** The URL or the path, fit to be shown. */
  readonly name: string;
  /** For a saved file, its source URL, or else its `file:` URL. */
  readonly url: string;
  /** The URLs that the user typed. */
  readonly typed: URL[];
  readonly saved?: SavedPage;
}

export async function subjectOf(input: string, options: DebugOptions): Promise<Subject> {
  const found = await stat(input).catch(() => undefined);
  if (!found?.isFile() && !LOOKS_LIKE_PATH.test(input)) {
    const start = parseTypedUrl(input);
    const { url } = startTask(start);
    return { name: url, url, typed: [start] };
  }
  if (!found?.isFile())
    throw new SitemillError('usage', `Cannot read ${input}: ${found ? 'it is not a file' : 'there is no such file'}.`);
  const saved = await loadSaved(namedFileTask(input), options);
  if ('kind' in saved) throw new SitemillError('usage', `Cannot read ${input}. ${saved.detail}.`);
  const typed = options.sourceUrl ? [new URL(options.sourceUrl)] : [];
  return { name: input, url: saved.url ?? pathToFileURL(input).href, typed, saved };
}
