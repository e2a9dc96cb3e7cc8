import type { Sql } from './sql.js';

/**
 * The step from each format to the next, from format 1 on. A table that is merely new needs no step: its owner creates
 * it. An unfinished run stays open with all that it has stored, and the next crawl takes it up from its start URLs.
 */
const STEPS = [`DROP TABLE IF EXISTS queue; DELETE FROM meta WHERE name = 'plan'`];

export const FORMAT_VERSION = STEPS.length + 1;

/** One transaction, so a kill leaves the old format or the new one. @param format 0 for a new database. */
export function migrate(sql: Sql, format: number): void {
  if (format === FORMAT_VERSION) return;
  // A database that was killed before it got its tables has nothing to migrate.
  const isFilled = format > 0 && sql.value(`SELECT 1 FROM sqlite_master WHERE name = 'meta'`) !== undefined;
  sql.transaction(() =>
    sql.db.exec([...(isFilled ? STEPS.slice(format - 1) : []), `PRAGMA user_version = ${FORMAT_VERSION}`].join(';')),
  );
}
