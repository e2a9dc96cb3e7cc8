import { readFile, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf, SitemillError } from '../../errors.js';
import { provenanceOf } from '../../visit/saved/provenance.js';
import { parseTypedUrl } from '../../options/parse.js';
import { pageUrl } from '../../url.js';
import type { DebugOptions } from './options.js';

const MAX_FILE_MB = 50;
const LOOKS_LIKE_PATH = /^[./\\]|^[a-z]:\\|^[^/:]+\.x?html?$/i;

/** The page to explain. */
export interface Subject {
  /** The URL or the path, fit to be shown. */
  readonly name: string;
  /** For a saved file, its source URL, or else its `file:` URL. */
  readonly url: string;
  /** The URLs that the user typed. Only these get the user's headers, and may be private. */
  readonly starts: URL[];
  /** Set for a saved file. */
  readonly bytes?: Buffer;
}

export async function subjectOf(input: string, options: DebugOptions): Promise<Subject> {
  const found = await stat(input).catch(() => undefined);
  if (!found?.isFile() && !LOOKS_LIKE_PATH.test(input)) {
    const start = parseTypedUrl(input);
    const url = pageUrl(start.href)!;
    return { name: url, url, starts: [start] };
  }
  try {
    if (!found?.isFile()) throw new Error(found ? 'it is not a file' : 'there is no such file');
    if (found.size > MAX_FILE_MB * 1024 * 1024) throw new Error(`it is larger than ${MAX_FILE_MB} MB`);
    const file = resolve(input);
    const { url } = await provenanceOf(
      { kind: 'file', path: input, file, root: dirname(file), isNamed: true },
      options,
    );
    const starts = options.sourceUrl ? [new URL(options.sourceUrl)] : [];
    return { name: input, url: url ?? pathToFileURL(file).href, starts, bytes: await readFile(file) };
  } catch (error) {
    throw new SitemillError('usage', `Cannot read ${input}: ${messageOf(error)}.`, { cause: error });
  }
}
