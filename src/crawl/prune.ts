import type { CrawlState } from './state.js';

/**
 * Finds the exported pages that today's scope and rules would not export, and with --prune removes them.
 * Returns how many variants stay for want of it.
 */
export function prune({ store, queue, admission, sampling, options }: CrawlState): number {
  const leftOut = store.sql.scan<{ key: string }>(
    `SELECT key FROM records JOIN queue ON url = key WHERE file IS NOT NULL AND (state = 'refused' OR status = 'skipped') AND key > ?`,
  );
  let variants = 0;
  for (const { key } of leftOut) {
    const record = store.records.get(key)!;
    const entry = queue.get(key)!;
    const { reason, detail } = (entry.state === 'refused' ? admission.refusalOf(key, entry) : record) ?? {};
    // Those two say only that the cap or a wall was in the way this time.
    if (!reason || reason === 'removal-held' || reason === 'private-address') continue;
    if (!options.prune) variants += Number(reason === 'variant' || reason === 'trap');
    else {
      store.removePage(
        { ...record, ...admission.rowFor(key, entry), page: record.page! },
        { status: 'removed', reason, detail: `pruned: ${detail}` },
      );
      sampling.forget(key);
    }
  }
  return variants;
}
