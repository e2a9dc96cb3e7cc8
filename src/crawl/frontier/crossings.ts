import type { Link } from '../../link.js';
import type { Sql } from '../../store/sql.js';
import { bestOf, type Discovery } from './queue.js';

/**
 * Links from one host of a crawl to another. Each host goes through its rounds at its own pace, so such a link waits
 * here until all are at rest. Otherwise timing would decide in which round it is met.
 */
export class Crossings {
  constructor(private readonly sql: Sql) {
    sql.db.exec('CREATE TABLE IF NOT EXISTS crossings (key TEXT PRIMARY KEY, discovery TEXT NOT NULL) WITHOUT ROWID');
  }

  note(link: Link, offered: Discovery): void {
    const saved = this.sql.value<string>('SELECT discovery FROM crossings WHERE key = ?', link);
    const known = saved === undefined ? undefined : (JSON.parse(saved) as Discovery);
    const best = known ? bestOf(known, offered) : offered;
    if (best !== known) this.sql.run('INSERT OR REPLACE INTO crossings VALUES (?, ?)', link, JSON.stringify(best));
  }

  *take(): Generator<[Link, Discovery]> {
    for (const { key, discovery } of this.sql.scan<{ key: Link; discovery: string }>(
      'SELECT * FROM crossings WHERE key > ?',
    )) {
      this.sql.run('DELETE FROM crossings WHERE key = ?', key);
      yield [key, JSON.parse(discovery) as Discovery];
    }
  }

  clear(): void {
    this.sql.run('DELETE FROM crossings');
  }
}
