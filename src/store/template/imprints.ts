import { shortDigestOf, unpackImprint, type Imprint } from '../../convert/template/imprint.js';
import type { Conversion } from '../../model.js';
import type { PageRecord } from '../record.js';
import type { Sql } from '../sql.js';

// `profile` and `effect` tell under which profile the page's file was made, and `kind` what the page is on its own.
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS imprints (
    key TEXT PRIMARY KEY, site TEXT NOT NULL, shape INTEGER NOT NULL, rank TEXT NOT NULL, digest TEXT NOT NULL,
    profile TEXT NOT NULL, effect TEXT NOT NULL, kind TEXT NOT NULL, size INTEGER NOT NULL, sketch TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS imprint_data (key TEXT PRIMARY KEY, data BLOB NOT NULL);`;

const PILOT = { pages: 64, pagesOfShape: 32 };

export interface PilotRow {
  readonly key: string;
  readonly digest: string;
}

/** The pages that share a profile: those of one origin, or of one input folder. */
export function siteOf({ url, path, folder }: Pick<PageRecord, 'url' | 'path' | 'folder'>): string {
  return path === undefined ? new URL(url!).origin : (folder ?? '');
}

/** The imprint of each exported HTML page. */
export class Imprints {
  constructor(private readonly sql: Sql) {
    sql.db.exec(SCHEMA);
  }

  put(record: PageRecord, { template, kind }: Conversion): void {
    const { key } = record;
    if (!template) return this.remove(key);
    const { imprint, shape, profile, effect, size, sketch } = template;
    const site = siteOf(record);
    // Without the origin, so that a site has the same pilot wherever it is served.
    const rank = shortDigestOf(record.path ?? key.slice(site.length));
    const values = [
      key,
      site,
      shape,
      rank,
      shortDigestOf(imprint),
      profile,
      effect,
      kind,
      size,
      JSON.stringify(sketch),
    ];
    this.sql.run('INSERT OR REPLACE INTO imprints VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', ...values);
    this.sql.run('INSERT OR REPLACE INTO imprint_data VALUES (?, ?)', key, imprint);
  }

  remove(key: string): void {
    this.sql.run('DELETE FROM imprints WHERE key = ?', key);
    this.sql.run('DELETE FROM imprint_data WHERE key = ?', key);
  }

  get(key: string): Imprint {
    return unpackImprint(this.sql.value<Buffer>('SELECT data FROM imprint_data WHERE key = ?', key)!);
  }

  sites(): string[] {
    return this.sql.rows<{ site: string }>('SELECT DISTINCT site FROM imprints ORDER BY 1').map(({ site }) => site);
  }

  /** Takes pages from each shape in turn, by a hash of their addresses. Copies of a page count once. */
  pilotOf(site: string): PilotRow[] {
    return this.sql.rows(
      `WITH pages AS (SELECT key, digest, shape, min(rank) rank FROM imprints WHERE site = ? AND shape GROUP BY digest),
         turns AS (SELECT *, row_number() OVER (PARTITION BY shape ORDER BY rank) turn,
           count(*) OVER (PARTITION BY shape) fellows FROM pages)
       SELECT key, digest FROM turns WHERE turn <= ${PILOT.pagesOfShape}
       ORDER BY turn / sqrt(fellows), rank LIMIT ${PILOT.pages}`,
      site,
    );
  }

  /** Those of these pages that can still serve in a pilot. */
  among(keys: readonly string[]): PilotRow[] {
    return this.sql.rows(
      'SELECT imprints.key, digest FROM json_each(?) JOIN imprints ON imprints.key = value WHERE shape ORDER BY json_each.key',
      JSON.stringify(keys),
    );
  }

  madeUnderOtherThan(profile: string, site: string): Generator<{ key: string; effect: string }> {
    return this.sql.scan('SELECT key, effect FROM imprints WHERE site = ? AND profile != ? AND key > ?', site, profile);
  }

  noteProfile(key: string, profile: string): void {
    this.sql.run('UPDATE imprints SET profile = ? WHERE key = ?', profile, key);
  }

  /** How many pages a profile has touched. */
  get touched(): number {
    return this.sql.value<number>(`SELECT count(*) FROM imprints WHERE effect != ''`)!;
  }
}
