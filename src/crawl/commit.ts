import { wordingDigestOf } from './discover/wording-digest.js';
import type { Hop } from '../visit/fetch/follow.js';
import type { Entry, Discovery } from './frontier/queue.js';
import { pageUrl } from '../url.js';
import { pageFileOf } from '../store/page-file.js';
import type { ChangeCause, PageOrigin, PageRecord, Verdict } from '../store/record.js';
import { isExported } from '../store/records.js';
import type { NoPage, Outcome } from '../visit/types.js';
import { bestOf, START } from './admission.js';
import { failureKindOf, regressionOf } from './regression.js';
import type { CrawlState } from './state.js';
import { noPageVerdict, redirectVerdict, type Judgement } from './verdicts.js';

/**
 * Stores what a visit found and admits its links, all or nothing; doing it twice is harmless.
 * Returns the page's record when this brought the run a page, or a better copy of one.
 */
export function commit(outcome: Outcome, state: CrawlState): PageRecord | undefined {
  const { task, url } = outcome;
  return state.store.transaction(() => {
    const discovery = state.queue.get(task.url) ?? START;
    // A sample is a second request for a page that this run has, so its failure takes nothing from that page.
    if (task.look === 'sample' && outcome.kind === 'failed' && !outcome.isShownByScript)
      return void claim(task.url, discovery, state);
    const hops = distinctHops(outcome);
    hops.forEach((hop, index) => {
      const hopDiscovery = index === 0 ? discovery : { ...discovery, foundOn: hops[index - 1]!.url, lastmod: null };
      const judgement = redirectVerdict(hop, hops[index + 1]?.url ?? url, outcome, state.store.records.get(hop.url));
      if (claim(hop.url, hopDiscovery, state)) putJudgement(hop.url, judgement, outcome, state);
    });
    const last = hops.at(-1);
    if (last && outcome.kind !== 'converted' && outcome.kind !== 'unchanged') {
      const isOffSite = !state.scope.hasOrigin(url);
      if (isOffSite || (outcome.kind === 'failed' && outcome.reason === 'login-wall')) return undefined;
    }
    const landing = last ? { ...discovery, foundOn: last.url, lastmod: null } : discovery;
    if (outcome.kind === 'skipped' && last && outcome.httpStatus === undefined) {
      // The target was refused without a request, and a link to it will meet the same rule.
      state.admission.offer(url, landing);
      return undefined;
    }
    return claim(url, landing, state) ? putEnding(outcome, state) : undefined;
  });
}

/** The hops under their page URLs, less those that only went round to the final page, as for a cookie. */
function distinctHops({ hops, url }: Outcome): Hop[] {
  const byUrl = new Map<string, Hop>();
  for (const hop of hops) {
    const page = pageUrl(hop.url)!;
    if (page === url) break;
    if (!byUrl.has(page)) byUrl.set(page, { ...hop, url: page });
  }
  return [...byUrl.values()];
}

/** Marks a URL done. False if another visit, by way of a redirect, came first. */
function claim(url: string, discovery: Discovery, { queue, admission }: CrawlState): boolean {
  const entry = queue.get(url);
  if (entry?.state === 'done') admission.offer(url, discovery);
  else queue.put(url, 'done', entry ? bestOf(entry, discovery) : discovery, entry);
  return entry?.state !== 'done';
}

