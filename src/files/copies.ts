import { hash } from 'node:crypto';
import type { Store } from '../store/index.js';
import { EXTENSIONS } from './formats.js';
import { stemOf } from './names.js';
import type { OutputFormat } from '../options/convert.js';

/** The copies of pages in other formats, which stand beside their Markdown files. */
export class Copies {
  constructor(private readonly store: Store) {
    store.sql.db.exec('CREATE TABLE IF NOT EXISTS format_copies (file TEXT PRIMARY KEY, digest TEXT NOT NULL)');
  }

  write(pageFile: string, format: OutputFormat, text: string): void {
    const file = stemOf(pageFile) + EXTENSIONS[format];
    this.saveEdits(file);
    this.store.files.write(file, text);
    this.store.sql.run('INSERT OR REPLACE INTO format_copies VALUES (?, ?)', file, hash('sha1', text));
  }

  /** Removes them all, since they would go stale. */
  remove(pageFile: string): void {
    for (const extension of Object.values(EXTENSIONS)) {
      if (extension === EXTENSIONS.markdown) continue;
      this.saveEdits(stemOf(pageFile) + extension);
      this.store.files.remove(stemOf(pageFile) + extension);
    }
  }

  private saveEdits(file: string): void {
    const digest = this.store.sql.value<string>('SELECT digest FROM format_copies WHERE file = ?', file);
    const found = digest && this.store.files.read(file);
    if (found && hash('sha1', found) !== digest) this.store.edits.saveCopy(file, found, 'was edited by hand');
  }
}
