import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, SitemillError } from '../errors.js';
import { manifestRowsIn } from './manifest.js';
import { FORMAT_VERSION, migrate } from './migrations.js';
import { errorCodeOf, Sql } from './sql.js';

/** What a folder may hold and still count as empty. */
const BYSTANDERS = /^(\.git|\.gitkeep|\.gitignore|\.gitattributes|\.DS_Store|Thumbs\.db|desktop\.ini|lost\+found)$/;
const WRITE_ERROR =
  /^(ENOSPC|EDQUOT|EFBIG|EROFS|EACCES|EPERM|EIO|EEXIST|ENOTDIR|EISDIR|SQLITE_(FULL|IOERR|READONLY|CANTOPEN))/;

/** An export folder that this process alone may write to. */
export interface LockedFolder {
  readonly sql: Sql;
  /** @param keep false removes the state again, for a folder in which no run ever began. */
  close(keep: boolean): void;
}

export function lockFolder(root: string): LockedFolder {
  const state = join(root, '.state');
  refuseStrangers(root);
  const firstCreated = mkdirSync(state, { recursive: true });
  const lock = takeLock(root);
  try {
    // The source of a signed-in page holds tokens.
    if (statSync(state).mode & 0o077) chmodSync(state, 0o700);
    for (const name of readdirSync(state)) if (name.startsWith('draft-')) rmSync(join(state, name));
    const sql = openState(root);
    return {
      sql,
      close(keep) {
        sql.close();
        lock.close();
        if (keep) return;
        try {
          rmSync(firstCreated && readdirSync(root).length === 1 ? root : state, { recursive: true, force: true });
        } catch {
          // Windows keeps a file that is still open. An empty state does no harm, and the run's own error matters more.
        }
      },
    };
  } catch (error) {
    lock.close();
    throw error;
  }
}

/** Names the folder and the cure in an error from the disk, and leaves any other error as it is. */
export function explainDiskError(error: unknown, root: string): unknown {
  const code = errorCodeOf(error);
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) {
    const message = `The state in ${join(root, '.state')} is damaged. Restore it from a backup, or delete it to have it rebuilt from the export.`;
    return new SitemillError('fatal', message, { cause: error });
  }
  if (!WRITE_ERROR.test(code)) return error;
  const cure = /NOSPC|DQUOT|FBIG|FULL|IOERR/.test(code)
    ? 'The disk may be full: free some space, and the same command resumes.'
    : 'Choose a folder that you can write to with --out.';
  return new SitemillError('fatal', `Cannot write to ${root}: ${messageOf(error)}. ${cure}`, { cause: error });
}

function refuseStrangers(root: string): void {
  if (!existsSync(root) || ['lock', 'state.db'].some((name) => existsSync(join(root, '.state', name)))) return;
  const isEmptyState = (name: string): boolean => name === '.state' && readdirSync(join(root, name)).length === 0;
  const names = readdirSync(root).filter((name) => !BYSTANDERS.test(name) && !isEmptyState(name));
  if (names.length === 0 || (names.includes('pages') && listsOurPages(root))) return;
  throw new SitemillError('usage', `${root} is not empty and is not an export. Give --out a new or empty folder.`);
}

/** Other programs write a manifest.jsonl too. */
function listsOurPages(root: string): boolean {
  for (const row of manifestRowsIn(root)) if (row.file && row.content_digest && row.quality) return true;
  return false;
}

// The operating system drops SQLite's file lock when its process dies, so no stale lock is ever left.
function takeLock(root: string): Sql {
  const lock = new Sql(join(root, '.state', 'lock'), 0);
  try {
    lock.db.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return lock;
  } catch (error) {
    lock.close();
    if (errorCodeOf(error) !== 'SQLITE_BUSY') throw error;
    throw new SitemillError('fatal', `${root} is locked: another sitemill is writing to it. Wait for it, or stop it.`);
  }
}

function openState(root: string): Sql {
  const sql = new Sql(join(root, '.state', 'state.db'));
  try {
    const format = sql.value<number>('PRAGMA user_version')!;
    if (format > FORMAT_VERSION) {
      const versions = `format ${format}, and this sitemill reads up to ${FORMAT_VERSION}`;
      throw new SitemillError('fatal', `${root} was written by a newer sitemill (${versions}). Upgrade sitemill.`);
    }
    sql.useWal();
    migrate(sql, format);
    return sql;
  } catch (error) {
    sql.close();
    throw error;
  }
}
