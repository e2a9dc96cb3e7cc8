import { hash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ConvertOptions } from '../options/convert.js';
import { parseTypedUrl } from '../options/parse.js';
import { Session } from '../visit/session.js';
import { filesIn } from './folder.js';
import { namedFileTask, startTask, type FileTask, type SavedTask, type UrlTask } from '../visit/tasks.js';
import { isSidecar } from '../visit/saved/provenance.js';

/** A path, a URL, or the content itself. */
export type ConvertInput = string | URL | Uint8Array;
export type Input = SavedTask | (UrlTask & { readonly kind: 'url'; readonly typed: URL });
export type InputSource = Input | { readonly kind: 'folder'; readonly root: string };

/** This much HTML takes a thread longer than it takes another to get up to speed. */
const LONG_JOB_BYTES = 20 * 1024 * 1024;
const SCHEME = /^[a-z][a-z\d+.-]+:\/\//i;
/** A host typed without its scheme. Many extensions are also top-level domains, so a bare name needs a common one. */
const BARE_HOST =
  /^(www\.[\w.-]+|[\w.-]+\.(com|org|net|io|dev|edu|gov)|[\w.-]+:\d+|[\w-]+(\.[\w-]+)*\.[a-z]{2,}(?=\/))(\/|$)/i;

export function inputSourceOf(given: ConvertInput): InputSource {
  if (given instanceof Uint8Array) return { kind: 'bytes', path: 'stdin', bytes: given };
  const typed = /^file:\/\//i.test(String(given)) ? fileURLToPath(given) : String(given);
  if (SCHEME.test(typed) || (BARE_HOST.test(typed) && !existsSync(typed.split('/')[0]!))) {
    const url = parseTypedUrl(typed);
    return { ...startTask(url), kind: 'url', typed: url };
  }
  const task = namedFileTask(typed);
  return existsSync(task.file) && statSync(task.file).isDirectory() ? { kind: 'folder', root: task.file } : task;
}

/** A session for these inputs, with its first thread starting. */
export function sessionFor(inputs: readonly Input[], options: ConvertOptions, signal?: AbortSignal): Session {
  const typed = inputs.flatMap((input) => (input.kind === 'url' ? input.typed : []));
  if (options.sourceUrl) typed.push(new URL(options.sourceUrl));
  const threads = Math.min(inputs.length, availableParallelism());
  return Session.open(options, { typed }, signal).warmUp(threads, threads > 1 && isLongJob(inputs));
}

function isLongJob(inputs: readonly Input[]): boolean {
  let bytes = 0;
  const sizeOf = ({ file, path }: FileTask): number =>
    /\.x?html?$/i.test(path) && existsSync(file) ? statSync(file).size : 0;
  return inputs.some((input) => input.kind === 'file' && (bytes += sizeOf(input)) > LONG_JOB_BYTES);
}

/** The inputs at each source, every one once. `out` is never looked into. */
export function inputsAt(sources: readonly InputSource[], out: string): Input[][] {
  const seen = new Set<string>();
  const isNew = (name: string): boolean => !seen.has(name) && Boolean(seen.add(name));
  return sources.map((source): Input[] => {
    if (source.kind === 'url') return isNew(source.url) ? [source] : [];
    if (source.kind === 'bytes') return isNew(hash('sha1', source.bytes)) ? [source] : [];
    const files = source.kind === 'folder' ? filesIn(source.root, resolve(out)) : [source];
    return files.filter(({ file }) => !isSidecar(file) && isNew(file));
  });
}
