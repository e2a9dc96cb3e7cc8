import type { Sql } from '../../store/sql.js';
import { withoutOrigin } from '../../url.js';
import type { Yield } from './allowance.js';
import type { Membership } from './family.js';
import { fingerprintOf } from './passages.js';
import { EVERY_HOST, isOnHost } from '../frontier/hosts.js';

/** A mode that this many of a family's URLs share gets a family of its own, unless there are so many that they are ids. */
const MODE = { minMembers: 3, maxPerFamily: 24 };

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS families (
    key TEXT PRIMARY KEY, kind TEXT NOT NULL, turn INTEGER NOT NULL, pattern TEXT NOT NULL, isTitled INTEGER NOT NULL,
    parent TEXT, size INTEGER NOT NULL DEFAULT 0, pages INTEGER NOT NULL DEFAULT 0, leads INTEGER NOT NULL DEFAULT 0,
    variants REAL NOT NULL DEFAULT 0, modes INTEGER NOT NULL DEFAULT 0, isPager INTEGER NOT NULL DEFAULT 0,
    isReady INTEGER NOT NULL DEFAULT 1, evidence TEXT) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS ready ON families (turn, key) WHERE isReady;
  CREATE TABLE IF NOT EXISTS sightings (
    url TEXT NOT NULL, cue TEXT NOT NULL, depth INTEGER NOT NULL, foundOn TEXT, family TEXT, mode TEXT, base TEXT,
    rank INTEGER, PRIMARY KEY (url, cue)) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS membership ON sightings (family, rank);
  CREATE INDEX IF NOT EXISTS modes ON sightings (mode) WHERE mode IS NOT NULL;`;

export interface Family extends Yield {
  readonly key: string;
  readonly turn: number;
  readonly pattern: string;
  /** The family of variants whose pages alone link to this one's. */
  readonly parent: string | null;
  readonly modes: number;
  readonly isPager: 0 | 1;
  /** Why its first variant was one. */
  readonly evidence: string | null;
}

/** One way in which a parked URL was met. It is fetched as soon as any of its families goes on. */
export interface Member {
  readonly url: string;
  readonly cue: string;
  readonly depth: number;
  readonly foundOn: string | null;
  readonly family: string | null;
  readonly mode: string | null;
  readonly base: string | null;
}

/** The families of this run, and their URLs that have not been fetched. */
export class Families {
  constructor(private readonly sql: Sql) {
    sql.db.exec(SCHEMA);
  }

  clear(): void {
    this.sql.db.exec('DELETE FROM families; DELETE FROM sightings');
  }

  get(key: string): Family | undefined {
    return this.sql.row<Family>('SELECT * FROM families WHERE key = ?', key);
  }

  /** Of the pages that link to a URL in the same way within a round, the nearest counts, and then the first by URL. */
  noteSighting(url: string, cue: string, { depth, foundOn }: Pick<Member, 'depth' | 'foundOn'>): void {
    this.sql.run(
      `INSERT INTO sightings (url, cue, depth, foundOn) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
       SET (depth, foundOn) = (excluded.depth, excluded.foundOn)
       WHERE family IS NULL AND (excluded.depth, excluded.foundOn) < (depth, foundOn)`,
      ...[url, cue, depth, foundOn],
    );
  }

  /** The next few. Each has to be placed or forgotten before this is asked again. */
  newcomers(host = EVERY_HOST): Member[] {
    const source = `SELECT * FROM sightings WHERE family IS NULL AND ${isOnHost('url')} ORDER BY rank, url, cue LIMIT 500`;
    return this.sql.rows<Member>(source, host);
  }

  join(member: Member, membership: Membership, parent?: string): void {
    const { mode, base } = membership;
    const family = mode && this.get(mode.key) ? { ...membership, ...mode } : membership;
    this.grow(family, 1, parent);
    this.place(member, family.key, base, family === membership ? mode?.key : undefined);
    if (!mode || family !== membership) return;
    const sharing = this.sql.value<number>('SELECT count(DISTINCT base) FROM sightings WHERE mode = ?', mode.key)!;
    if (sharing < MODE.minMembers || this.get(family.key)!.modes >= MODE.maxPerFamily) return;
    const moved = this.sql.run('UPDATE sightings SET family = mode, mode = NULL WHERE mode = ?', mode.key);
    this.sql.run('UPDATE families SET modes = modes + 1, size = size - ? WHERE key = ?', moved, family.key);
    this.grow({ ...membership, ...mode }, moved, parent);
  }

  /** The rank spreads the probes over a family, and still depends on the URL alone. */
  place({ url, cue }: Member, family: string, base?: string, mode?: string): void {
    const source = 'UPDATE sightings SET (family, base, mode, rank) = (?, ?, ?, ?) WHERE url = ? AND cue = ?';
    this.sql.run(source, family, base, mode, fingerprintOf(withoutOrigin(url)), url, cue);
  }

  drop({ url, cue }: Member): void {
    this.sql.run('DELETE FROM sightings WHERE url = ? AND cue = ?', url, cue);
  }

  forget(url: string): void {
    this.sql.run('DELETE FROM sightings WHERE url = ?', url);
  }

  membersOf(family: string, limit: number): Member[] {
    return this.sql.rows<Member>('SELECT * FROM sightings WHERE family = ? ORDER BY rank LIMIT ?', family, limit);
  }

  cuesOf(url: string): string[] {
    return this.sql.rows<{ cue: string }>('SELECT cue FROM sightings WHERE url = ?', url).map(({ cue }) => cue);
  }

  /** Takes the families of a turn that have new members or new results. */
  takeReady(turn: number, host: string): Family[] {
    // The URLs that the user asked for have no pattern, and are let go in the same breath as they join.
    const ready = `isReady AND turn = ? AND (pattern = '' OR ${isOnHost('pattern')})`;
    const families = this.sql.rows<Family>(`SELECT * FROM families WHERE ${ready} ORDER BY key`, turn, host);
    if (families.length > 0) this.sql.run(`UPDATE families SET isReady = 0 WHERE ${ready}`, turn, host);
    return families;
  }

  update(
    key: string,
    change: Partial<Pick<Family, 'pages' | 'leads' | 'variants' | 'isPager' | 'turn' | 'evidence'>>,
  ): void {
    const { pages = 0, leads = 0, variants = 0, isPager = 0, turn, evidence } = change;
    this.sql.run(
      `UPDATE families SET pages = pages + ?, leads = leads + ?, variants = variants + ?, isPager = isPager OR ?,
         turn = coalesce(?, turn), evidence = coalesce(evidence, ?), isReady = 1 WHERE key = ?`,
      ...[pages, leads, variants, isPager, turn, evidence, key],
    );
    if (leads > 0) this.sql.run('UPDATE families SET isReady = 1 WHERE parent = ?', key);
  }

  /** One member for each URL that is still parked. */
  leftovers(): Generator<Member> {
    const source = `SELECT url AS key, * FROM sightings WHERE family IS (SELECT min(family) FROM sightings other WHERE other.url = sightings.url)`;
    return this.sql.scan<Member & { key: string }>(`${source} AND key > ?`);
  }

  private grow({ key, kind, turn, pattern, isTitled }: Membership, by: number, parent: string | undefined): void {
    this.sql.run(
      `INSERT INTO families (key, kind, turn, pattern, isTitled, parent, size) VALUES (?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET size = size + excluded.size, isReady = 1`,
      ...[key, kind, turn, pattern, Number(isTitled ?? false), parent, by],
    );
  }
}
