import { isCompilation, NEARLY_ALL } from '../../convert/template/compilation.js';
import type { Imprint } from '../../convert/template/imprint.js';
import type { PageKind } from '../../model.js';
import type { Store } from '../index.js';
import type { ExportedRecord } from '../records.js';

/** A passage on more pages than this is the template's, and leads to no original. */
const MAX_HOLDERS = 50;

const INDEX = `
  CREATE TEMP TABLE sketched (hash INTEGER, page TEXT, size INTEGER, PRIMARY KEY (hash, page)) WITHOUT ROWID;
  INSERT INTO sketched SELECT value, imprints.key, size FROM imprints, json_each(sketch) ORDER BY 1, 2;
  DELETE FROM sketched WHERE hash IN (SELECT hash FROM sketched GROUP BY hash HAVING count(*) > ${MAX_HOLDERS});
  CREATE TEMP TABLE suspects (key TEXT PRIMARY KEY, size INTEGER, isCompilation INTEGER) WITHOUT ROWID;
  INSERT INTO suspects SELECT page, size, 0 FROM sketched own GROUP BY page HAVING count(*) <= 2 * total(
    EXISTS (SELECT 1 FROM sketched WHERE hash = own.hash AND size < own.size * ${NEARLY_ALL}));`;

/** Gives the kind `compilation` to the pages that have earned it, and takes it from the others. Returns those changed. */
export function markCompilations({ sql, records, imprints }: Store): string[] {
  sql.db.exec(INDEX);
  function* originalsOf(passages: number[], size: number): Generator<Imprint> {
    const rows = sql.rows<{ page: string }>(
      `SELECT DISTINCT page FROM json_each(?) JOIN sketched ON hash = value WHERE size < ?
       AND page NOT IN (SELECT key FROM suspects WHERE isCompilation)`,
      ...[JSON.stringify(passages), size],
    );
    for (const row of rows) yield imprints.get(row.page);
  }
  // The smallest first, so that what counts as an original is never left out itself.
  for (const { key, size } of sql.rows<{ key: string; size: number }>('SELECT * FROM suspects ORDER BY size, key')) {
    if (isCompilation(imprints.get(key), (passages) => originalsOf(passages, size)))
      sql.run('UPDATE suspects SET isCompilation = 1 WHERE key = ?', key);
  }
  const wrong = sql.rows<{ key: string; due: PageKind }>(
    `SELECT key, iif(isCompilation, 'compilation', kind) due FROM imprints LEFT JOIN suspects USING (key)
     JOIN records USING (key) WHERE record ->> '$.page.kind' IS NOT due ORDER BY key`,
  );
  for (const { key, due } of wrong) {
    const record = records.get(key) as ExportedRecord;
    records.put({ ...record, page: { ...record.page, kind: due } });
  }
  sql.db.exec('DROP TABLE sketched; DROP TABLE suspects');
  return wrong.map(({ key }) => key);
}
