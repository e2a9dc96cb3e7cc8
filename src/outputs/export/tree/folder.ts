import { hash } from 'node:crypto';
import {
  appendFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { SitemillError } from '../../../errors.js';
import { renameSync } from '../../../rename.js';
import type { Sql } from '../../../store/sql.js';
import { writeInBatches } from '../../../store/files.js';

/** Lists each file that we wrote, with its digest. Nothing else in the folder is ever replaced or removed. */
const LEDGER = '.sitemill-tree';
const DRAFT = '.sitemill-tree-draft';
const LEDGER_LINE = /^([\da-f]{64}) {2}([^\\:]+)$/;

/** The folder that a tree is written to, again and again, while people keep their own notes and edits in it. */
export class TreeFolder {
  /** Files that were not written or removed, because they are not as we left them. */
  readonly spared: string[] = [];

  private constructor(
    private readonly root: string,
    private readonly sql: Sql,
  ) {}

  static async open(root: string, sql: Sql): Promise<TreeFolder> {
    const ledger = join(root, LEDGER);
    const isOurs = existsSync(ledger) && lstatSync(ledger).isFile();
    if (!isOurs && !isVacant(root))
      throw new SitemillError(
        'usage',
        `${root} is not empty and is not a tree that sitemill wrote. Give --out a new or empty folder.`,
      );
    mkdirSync(root, { recursive: true });
    appendFileSync(ledger, '');
    rmSync(join(root, DRAFT), { force: true });
    sql.db.exec(`
      CREATE TABLE before (key TEXT, digest TEXT, PRIMARY KEY (key, digest)) WITHOUT ROWID;
      CREATE TABLE now (key TEXT PRIMARY KEY, digest TEXT) WITHOUT ROWID`);
    for await (const line of (await open(ledger)).readLines()) {
      const [, digest, path] = LEDGER_LINE.exec(line) ?? [];
      if (path && path.split('/').every((step) => /^[^.]/.test(step)))
        sql.run('INSERT OR IGNORE INTO before VALUES (?, ?)', path, digest);
    }
    return new TreeFolder(root, sql);
  }

  has(path: string): boolean {
    return this.sql.row('SELECT 1 FROM now WHERE key = ?', path) !== undefined;
  }

  write(path: string, content: string | Buffer): void {
    const digest = hash('sha256', content);
    const found = this.digestOf(path);
    this.sql.run('INSERT INTO now VALUES (?, ?)', path, digest);
    if (found === digest) return;
    if (found !== undefined && !this.wrote(path, found)) return void this.spared.push(path);
    // Noted first, so that a run that is killed leaves no file that the next takes for a stranger's.
    appendFileSync(join(this.root, LEDGER), `${digest}  ${path}\n`);
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    this.replace(path, (draft) => writeFileSync(draft, content, { flag: 'wx' }));
  }

  /** Removes what an earlier run wrote and `isWanted` no longer names. */
  removeStale(isWanted: (path: string) => boolean): void {
    for (const { key: path } of this.sql.scan('SELECT DISTINCT key FROM before WHERE key > ?')) {
      const found = isWanted(path) ? undefined : this.digestOf(path);
      if (found === undefined) continue;
      if (this.wrote(path, found)) this.remove(path);
      else this.spared.push(path);
    }
  }

  /** Leaves only this run's files in the ledger. */
  finish(): void {
    this.replace(LEDGER, (draft) => writeInBatches(draft, 'w', this.ledgerLines()));
  }

  private *ledgerLines(): Generator<string> {
    for (const { key, digest } of this.sql.iterate<{ key: string; digest: string }>('SELECT key, digest FROM now'))
      yield `${digest}  ${key}\n`;
  }

  private wrote(path: string, digest: string): boolean {
    return this.sql.row('SELECT 1 FROM before WHERE key = ? AND digest = ?', path, digest) !== undefined;
  }

  /** Undefined when nothing is there, and empty when a link, a folder or a misplaced file is in the way. */
  private digestOf(path: string): string | undefined {
    const steps = path.split('/');
    for (let count = 1; count <= steps.length; count++) {
      const found = lstatSync(join(this.root, ...steps.slice(0, count)), { throwIfNoEntry: false });
      if (!found) return undefined;
      if (count < steps.length ? !found.isDirectory() : !found.isFile()) return '';
    }
    return hash('sha256', readFileSync(join(this.root, path)));
  }

  private replace(path: string, writeDraft: (draft: string) => void): void {
    const draft = join(this.root, DRAFT);
    writeDraft(draft);
    renameSync(draft, join(this.root, path));
  }

  private remove(path: string): void {
    rmSync(join(this.root, path));
    for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder)) {
      if (readdirSync(join(this.root, folder)).length > 0) return;
      rmdirSync(join(this.root, folder));
    }
  }
}

/** A new repository or vault holds only hidden files, and a tree writes none of those. */
function isVacant(root: string): boolean {
  if (!existsSync(root)) return true;
  return statSync(root).isDirectory() && readdirSync(root).every((name) => name.startsWith('.') && name !== LEDGER);
}
