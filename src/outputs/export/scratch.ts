import Database from 'better-sqlite3';
import { Sql } from '../../store/sql.js';

const CACHE_KIB = 4096;

/** A database that spills to a temporary file and vanishes when closed. It keeps memory level on any size of export. */
export function openScratch(schema: string): Sql {
  const db = new Database('');
  db.pragma(`cache_size = -${CACHE_KIB}`);
  // One transaction that never ends: nothing here has to last.
  db.exec(`${schema}; BEGIN`);
  return new Sql(db);
}
