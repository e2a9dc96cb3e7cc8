import type { SkippedFamily } from '../../model.js';
import type { Entry } from '../frontier/queue.js';
import type { CrawlState } from '../state.js';
import { allowanceOf } from './allowance.js';
import { describeChain, isChain } from './chains.js';

type Cut = Pick<SkippedFamily, 'pattern' | 'reason' | 'detail'>;

/**
 * Gives each URL that is still parked its manifest row, and sums up the families that were skipped.
 * @param onUnjudged told of each URL whose family has not been cut, which only the page cap leaves behind.
 */
export function recordSkipped(state: CrawlState, onUnjudged: (entry: Entry) => void): SkippedFamily[] {
  const { store, queue, admission, profile } = state;
  const cuts = new Map<string, Cut | undefined>();
  const skipped = new Map<string, SkippedFamily>();
  const count = (cut: Cut, url: string): void => {
    const { count = 0, example = url } = skipped.get(cut.pattern) ?? {};
    skipped.set(cut.pattern, { ...cut, count: count + 1, example, option: optionFor(cut, state) });
  };
  let last: string | undefined;
  for (const member of profile.families.leftovers()) {
    const { url, family, base } = member;
    const entry = queue.get(url)!;
    if (url === last || entry.state !== 'parked') continue;
    last = url;
    if (family !== null && !cuts.has(family)) cuts.set(family, cutOf(family, state));
    const cut = family === null ? undefined : cuts.get(family);
    if (!cut) {
      onUnjudged(entry);
      continue;
    }
    count(cut, url);
    const { page, status, checkedAt } = store.records.get(url) ?? {};
    const variantOf =
      cut.reason === 'variant' && base && profile.families.get(family!)!.kind !== 'item' ? base : undefined;
    const detail = `${cut.detail}; --all-urls takes it in`;
    if (status !== 'removed')
      store.records.put({
        ...admission.rowFor(url, entry),
        status: 'skipped',
        reason: cut.reason,
        detail,
        variantOf,
        checkedAt: page && checkedAt,
        page,
      });
  }
  const probed = store.sql.scan<{ key: string; family: string; detail: string }>(
    `SELECT key, family, record ->> 'detail' detail FROM probes JOIN records ON key = url WHERE record ->> 'reason' = 'variant' AND key > ?`,
  );
  for (const { key, family, detail } of probed) {
    const pattern = profile.families.get(family)?.pattern ?? `${new URL(key).origin}/**`;
    count(skipped.get(pattern) ?? { pattern, reason: 'variant', detail: `as with the example, ${detail}` }, key);
  }
  return [...skipped.values()].sort(
    (first, second) => second.count - first.count || (first.pattern < second.pattern ? -1 : 1),
  );
}

function cutOf(key: string, { profile }: CrawlState): Cut | undefined {
  if (isChain(key)) return profile.chains.hasEnded(key) ? { ...describeChain(key), reason: 'trap' } : undefined;
  const family = profile.families.get(key)!;
  const { pattern, parent, evidence, pages } = family;
  if (parent !== null && !profile.families.get(parent)?.leads)
    return { pattern, reason: 'variant', detail: 'only variants link to it, and those led to no new page' };
  if (allowanceOf(family) > 0) return undefined;
  const found =
    pages === 0 ? 'no probe of this family was a page of its own' : 'this family has stopped bringing pages of its own';
  return { pattern, reason: 'variant', detail: `${found}; of the first, ${evidence}` };
}

/** A glob on the query names just this family. Since --include replaces the scope, that has to be named again. */
function optionFor({ pattern }: Cut, { scope, options }: CrawlState): string {
  const parameter = /[?&]([\w.%-]+=[\w.%*-]*)$/.exec(pattern)?.[1];
  const folder = new URL(scope.roots.find((root) => pattern.startsWith(root)) ?? scope.roots[0]!).pathname;
  if (!parameter || scope.roots.length > 1 || !/^[\w./%-]+$/.test(folder)) return '--all-urls';
  const globs = [...(options.include.length > 0 ? [] : [`${folder}**`]), `${folder}*${parameter.replace(/\*?$/, '*')}`];
  return `--all-urls, or only these with ${globs.map((glob) => `--include '${glob}'`).join(' ')}`;
}
