import { hash } from 'node:crypto';
import { posix } from 'node:path';

/** Leaves room, within the 255 bytes that file systems allow, for a hash and an extension. */
const MAX_STEM_BYTES = 230;
const HASH_LENGTH = 8;

/** Names that macOS or Windows would take for one. */
export const caseFolded = (name: string): string => name.normalize().toLowerCase();

export function stemOf(path: string): string {
  return path.slice(0, path.length - posix.extname(path).length);
}

/**
 * The file under pages/ for each path: `a/b.html` gives `a/b.md`. Paths that would share a name keep their
 * extensions, and those that still would take a hash as well.
 * @param taken Files that other pages already hold.
 */
export function pageFilesFor(paths: readonly string[], taken: readonly string[]): Map<string, string> {
  const folders = paths.flatMap((path) =>
    [...path.matchAll(/\//g)].map(({ index }) => `pages/${path.slice(0, index)}`),
  );
  const used = new Set([...taken, ...folders].map(caseFolded));
  const files = new Map<string, string>();
  const hashed = (path: string): string => `${shortened(path)}-${hash('sha256', path).slice(0, HASH_LENGTH)}`;

  for (const stemFor of [stemOf, (path: string): string => path, hashed]) {
    const candidates = paths.filter((path) => !files.has(path)).map((path) => ({ path, stem: stemFor(path) }));
    const counts = new Map<string, number>();
    for (const { stem } of candidates) counts.set(caseFolded(stem), (counts.get(caseFolded(stem)) ?? 0) + 1);
    for (const { path, stem } of candidates) {
      const file = `pages/${stem}.md`;
      const isFree = counts.get(caseFolded(stem)) === 1 && !used.has(caseFolded(file)) && shortened(stem) === stem;
      if (!isFree && stemFor !== hashed) continue;
      files.set(path, file);
      used.add(caseFolded(file));
    }
  }
  return files;
}

function shortened(path: string): string {
  const start = path.lastIndexOf('/') + 1;
  const { read } = new TextEncoder().encodeInto(path.slice(start), new Uint8Array(MAX_STEM_BYTES));
  return path.slice(0, start + read);
}
