import { readdirSync, type Dirent } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { messageOf } from '../errors.js';
import type { Problem } from '../model.js';
import { fileWithin, partsFoldersOf } from '../visit/saved/parts.js';
import type { FileTask } from '../visit/tasks.js';

/** Hidden files, Office's lock files and what systems leave in folders. */
const SYSTEM_FILES = /^(\.|~\$|__MACOSX$|node_modules$|Thumbs\.db$|desktop\.ini$)/i;

/** The files under `root`, apart from those under `out` and the parts of saved pages. */
export function filesIn(root: string, out: string): FileTask[] {
  const inputs: FileTask[] = [];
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
      if (SYSTEM_FILES.test(entry.name) || parts.has(entry.name) || file === out) continue;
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
