import { readdirSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { isAbsolute, join, parse, relative, sep } from 'node:path';
import { messageOf } from '../errors.js';
import type { Problem } from '../model.js';
import type { FileInput } from './input.js';

/** Hidden files, Office's lock files and what systems leave in folders. */
const LITTER = /^(\.|~\$|__MACOSX$|node_modules$|Thumbs\.db$|desktop\.ini$)/i;
/** What browsers and Word add, in their several languages, to name the folder of a saved page's parts. */
const PARTS_SUFFIXES = [
  '_files',
  '.files',
  '.fld',
  '-Dateien',
  '_fichiers',
  '_archivos',
  '_arquivos',
  '_bestanden',
  '_file',
  '_pliki',
  '-filer',
];

/** The names that the folder of this page's images, scripts and frames may have. */
export function partsFoldersOf(pageName: string): string[] {
  return /\.x?html?$/i.test(pageName) ? PARTS_SUFFIXES.map((suffix) => parse(pageName).name + suffix) : [];
}

/** The real path of `file`, unless it is missing, is no regular file or lies outside `root`. */
export function fileWithin(root: string, file: string): string | undefined {
  try {
    const real = realpathSync(file);
    const way = relative(realpathSync(root), real);
    return way.split(sep)[0] !== '..' && !isAbsolute(way) && statSync(real).isFile() ? real : undefined;
  } catch {
    return undefined;
  }
}

/** The files under `root`, apart from those under `out` and the parts of saved pages. */
export function filesIn(root: string, out: string): FileInput[] {
  const inputs: FileInput[] = [];
  const add = (file: string, problem?: Problem): void => {
    const path = relative(root, file).replaceAll(sep, '/') || '.';
    inputs.push({ kind: 'file', path, file, root, isNamed: false, problem });
  };
  const folders = [root];
  for (const folder of folders) {
    let entries: Dirent[] = [];
    try {
      entries = readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      add(folder, { kind: 'failed', reason: 'unreadable', detail: messageOf(error) });
    }
    const parts = new Set(entries.flatMap(({ name }) => partsFoldersOf(name)));
    for (const entry of entries) {
      const file = join(folder, entry.name);
      if (LITTER.test(entry.name) || parts.has(entry.name) || file === out) continue;
      if (entry.isDirectory()) folders.push(file);
      else add(file, refusalOf(entry, file, root));
    }
  }
  return inputs;
}

function refusalOf(entry: Dirent, file: string, root: string): Problem | undefined {
  if (!entry.isFile() && !fileWithin(root, file))
    return {
      kind: 'skipped',
      reason: 'out-of-scope',
      detail: 'it is not a file inside the folder; name it to convert it',
    };
  if (/\.json$/i.test(entry.name))
    return { kind: 'skipped', reason: 'data-file', detail: 'JSON is data; name the file to convert it' };
  return undefined;
}
