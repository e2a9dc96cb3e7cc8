import { hash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { relative, sep } from 'node:path';
import type { SheetAnswer } from '../../sheet.js';
import { mayHoldSheets, savedImageOf } from '../saved/parts.js';
import type { FileTask } from '../tasks.js';
import { RecentSheets, SheetReads } from './recent.js';
import { MAX_SHEET_BYTES, readSheet, type SheetSource } from './source.js';

export const NO_SHEETS: SheetSource = { isEmpty: true, likely: () => ({}), get: () => Promise.resolve('unread') };

/** Reads the sheets of saved pages from the input's folder, and never from the network. */
export class SavedSheets {
  readonly #recent = new RecentSheets();
  readonly #reads = new SheetReads();
  readonly #holdsSheets = new Map<string, boolean>();

  sourceFor(task: FileTask): SheetSource {
    // The folder stands for a site, so that no link can lead out of it.
    const path = relative(task.root, task.file).split(sep).map(encodeURIComponent).join('/');
    const base = `https://${hash('sha1', task.root)}.invalid/${path}`;
    if (!this.#holdsSheets.has(task.root)) this.#holdsSheets.set(task.root, mayHoldSheets(task.root));
    if (!this.#holdsSheets.get(task.root)) return { ...NO_SHEETS, base };
    const read = async (url: string): Promise<SheetAnswer> => {
      const file = savedImageOf(url, task, base);
      return file && (await stat(file)).size <= MAX_SHEET_BYTES ? readSheet(await readFile(file), url) : 'unread';
    };
    return { ...this.#recent.sourceFor(base, (url) => this.#reads.once(url, read).catch(() => 'unread')), base };
  }
}
