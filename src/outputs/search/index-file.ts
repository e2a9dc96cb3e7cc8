import { lstatSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Sql } from '../../store/sql.js';
import { version } from '../../version.js';

/** Raise it when the tables, or the words that a page gives, change. Those also follow Node's Unicode tables. */
const LAYOUT = 3;
/** An index is only a cache, so one from another maker is built again, and never migrated. */
const MAKER = `${LAYOUT} ${version} ${process.versions.unicode}`;
/** Another search may be building the index. Waiting for it is no slower than building a second one. */
const BUSY_TIMEOUT_MS = 120_000;
const CACHE_KIB = 32_768;

const SCHEMA = `
  CREATE TABLE facts (name TEXT PRIMARY KEY, value);
  CREATE TABLE pages (id INTEGER PRIMARY KEY, file TEXT UNIQUE, stamp TEXT, kind TEXT, title TEXT, row TEXT);
  CREATE INDEX kinds ON pages (kind);
  CREATE TABLE passages (
    id INTEGER PRIMARY KEY, fragment TEXT, headings TEXT, part INTEGER, weight REAL, isDated INTEGER, text TEXT);
  CREATE TABLE names (id INTEGER, name TEXT COLLATE NOCASE, strength REAL, fragment TEXT, headings TEXT);
  CREATE INDEX names_by_name ON names (name);
  CREATE INDEX names_by_passage ON names (id);
  CREATE VIRTUAL TABLE words USING fts5(title, above, heading, text, content = '',
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'");
  INSERT INTO words (words, rank) VALUES ('hashsize', 16000000)`;

const pathIn = (root: string): string => join(root, '.state', 'search.db');

/** The index that is kept with an export. It is a file of its own, so a search never waits for a crawl, or a crawl for it. */
export function openIndexFile(root: string): Sql {
  mkdirSync(join(root, '.state'), { recursive: true, mode: 0o700 });
  // An export may come from anyone, and a link would have us write elsewhere.
  for (const path of [join(root, '.state'), pathIn(root)])
    if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
      throw Object.assign(new Error(`${path} is a symbolic link`), { code: 'EPERM' });
  return prepared(new Sql(pathIn(root), BUSY_TIMEOUT_MS));
}

export function openTemporaryIndex(): Sql {
  return prepared(new Sql(''));
}

export function discardIndexFile(root: string): void {
  for (const ending of ['', '-journal']) rmSync(pathIn(root) + ending, { force: true });
}

/** All or nothing. It takes the lock first, since two searches that each began by reading could not both go on. */
export function writing(sql: Sql, work: () => void): void {
  sql.run('BEGIN IMMEDIATE');
  try {
    work();
    sql.run('COMMIT');
  } finally {
    if (sql.inTransaction) sql.run('ROLLBACK');
  }
}

export function factOf<Value>(sql: Sql, name: string): Value | undefined {
  return sql.value<Value>('SELECT value FROM facts WHERE name = ?', name);
}

export function setFact(sql: Sql, name: string, value: string | number): void {
  sql.run('INSERT OR REPLACE INTO facts VALUES (?, ?)', name, value);
}

function prepared(sql: Sql): Sql {
  const isMade = (): boolean => sql.row("SELECT 1 FROM sqlite_schema WHERE name = 'facts'") !== undefined;
  try {
    sql.db.exec(`PRAGMA cache_size = -${CACHE_KIB}`);
    if (!isMade())
      writing(sql, () => {
        if (isMade()) return;
        sql.db.exec(SCHEMA);
        setFact(sql, 'maker', MAKER);
      });
    if (factOf(sql, 'maker') !== MAKER)
      throw Object.assign(new Error('another release made the index'), { code: 'SQLITE_NOTADB' });
    return sql;
  } catch (error) {
    sql.close();
    throw error;
  }
}
