import { Sql } from '../../store/sql.js';

const CACHE_KIB = 4096;

/** A database that spills to a temporary file and vanishes when closed. It keeps memory level on any size of export. */
export function openScratch(schema: string): Sql {
  const sql = new Sql('');
  // One transaction that never ends: nothing here has to last.
  sql.db.exec(`PRAGMA cache_size = -${CACHE_KIB}; ${schema}; BEGIN`);
  return sql;
}