function putEnding(outcome: Outcome, state: CrawlState): PageRecord | undefined {
  const { store, queue, admission, sampling } = state;
  const { url } = outcome;
  const previous = store.records.get(url);
  const entry = queue.get(url)!;
  const lastmod = entry.lastmod ?? undefined;

  if (outcome.kind === 'known') return undefined;
  if (outcome.kind === 'unchanged') {
    if (!isExported(previous)) throw new Error(`${url} came back unchanged, but has no stored copy`);
    const page = { ...previous.page, origin: { ...previous.page.origin!, freshness: outcome.freshness, lastmod } };
    const check = outcome.httpStatus === undefined ? previous : outcome;
    const { httpStatus, checkedAt } = check;
    const record: PageRecord = { ...admission.rowFor(url, entry), status: 'ok', httpStatus, checkedAt, page };
    store.records.put(record);
    const isRepeat = countPage(entry, () => store.records.body(url).slice(0, -1), state);
    admission.offerLinks(url, entry, store.records.links(url), { isRepeat });
    return record;
  }
  if (outcome.kind !== 'converted') return void putNoPage(outcome, outcome, state);
  const regression = regressionOf(outcome, state);
  if (regression) return void putNoPage({ ...regression, links: outcome.conversion.links }, outcome, state);

  const { conversion, rendering, freshness, isSelfContained, httpStatus, checkedAt } = outcome;
  const failures = rendering.failedRequests?.map((request) => failureKindOf(request, url));
  const origin: PageOrigin = { freshness, isSelfContained, lastmod, failures, settings: state.settingsDigestOf(url) };
  const copy = {
    file: pageFileOf(url),
    retrievedAt: checkedAt,
    rendered: rendering.rendered,
    renderReason: rendering.reason,
    origin,
  };
  const row = { ...admission.rowFor(url, entry), status: 'ok', httpStatus, checkedAt } as const;
  store.putPage(row, conversion, copy, causeOf(previous?.page?.origin, origin));
  store.records.setLinks(url, conversion.links);
  sampling.note(url, rendering, store.run);
  const isRepeat = countPage(entry, () => conversion.markdown, state);
  const scripted = rendering.scriptLinks && {
    links: new Set(rendering.scriptLinks),
    template: sampling.templateOf(url, rendering.scripts),
  };
  admission.offerLinks(url, entry, conversion.links, { isRepeat, scripted });
  const stored = store.records.get(url)!;
  return entry.counted && stored.page!.contentDigest === previous?.page?.contentDigest ? undefined : stored;
}

/** Counts the page, and says whether it repeats an earlier one. Only a URL that may be a step of a chain is read. */
function countPage({ url, foundOn }: Entry, readMarkdown: () => string, { store, queue }: CrawlState): boolean {
  const isChained = /\d/.test(url.slice(url.indexOf('/', 'https://'.length))) || url.includes('?');
  const readReferrer = (): string =>
    foundOn && isExported(store.records.get(foundOn)) ? store.records.body(foundOn) : '';
  return queue.countPage(url, isChained ? wordingDigestOf(readMarkdown(), url, readReferrer) : undefined);
}

function putNoPage(noPage: NoPage, outcome: Outcome, state: CrawlState): void {
  const { store, sampling } = state;
  const { url } = outcome;
  const stored = store.records.get(url);
  if (noPage.isShownByScript && isExported(stored) && store.changes.of(url) === 'added') {
    // This run took the server's HTML for a page before the browser showed what it is.
    store.removePage(stored, { status: noPage.kind });
    sampling.forget(url);
  }
  putJudgement(url, noPageVerdict(url, noPage, store.records.get(url)), outcome, state, noPage.links);
}

/** Records an ending without new content. The URL keeps its file, and its old links are still followed. */
function putJudgement(
  url: string,
  judgement: Judgement,
  outcome: Outcome,
  state: CrawlState,
  ownLinks?: readonly string[],
): void {
  const { store, queue, admission } = state;
  const previous = store.records.get(url);
  const entry = queue.get(url)!;
  const verdict: Verdict =
    judgement.status === 'broken' && previous?.status === 'removed' ? { ...judgement, status: 'removed' } : judgement;
  store.records.put({
    ...admission.rowFor(url, entry),
    ...verdict,
    checkedAt: outcome.checkedAt,
    page: previous?.page,
  });
  if (ownLinks && !previous?.page) store.records.setLinks(url, ownLinks);
  const keptLinks = judgement.status === 'failed' && !judgement.departure ? store.records.links(url) : [];
  admission.offerLinks(url, entry, [...(ownLinks ?? []), ...keptLinks], { isRepeat: true });
}

function causeOf(before: PageOrigin | undefined, now: PageOrigin): ChangeCause {
  if (!before || before.settings === now.settings) return 'site';
  const sameBytes = before.freshness.bytesDigest === now.freshness.bytesDigest && before.isSelfContained;
  return sameBytes ? 'settings' : 'site-and-settings';
}
