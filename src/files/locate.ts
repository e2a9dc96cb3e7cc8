import { existsSync, statSync } from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseTypedUrl } from '../options/parse.js';
import { filesIn } from './folder.js';
import type { FileInput, Input } from './input.js';
import { isSidecar } from './provenance.js';

/** A path, a URL, or the content itself. */
export type Given = string | URL | Uint8Array;
export type InputSource = Input | { readonly kind: 'folder'; readonly root: string };

const SCHEME = /^[a-z][a-z\d+.-]+:\/\//i;
/** A host typed without its scheme. Many extensions are also top-level domains, so a bare name needs a common one. */
const BARE_HOST =
  /^(www\.[\w.-]+|[\w.-]+\.(com|org|net|io|dev|edu|gov)|[\w.-]+:\d+|[\w-]+(\.[\w-]+)*\.[a-z]{2,}(?=\/))(\/|$)/i;

export function inputSourceOf(given: Given): InputSource {
  if (given instanceof Uint8Array) return { kind: 'bytes', path: 'stdin', bytes: given };
  const typed = /^file:\/\//i.test(String(given)) ? fileURLToPath(given) : String(given);
  if (SCHEME.test(typed) || (BARE_HOST.test(typed) && !existsSync(typed.split('/')[0]!)))
    return { kind: 'url', url: parseTypedUrl(typed) };
  const file = resolve(typed);
  if (existsSync(file) && statSync(file).isDirectory()) return { kind: 'folder', root: file };
  return { kind: 'file', path: basename(file), file, root: dirname(file), isNamed: true };
}

/** Every input at these sources, each once and under a path of its own. `out` is never looked into. */
export function inputsAt(sources: readonly InputSource[], out: string): Input[] {
  const seen = new Set<string>();
  const isNew = (name: string): boolean => !seen.has(name) && Boolean(seen.add(name));
  const others: Input[] = [];
  const groups: FileInput[][] = [];
  for (const source of sources) {
    if (source.kind === 'url' || source.kind === 'bytes') {
      if (isNew(source.kind === 'url' ? source.url.href : source.path)) others.push(source);
    } else {
      const files = source.kind === 'folder' ? filesIn(source.root, resolve(out)) : [source];
      groups.push(files.filter(({ file }) => !isSidecar(file) && isNew(file)));
    }
  }
  return [...withDistinctPaths(groups), ...others];
}

/** Where two inputs hold the same path, the files of both take on the names of the folders above until they differ. */
function withDistinctPaths(groups: readonly FileInput[][]): FileInput[] {
  const counts = new Map<string, number>();
  for (const { path } of groups.flat()) counts.set(path, (counts.get(path) ?? 0) + 1);
  if (counts.size === groups.flat().length) return groups.flat();
  const lengthened = (input: FileInput): FileInput => {
    const steps = input.file.split(sep).filter(Boolean);
    return { ...input, path: steps.slice(-input.path.split('/').length - 1).join('/') };
  };
  return withDistinctPaths(
    groups.map((files) => (files.some(({ path }) => counts.get(path)! > 1) ? files.map(lengthened) : files)),
  );
}
