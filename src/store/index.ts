import type { Asset, Conversion } from '../model.js';
import { Sql } from './sql.js';
import { Changes, signatureOf } from './changes.js';
import { ExportFiles } from './files.js';
import { explainDiskError, lockFolder, type LockedFolder } from './folder.js';
import { MANIFEST, manifestRowOf, type ManifestRow } from './manifest.js';
import { bodyOf, digestOf } from './page-file.js';
import type { ChangeCause, PageRecord, StoredPage, Verdict } from './record.js';
import { isExported, Records, type ExportedRecord } from './records.js';

/** Where a page in pages/ finds the assets. */
export const ASSET_FOLDER = '../assets/';

export type Copy = Pick<StoredPage, 'file' | 'retrievedAt' | 'rendered' | 'renderReason' | 'origin'>;

/**
 * An export folder, open for writing. A change goes to the database first, with a note of the files that it affects,
 * and those are written afterwards; so whenever the process dies, the next one can finish the job.
 */
export class Store {
  readonly sql: Sql;
  readonly records: Records;
  readonly changes: Changes;
  readonly files: ExportFiles;
  private state: { number: number; isOpen: boolean };
  /** Spares reading back the text of a page that was only just stored. */
  private readonly freshText = new Map<string, string>();

  static open(root: string): Store {
    let folder: LockedFolder | undefined;
    try {
      folder = lockFolder(root);
      return new Store(root, folder);
    } catch (error) {
      folder?.close(true);
      throw explainDiskError(error, root);
    }
  }

  private constructor(
    readonly root: string,
    private readonly folder: LockedFolder,
  ) {
    this.sql = new Sql(folder.db);
    this.files = new ExportFiles(root);
    this.records = new Records(this.sql);
    this.changes = new Changes(this.sql, this.records);
    folder.db.exec('CREATE TABLE IF NOT EXISTS unwritten (key TEXT PRIMARY KEY, file TEXT NOT NULL)');
    this.state = this.records.meta('run') ?? { number: 0, isOpen: false };
    this.writeFiles();
  }

  /** The current or last run, counted from 1. */
  get run(): number {
    return this.state.number;
  }

  get hasOpenRun(): boolean {
    return this.state.isOpen;
  }

  /** Begins the next run, unless one was left unfinished. Call inside a transaction. */
  beginRun(): void {
    if (this.state.isOpen) return;
    this.changes.clear();
    this.records.setMeta('run', (this.state = { number: this.run + 1, isOpen: true }));
  }

  /** Everything that changes records goes through here. */
  transaction<T>(work: () => T): T {
    if (this.sql.db.inTransaction) return work();
    try {
      const result = this.sql.transaction(work);
      this.writeFiles();
      return result;
    } finally {
      this.freshText.clear();
    }
  }

  /** Stores a page. One with the same body and metadata as before keeps its file untouched. */
  putPage(row: PageRecord, conversion: Conversion, copy: Copy, cause: ChangeCause = 'site'): void {
    const { metadata, headings, quality, source, attempts } = conversion;
    const body = bodyOf(conversion.markdown);
    const assets = conversion.assets.length > 0 ? conversion.assets.map(({ name }) => name) : undefined;
    const page = { ...copy, metadata, headings, quality, source, attempts, assets, contentDigest: digestOf(body) };
    const previous = this.records.get(row.key);
    const before = isExported(previous) ? previous : undefined;
    this.putAssets(conversion.assets);
    if (before && signatureOf(before) === signatureOf({ ...row, page })) {
      const { retrievedAt, duplicateOf } = before.page;
      return this.records.put({ ...row, page: { ...page, retrievedAt, duplicateOf } });
    }
    const after = { ...row, page: { ...page, duplicateOf: this.records.originalFor(row.key, page.contentDigest) } };
    this.changes.note(row.key, before, after, cause);
    this.records.setBody(row.key, body);
    this.rewrite(after);
    this.freshText.set(row.key, this.records.fileText(after, body));
    if (previous?.status === 'removed') this.files.remove(removedFileOf(copy.file));
  }

  /** Takes a page out of the export; its file moves to removed/. */
  removePage(record: ExportedRecord, verdict: Verdict): void {
    const { page, departure, reason, detail, redirectTo, ...row } = record;
    this.changes.note(record.key, record, undefined);
    this.records.setBody(record.key, undefined);
    this.records.setLinks(record.key, []);
    this.records.put({ ...row, ...verdict });
    this.sql.run('INSERT OR REPLACE INTO unwritten VALUES (?, ?)', record.key, page.file);
  }

  /** Settles the duplicates, restores lost page files and writes the manifest. */
  publish(): void {
    this.transaction(() => {
      for (const record of this.records.scan('misattributed')) {
        const duplicateOf = this.records.originalFor(record.key, record.page.contentDigest);
        this.rewrite({ ...record, page: { ...record.page, duplicateOf } });
      }
      const everyFile = 'SELECT key, file FROM records WHERE file IS NOT NULL AND key > ?';
      for (const { key, file } of this.sql.scan<{ key: string; file: string }>(everyFile)) {
        if (this.files.sizeOf(file) === 0) this.rewrite(this.records.get(key) as ExportedRecord);
      }
    });
    this.files.writeParts(MANIFEST, this.manifestLines());
  }

  /** Logs the run's changes and marks it finished. Call last. */
  async endRun(): Promise<void> {
    await this.changes.append(this.run, this.files);
    this.records.setMeta('run', (this.state = { number: this.run, isOpen: false }));
  }

  rowOf(record: PageRecord): ManifestRow {
    return manifestRowOf(record, this.changes.of(record.key));
  }

  close(): void {
    this.folder.close(this.run > 0);
  }

  private putAssets(assets: readonly Asset[]): void {
    for (const { name, bytes } of assets) {
      if (this.files.sizeOf(`assets/${name}`) !== bytes.length) this.files.write(`assets/${name}`, bytes);
    }
  }

  private rewrite(record: ExportedRecord): void {
    this.records.put(record);
    this.sql.run('INSERT OR REPLACE INTO unwritten VALUES (?, ?)', record.key, record.page.file);
  }

  private writeFiles(): void {
    let wroteAny = false;
    for (const { key, file } of this.sql.scan<{ key: string; file: string }>('SELECT * FROM unwritten WHERE key > ?')) {
      wroteAny = true;
      const text = this.freshText.get(key) ?? this.storedText(key);
      if (text !== undefined) this.files.write(file, text);
      // No finished run had this page, so there is no last copy to keep.
      else if (this.changes.of(key) !== 'removed') this.files.remove(file);
      else if (this.files.sizeOf(file) > 0) this.files.move(file, removedFileOf(file));
      else this.files.write(removedFileOf(file), this.changes.textBefore(key) ?? '');
    }
    if (wroteAny) this.sql.run('DELETE FROM unwritten');
  }

  private storedText(key: string): string | undefined {
    const record = this.records.get(key);
    return isExported(record) ? this.records.fileText(record) : undefined;
  }

  private *manifestLines(): Generator<string> {
    for (const record of this.records.scan('all')) yield `${JSON.stringify(this.rowOf(record))}\n`;
  }
}

function removedFileOf(file: string): string {
  return file.replace(/^pages\//, 'removed/');
}
