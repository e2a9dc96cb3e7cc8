import { hash } from 'node:crypto';
import { decoded } from '../../options/path-glob.js';
import { bodyOf, digestOf } from '../../store/page-file.js';
import type { PageOrigin, PageRecord } from '../../store/record.js';
import { isExported, type ExportedRecord } from '../../store/records.js';
import { MAX_REDIRECTS } from '../../visit/fetch/follow.js';
import { causeOf } from '../page-origin.js';
import type { CrawlState } from '../state.js';
import { isSameButForIds, losesText, stopsShort } from './evidence.js';
import { wordingOf, type ConvertedOutcome, type NewProposal } from './proposals.js';
import { Wording } from './wording.js';

const PLAIN = { ending: null, isUnderNewRules: 0 } as const;

/** The proposal for a page that has to wait for the review. Most pages need none, and are stored at once. */
export function proposalFor(
  outcome: ConvertedOutcome,
  origin: PageOrigin,
  previous: PageRecord | undefined,
  state: CrawlState,
): NewProposal | undefined {
  const { store, options } = state;
  const { url: key, conversion } = outcome;
  const { markdown, metadata } = conversion;
  if (options.confirmChanges) return undefined;
  const name = nameOf(key, metadata.title, previous?.page?.metadata.title);
  if (!isExported(previous)) {
    const addition = { key, kind: 'addition', name, markdown, ...PLAIN } as const;
    return mayStandIn(addition, outcome, state) ? addition : undefined;
  }
  const { contentDigest, origin: originBefore } = previous.page;
  // A run that started over may have added the page long ago. Only a second look follows hard on the first.
  const isSecondLook = previous.status === 'ok' && store.changes.of(key) === 'added' && state.queue.get(key)!.counted;
  const isOurs = causeOf(originBefore, origin) === 'settings' || isSecondLook;
  if (isOurs || contentDigest === digestOf(bodyOf(markdown))) return undefined;

  const versions = { before: new Wording(store.records.body(key), name), now: new Wording(markdown, name) };
  const { lastTag } = origin.freshness;
  const isCut = stopsShort(versions, originBefore?.freshness.lastTag, lastTag);
  if (!isCut && !losesText(versions)) return undefined;
  const ending = isCut ? (lastTag === '' ? 'mid-text' : 'early') : null;
  const isUnderNewRules = originBefore?.rules && originBefore.rules !== origin.rules ? 1 : 0;
  return { key, kind: 'edit', ending, isUnderNewRules, name, markdown };
}

/** For a change that waits only to be compared with those of other pages. */
export function plainEditOf({ url, conversion: { markdown, metadata } }: ConvertedOutcome): NewProposal {
  return { key: url, kind: 'edit', name: nameOf(url, metadata.title), markdown, ...PLAIN };
}

/** A new URL may show the notice too: because exported pages redirect to it, or because every URL does. */
function mayStandIn(addition: NewProposal, { hops }: ConvertedOutcome, { store, proposals }: CrawlState): boolean {
  if (hops.some(({ url }) => store.records.get(url)?.page)) return true;
  if (!proposals.mayHaveAny) return false;
  const wording = wordingOf(addition);
  return [...proposals.lookalikesOf(addition.key, wording)].some((other) => isSameButForIds(wordingOf(other), wording));
}

/** Proposes this run's redirects away from exported pages, each with the text that its reader now gets. */
export function proposeRedirects(state: CrawlState): void {
  const { store, proposals, options } = state;
  if (options.confirmChanges) return;
  const redirected = store.sql.scan<{ key: string }>(
    `SELECT key FROM records WHERE file IS NOT NULL AND run = ? AND (departing OR status = 'redirected') AND key > ?`,
    store.run,
  );
  for (const { key } of redirected) {
    const record = store.records.get(key)!;
    const target = landingOf(record, state);
    if (!target || (record.departure && options.confirmRemovals)) continue;
    const markdown = textAt(target, state);
    const name = nameOf(key, record.page!.metadata.title);
    if (
      markdown === undefined ||
      !losesText({ before: new Wording(store.records.body(key), name), now: new Wording(markdown, name) })
    )
      continue;
    proposals.open({ key, kind: 'redirect', name, markdown, ...PLAIN }, store.run);
  }
}

/** The site may have recovered while the run stood still, and no other page would then show these to be a notice. */
export function revisitLoneProposals({ store, proposals, queue }: CrawlState): void {
  if (!store.hasOpenRun || !proposals.mayHaveAny) return;
  store.transaction(() => {
    for (const url of proposals.abandonIfFew()) {
      const entry = queue.get(url);
      if (entry) queue.put(url, 'waiting', entry, entry);
    }
  });
}

/** Whether the page redirects to one that has its title and its text, so that removing it loses nothing. */
export function hasMoved(record: ExportedRecord, state: CrawlState): boolean {
  const { records } = state.store;
  const landing = landingOf(record, state);
  const target = landing === undefined ? undefined : records.get(landing);
  if (!isExported(target) || target.status !== 'ok' || target.page.metadata.title !== record.page.metadata.title)
    return false;
  return !losesText({ before: new Wording(records.body(record.key)), now: new Wording(records.body(target.key)) });
}

/** Where the record's redirects end, if it has any. */
export function landingOf(record: PageRecord, { store }: CrawlState): string | undefined {
  let landing: string | undefined;
  let at: PageRecord | undefined = record;
  for (let hop = 0; hop < MAX_REDIRECTS; hop++) {
    const next: string | undefined = at?.redirectTo ?? at?.departure?.redirectTo;
    if (!next) break;
    at = store.records.get((landing = next));
  }
  return landing;
}

/** What a URL shows in this run. Undefined when the site says that nothing is there. */
export function textAt(url: string, { store, proposals }: CrawlState): string | undefined {
  const record = store.records.get(url);
  if (record?.reason === 'change-held') return proposals.get(url)?.markdown;
  if (record?.status === 'broken' || record?.departure) return undefined;
  // All that is known of a page out of reach is which one it is.
  return isExported(record) ? store.records.body(url) : `page${hash('sha1', url.split('?')[0]!)}`;
}

function nameOf(url: string, ...titles: (string | undefined)[]): string {
  const { pathname, search, hash: route } = new URL(url);
  return [decoded(pathname + search + route), ...titles].join(' ');
}
