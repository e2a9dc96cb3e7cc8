import { MISS_PREFIXES } from '../convert/misses.js';
import type { RuleOptions } from '../options/content-rules.js';
import type { Store } from './index.js';

/** One warning for each field or action that missed on any of this run's pages, unchanged ones included. */
export function missesOf({ store, options }: { store: Store; options: RuleOptions }): string[] {
  if (!options.fields && !options.actions && !options.rules && !options.sites) return [];
  const misses = store.sql.rows<{ message: string; pages: number; first: string }>(
    `SELECT value message, count(*) pages, min(records.key) first
     FROM records, json_each(record, '$.page.quality.warnings')
     WHERE run = ? AND status = 'ok' AND (instr(value, ?) = 1 OR instr(value, ?) = 1) GROUP BY value ORDER BY value`,
    ...[store.run, ...MISS_PREFIXES],
  );
  return misses.map(
    ({ message, pages, first }) => `${message} on ${pages > 1 ? `${pages} pages, such as ` : ''}${first}`,
  );
}
