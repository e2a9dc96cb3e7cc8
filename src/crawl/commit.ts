import type { Hop } from '../visit/fetch/follow.js';
import { bestOf, type Discovery } from './frontier/queue.js';
import { isAccountForm } from '../url.js';
import type { PageRecord, Verdict } from '../store/record.js';
import { isExported } from '../store/records.js';
import type { NoPage, Outcome } from '../visit/types.js';
import { START } from './admission.js';
import { commitPage } from './commit-page.js';
import { regressionOf } from './regression.js';
import { keepBack } from './site/keep-back.js';
import type { CrawlState } from './state.js';
import { noPageVerdict, notFoundVerdict, redirectVerdict, type Judgement } from './verdicts.js';

/**
 * Stores what a visit found and admits its links, all or nothing; doing it twice is harmless.
 * Returns the page's record when this brought the run a page, or a better copy of one.
 */
export function commit(outcome: Outcome, state: CrawlState): PageRecord | undefined {
  const { task, url } = outcome;
  return state.store.transaction(() => {
    const discovery = state.queue.get(task.url) ?? START;
    // A sample is a second request for a page that this run has, so its failure takes nothing from that page.
    if (task.renderAdvice === 'sample' && outcome.kind === 'failed' && !outcome.isShownByScript)
      return void claim(task.url, discovery, state);
    if (outcome.sessionIds) state.sessionIds.learn(url, outcome.sessionIds);
    const hops = distinctHops(outcome);
    const identity = hops[0]?.url ?? url;
    if (identity !== task.url && claim(task.url, discovery, state)) {
      const detail = "it holds a session id, or a parameter that is no part of a page's identity";
      putJudgement(task.url, { status: 'skipped', reason: 'variant', detail, variantOf: identity }, outcome, state);
    }
    hops.forEach((hop, index) => {
      const hopDiscovery = index === 0 ? discovery : { ...discovery, foundOn: hops[index - 1]!.url, lastmod: null };
      const judgement = redirectVerdict(
        hop,
        hops[index + 1]?.url ?? url,
        outcome,
        state.store.records.get(hop.url),
        isSignInSkipped(hop.url, outcome, state),
      );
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

/** The hops, less those that only went round to the final page, as for a cookie. */
function distinctHops({ hops, url }: Outcome): Hop[] {
  const byUrl = new Map<string, Hop>();
  for (const hop of hops) {
    if (hop.url === url) break;
    if (!byUrl.has(hop.url)) byUrl.set(hop.url, hop);
  }
  return [...byUrl.values()];
}

/** A visitor who is not signed in meets such pages all over a site. One who is, and meets one, has lost the session. */
function isSignInSkipped(url: string, { task }: Outcome, { admission }: CrawlState): boolean {
  return isAccountForm(url) || (task.purpose === 'page' && !admission.rules.hasCredentials(task.url));
}

/** Marks a URL done. False if another visit, by way of a redirect, came first. */
function claim(url: string, discovery: Discovery, { queue, admission }: CrawlState): boolean {
  const entry = queue.get(url);
  if (entry?.state === 'done') admission.offer(url, discovery);
  else queue.put(url, 'done', entry ? bestOf(entry, discovery) : discovery, entry);
  return entry?.state !== 'done';
}

function putEnding(outcome: Outcome, state: CrawlState): PageRecord | undefined {
  if (outcome.kind === 'known') return undefined;
  if (outcome.kind !== 'converted' && outcome.kind !== 'unchanged') return void putNoPage(outcome, outcome, state);
  if (outcome.kind === 'converted') {
    const { url, conversion, httpStatus } = outcome;
    const notFound = outcome.task.purpose === 'page' && state.profile.notFound.problemOf(url, conversion);
    if (notFound)
      return void putJudgement(
        url,
        notFoundVerdict({ ...notFound, httpStatus }, state.store.records.get(url), state.options.confirmChanges),
        outcome,
        state,
      );
    const regression = regressionOf(outcome, state);
    if (regression) return void putNoPage({ ...regression, links: conversion.links }, outcome, state);
  }
  const entry = state.queue.get(outcome.url)!;
  return keepBack(outcome, entry, state) ? undefined : commitPage(outcome, state, entry);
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
  putJudgement(
    url,
    noPageVerdict(noPage, store.records.get(url), isSignInSkipped(url, outcome, state)),
    outcome,
    state,
    noPage.links,
  );
}

/** Records an ending without new content. The URL keeps its file, and its old links are still followed. */
function putJudgement(
  url: string,
  judgement: Judgement,
  outcome: Outcome,
  state: CrawlState,
  ownLinks?: readonly string[],
): void {
  const { store, queue, admission, proposals } = state;
  const previous = store.records.get(url);
  // A second look has overtaken what the first one proposed.
  if (previous?.reason === 'change-held' && proposals.get(url)?.state === 'open') proposals.drop(url);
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
  admission.offerLinks(url, entry, [...(ownLinks ?? []), ...keptLinks]);
}
