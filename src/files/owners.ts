import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import type { Store } from '../store/index.js';
import { REBUILT } from '../store/rebuild.js';
import type { SavedTask } from '../visit/tasks.js';

/** Whose page a path in the manifest is, from one input's point of view. */
type Owner = 'nobody' | 'itself' | 'another' | 'unknown';

/** Remembers which input made each page, without writing this machine's paths into the export. */
export class Owners {
  /** @param sourceUrl what the user said of the inputs' source, which is all that names piped content. */
  constructor(
    private readonly store: Store,
    private readonly sourceUrl?: string,
  ) {
    store.sql.db.exec('CREATE TABLE IF NOT EXISTS owners (key TEXT PRIMARY KEY, id TEXT NOT NULL, near TEXT NOT NULL)');
  }

  of(path: string, input: SavedTask): Owner {
    const record = this.store.records.get(path);
    if (!record || (!record.page && record.status !== 'removed')) return 'nobody';
    const known = this.store.sql.row<{ id: string; near: string }>('SELECT * FROM owners WHERE key = ?', path);
    if (known) {
      const [id, near] = this.idsOf(input);
      return known.id === id || known.near === near ? 'itself' : 'another';
    }
    // What follows is for records from 0.2.0, which knew only an input's folder, and for rebuilt ones.
    if (record.folder) return input.kind === 'file' && isBelow(record.folder, input.file, path) ? 'itself' : 'another';
    if (input.kind === 'file' && (input.isNamed || record.run === REBUILT)) return 'unknown';
    if (input.kind === 'bytes' && record.url && record.url === URL.parse(this.sourceUrl ?? '')?.href) return 'itself';
    const size = input.kind === 'bytes' ? input.bytes.length : statSync(input.file, { throwIfNoEntry: false })?.size;
    return size === record.page?.source.size ? 'unknown' : 'another';
  }

  note(input: SavedTask): void {
    this.store.sql.run('INSERT OR REPLACE INTO owners VALUES (?, ?, ?)', input.path, ...this.idsOf(input));
  }

  /** A file is known by its absolute path, and by its path from the export, so that the two can move together. */
  idsOf(input: SavedTask): [string, string] {
    if (input.kind === 'file') return [idOf(input.file), idOf(relative(resolve(this.store.root), input.file))];
    const id = idOf(this.sourceUrl ?? input.bytes);
    return [id, id];
  }
}

export function idOf(identity: string | Uint8Array): string {
  return hash('sha1', identity, 'base64');
}

/** Whether `file` lies in the folder with this id, where it would have had `path`. */
function isBelow(folderId: string, file: string, path: string): boolean {
  for (let folder = dirname(file); ; folder = dirname(folder)) {
    if (idOf(folder) === folderId) return `/${path}`.endsWith(`/${relative(folder, file).replaceAll(sep, '/')}`);
    if (folder === dirname(folder)) return false;
  }
}
