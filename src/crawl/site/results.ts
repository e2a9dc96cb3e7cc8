import { linkTo, writeCue } from '../../link.js';
import type { PageRecord } from '../../store/record.js';
import type { CrawlState } from '../state.js';
import { isChain } from './chains.js';
import { namesView } from './conventions.js';
import { Turn } from './family.js';
import { canonicalOf } from './keep-back.js';
import { NO_PAGE } from './novelty.js';
import { idlenessOf, pageOf, storedPageAt } from './pages.js';
import { wordCountOf } from './passages.js';
import { partsOf } from './url-shape.js';
import { earlierAddressOf } from './variants/echo.js';
import type { Page } from './variants/types.js';
import { overlapOf } from './variants/view.js';
import { EVERY_HOST } from '../frontier/hosts.js';

/** Dead links are common among real pages too. */
const DEAD_LINK_WEIGHT = 0.25;
/** A sign-in form that says where to go back to leaves no doubt, whatever its link is titled. */
const RETURNING_FORM_WEIGHT = 4;
const RETURN_ADDRESS = /=(https?(:|%3A))?(\/|%2F)/i;
const MAX_KNOWN_SHARE = 0.6;
const OWN_ADDRESS = writeCue({ slot: 'own', isTitled: true, isNofollow: false, isOnVariant: false });

/** Books what the last round's probes brought, apart from pages that are kept back. */
export function bookResults(state: CrawlState, host = EVERY_HOST): boolean {
  const { store, profile } = state;
  const ended = [...profile.probes.some('sent', host), ...profile.probes.some('trusted', host)];
  for (const probe of ended) {
    const { url, family, ledBy } = probe;
    const record = store.records.get(url);
    const isPage = record?.page !== undefined || leadsToNewPage(record, state);
    profile.probes.end(probe, 'closed');
    if (isPage && ledBy) profile.families.update(ledBy, { leads: 1 });
    if (isChain(family)) profile.chains.book(family, isPage ? idlenessOf(url, state) : NO_PAGE);
    else if (probe.state === 'sent' && isRefusedView(record, family, state)) {
      const evidence = `the site refuses this view, with ${record.detail}`;
      store.records.put({ ...record, status: 'skipped', reason: 'variant', detail: evidence });
      profile.families.update(family, { variants: 1, evidence });
    } else if (probe.state === 'sent')
      profile.families.update(family, isPage ? { pages: 1 } : noPageResult(record, family, state));
  }
  return ended.length > 0;
}

/** Gives each page that was kept back its place in the order of judging. */
export function lineUpArrivals(state: CrawlState, host: string): boolean {
  const { probes } = state.profile;
  const arrived = probes.some('arrived', host);
  for (const { url, base: baseUrl, turn, family } of arrived) {
    const page = pageOf(probes.outcomeOf(url), state);
    const base = turn !== Turn.pages && baseUrl !== null && storedPageAt(baseUrl, state);
    const stated = canonicalOf(url, page.metadata);
    const canonical = stated ?? (baseUrl === null ? addressToPrefer(page, state) : undefined);
    const entry = canonical && state.queue.get(canonical);
    const awaitsCanonical =
      canonical &&
      !isChain(family) &&
      state.profile.families.get(family)?.kind !== 'view' &&
      !(entry && (entry.counted || entry.state === 'refused'));
    probes.wait(url, awaitsCanonical ? Turn.canonicals : turn, base ? overlapOf(page, base) : 1);
    // A canonical URL that nothing links to is fetched once two pages name it.
    if (awaitsCanonical && (!stated || (!entry && probes.noteCanonical(canonical) > 1)))
      state.admission.offerLinks(url, state.queue.get(url)!, [linkTo(canonical, OWN_ADDRESS, undefined)]);
  }
  return arrived.length > 0;
}

/** A thread that the export has already needs no better address. */
function addressToPrefer(page: Page, { profile }: CrawlState): string | undefined {
  const address = earlierAddressOf(page);
  const holders = address === undefined ? undefined : profile.corpus.holdersOf(page.text, page.url);
  const known = page.text.passages.filter(({ fingerprint }) => holders?.has(fingerprint));
  return wordCountOf(known) < page.text.wordCount * MAX_KNOWN_SHARE ? address : undefined;
}

/** Guests are often refused an editor or a log. That is no failure of the export, unless pages of the same family do come. */
function isRefusedView(record: PageRecord | undefined, key: string, { profile }: CrawlState): record is PageRecord {
  const family = profile.families.get(key);
  const isRefused = record?.reason === 'http-error' && [400, 403, 405].includes(record.httpStatus!);
  return isRefused && !record.page && family?.kind === 'view' && family.pages === 0;
}

function leadsToNewPage(record: PageRecord | undefined, state: CrawlState): boolean {
  const landing = record?.redirectTo && state.store.records.get(record.redirectTo);
  return Boolean(
    landing && landing.foundOn === record.key && (landing.redirectTo ?? (landing.page && !landing.page.duplicateOf)),
  );
}

/** A URL that asks for a reply form, or says where to go after signing in, is no closed page among open ones. */
function standsForForm(url: string): boolean {
  const { parameters } = partsOf(url);
  return namesView(parameters) !== undefined || parameters.some((parameter) => RETURN_ADDRESS.test(parameter));
}

/** An outage says nothing about a family, and a site's closed pages say nothing about its open ones. */
function noPageResult(
  record: PageRecord | undefined,
  family: string,
  { profile }: CrawlState,
): { variants?: number; evidence?: string } {
  const { status, reason, httpStatus = 500, detail } = record ?? {};
  if (httpStatus >= 500 || httpStatus === 429) return {};
  const isView = profile.families.get(family)?.kind === 'view';
  if (status === 'redirected') return { variants: 1, evidence: 'it only redirects to a known page' };
  if (!isView && !(reason === 'sign-in-page' && standsForForm(record!.key))) return {};
  const isReturningForm = reason === 'sign-in-page' && RETURN_ADDRESS.test(record!.key);
  return {
    variants: status === 'broken' ? DEAD_LINK_WEIGHT : isReturningForm ? RETURNING_FORM_WEIGHT : 1,
    evidence: reason === 'sign-in-page' ? 'it is a sign-in form' : detail,
  };
}
