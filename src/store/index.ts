import type { Asset, Conversion } from '../model.js';
import type { Sql } from './sql.js';
import { Changes, signatureOf } from './changes.js';
import { Commits } from './commits.js';
import { compare, Edits } from './edits.js';
import { ExportFiles } from './files.js';
import { explainDiskError, lockFolder, type LockedFolder } from './folder.js';
import { MANIFEST, manifestRowOf, type ManifestRow } from './manifest.js';
import { Notes } from './notes.js';
import { bodyOf, digestOf } from './page-file.js';
import { rebuild } from './rebuild.js';
import type { ChangeCause, PageRecord, StoredPage, Verdict } from './record.js';
import { isExported, Records, type ExportedRecord } from './records.js';
import { Imprints } from './template/imprints.js';
import { Profiles } from './template/profiles.js';

/** Where a page in pages/ finds the assets. */
export const ASSET_FOLDER = '../assets/';

// A file's size tells whether it may have been cut short, without reading it.
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS unwritten (key TEXT PRIMARY KEY, file TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS file_sizes (key TEXT PRIMARY KEY, size INTEGER NOT NULL) WITHOUT ROWID`;

export type Copy = Pick<StoredPage, 'file' | 'retrievedAt' | 'rendered' | 'renderReason' | 'origin'>;

/**
 * An export folder, open for writing. A change goes to the database first, with a note of the files that it affects,
 * and those are written afterwards; so whenever the process dies, the next one can finish the job.
 */
export class Store {
  readonly sql: Sql;
  readonly commits: Commits;
  readonly records: Records;
  readonly changes: Changes;
  readonly files: ExportFiles;
  readonly edits: Edits;
  readonly imprints: Imprints;
  readonly profiles: Profiles;
  readonly notes = new Notes();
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
    this.sql = folder.sql;
    this.commits = new Commits(this.sql, () => this.writeFiles());
    this.files = new ExportFiles(root);
    this.records = new Records(this.sql);
    this.changes = new Changes(this.sql, this.records);
    this.edits = new Edits(this.files, this.notes);
    this.imprints = new Imprints(this.sql);
    this.profiles = new Profiles(this.sql);
    this.sql.db.exec(SCHEMA);
    if (!this.records.meta('run')) this.sql.transaction(() => this.rebuildLostState());
    this.state = this.records.meta('run') ?? { number: 0, isOpen: false };
    const loss = this.records.meta<string | null>('loss');
    if (loss) this.notes.add(loss);
    // The files that a killed run left unwritten may have been edited since.
    for (const { file } of this.unwritten()) this.edits.save(file);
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
    return this.commits.transaction(work);
  }

  /** Stores a page. One with the same body and metadata as before keeps its file untouched. */
  putPage(row: PageRecord, conversion: Conversion, copy: Copy, cause: ChangeCause = 'site'): ExportedRecord {
    const { kind, comments, metadata, headings, quality, source, attempts, imageAssets } = conversion;
    const body = bodyOf(conversion.markdown);
    const assets = conversion.assets.length > 0 ? conversion.assets.map(({ name }) => name) : undefined;
    const previous = this.records.get(row.key);
    const before = isExported(previous) ? previous : undefined;
    const page = {
      ...copy,
      // Only the end of the run can tell that it no longer is one.
      kind: before?.page.kind === 'compilation' && conversion.template ? before.page.kind : kind,
      comments,
      metadata,
      headings,
      quality,
      source,
      attempts,
      assets,
      imageAssets,
      contentDigest: digestOf(body),
    };
    this.putAssets(conversion.assets);
    this.imprints.put(row, conversion);
    if (before && signatureOf(before) === signatureOf({ ...row, page })) {
      const { retrievedAt, duplicateOf } = before.page;
      const same = { ...row, page: { ...page, retrievedAt, duplicateOf } };
      this.records.put(same);
      return same;
    }
    const retrievedAt = (previous && this.changes.retrievedAtIfUndone({ ...row, page })) ?? page.retrievedAt;
    const duplicateOf = this.records.originalFor(row.key, page.contentDigest);
    const after = { ...row, page: { ...page, retrievedAt, duplicateOf } };
    const text = this.records.fileText(after, body);
    if (before) this.saveEdits(before);
    if (before?.page.file !== copy.file) this.edits.save(copy.file);
    this.changes.note(row.key, before, after, cause);
    this.records.setBody(row.key, body);
    this.rewrite(after, text);
    this.freshText.set(row.key, text);
    if (previous?.status === 'removed') {
      this.edits.save(removedFileOf(copy.file));
      this.files.remove(removedFileOf(copy.file));
    }
    return after;
  }

  /** Takes a page out of the export; its file moves to removed/. */
  removePage(record: ExportedRecord, verdict: Verdict): void {
    const { page, departure, reason, detail, redirectTo, ...row } = record;
    this.saveEdits(record);
    this.changes.note(record.key, record, undefined);
    this.sql.run('DELETE FROM file_sizes WHERE key = ?', record.key);
    this.records.setBody(record.key, undefined);
    this.records.setSource(record.key, undefined);
    this.records.setLinks(record.key, []);
    this.imprints.remove(record.key);
    this.records.put({ ...row, ...verdict });
    this.noteUnwritten(record);
  }

  /** Names each duplicate's original, restores the page files that were lost or cut short, and writes the manifest. */
  publish(): void {
    this.transaction(() => {
      for (const record of this.records.scan('misattributed')) {
        const duplicateOf = this.records.originalFor(record.key, record.page.contentDigest);
        this.saveEdits(record);
        this.rewrite({ ...record, page: { ...record.page, duplicateOf } });
      }
      const everyFile = `SELECT key, file, size FROM records LEFT JOIN file_sizes USING (key) WHERE file IS NOT NULL
        AND key NOT IN (SELECT key FROM unwritten) AND key > ?`;
      for (const { key, file, size } of this.sql.scan<{ key: string; file: string; size: number | null }>(everyFile))
        if (this.files.sizeOf(file) !== size) this.restore(this.records.get(key) as ExportedRecord);
    });
    this.files.writeParts(MANIFEST, this.manifestLines());
  }

  /** Logs the run's changes and marks it finished. Call last. */
  async endRun(): Promise<void> {
    await this.changes.append(this.run, this.files);
    this.records.setMeta('loss', null);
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

  /** The loss is told until a run ends, since this one may be refused or killed before anybody listens. */
  private rebuildLostState(): void {
    const rebuilt = rebuild(this.files, this.records);
    if (!rebuilt) return;
    this.records.setMeta('run', { number: rebuilt.run, isOpen: false });
    this.records.setMeta('loss', rebuilt.note);
  }

  /** Call before the record changes. A file that is waiting to be written has been looked at already. */
  private saveEdits(record: ExportedRecord): void {
    if (!this.sql.value('SELECT 1 FROM unwritten WHERE key = ?', record.key))
      this.edits.save(record.page.file, this.records.fileText(record));
  }

  /** Writes a file again if it is missing or cut short. An edited one stays until its page changes. */
  private restore(record: ExportedRecord): void {
    const { file } = record.page;
    const [found, text] = [this.files.read(file), this.records.fileText(record)];
    if (found && compare(found, text) !== 'cut') return this.noteSize(record.key, text);
    if (found) this.notes.addOneOfMany(`${file} was cut short, and was restored.`, 'More page files were restored.');
    this.rewrite(record, text);
  }

  private noteSize(key: string, text: string): void {
    this.sql.run('INSERT OR REPLACE INTO file_sizes VALUES (?, ?)', key, Buffer.byteLength(text));
  }

  private unwritten(): Iterable<{ key: string; file: string }> {
    return this.sql.scan('SELECT * FROM unwritten WHERE key > ?');
  }

  private rewrite(record: ExportedRecord, text = this.records.fileText(record)): void {
    this.records.put(record);
    this.noteSize(record.key, text);
    this.noteUnwritten(record);
  }

  private noteUnwritten({ key, page }: ExportedRecord): void {
    this.freshText.delete(key);
    this.sql.run('INSERT OR REPLACE INTO unwritten VALUES (?, ?)', key, page.file);
  }

  private writeFiles(): void {
    let wroteAny = false;
    for (const { key, file } of this.unwritten()) {
      wroteAny = true;
      const text = this.freshText.get(key) ?? this.storedText(key);
      if (text !== undefined) this.files.write(file, text);
      else {
        // A page that no finished run had has no last copy to keep.
        if (this.changes.of(key) === 'removed') this.files.write(removedFileOf(file), this.changes.textBefore(key)!);
        this.files.remove(file);
      }
    }
    this.freshText.clear();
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
