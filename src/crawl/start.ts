import { SitemillError } from '../errors.js';
import { pageUrl } from '../url.js';
import type { Outcome } from '../visit/types.js';
import { START } from './admission.js';
import { commit } from './commit.js';
import { SiteCounts } from './review/site-counts.js';
import type { Site } from './site.js';
import type { CrawlState } from './state.js';

/** These are the start page's own troubles: they are recorded, and the rest of the site may be fine. */
const PAGE_TROUBLES = new Set([
  'empty',
  'incomplete',
  'no-browser',
  'render-failed',
  'conversion-failed',
  'unsupported-type',
  'hook-failed',
]);

/** Throws when the visits to the start URLs show that the run should not begin. */
export function checkStarts(outcomes: readonly Outcome[], site: Site, state: CrawlState): void {
  const { store } = state;
  const troubles = outcomes.flatMap((outcome) => {
    if (!('detail' in outcome)) return [];
    const answered = outcome.httpStatus !== undefined && outcome.httpStatus < 300;
    if (answered && (site.isNew || PAGE_TROUBLES.has(outcome.reason))) return [];
    const via =
      outcome.url === outcome.task.url || outcome.reason === 'login-wall' ? '' : ` (redirected to ${outcome.url})`;
    const cure = outcome.reason === 'robots' ? '; for your own site, --ignore-robots overrides it' : '';
    return `${outcome.task.url}${via}: ${outcome.detail}${cure}`;
  });
  if (troubles.length < outcomes.length) return;
  const kept = site.isNew ? '' : `\nNothing in ${store.root} was changed.`;
  throw new SitemillError('fatal', `Cannot crawl ${troubles.join('\nCannot crawl ')}${kept}`);
}

/** Takes the places where the start URLs landed into the scope. Returns true if that widened it. */
export function widenScope(outcomes: readonly Outcome[], site: Site, { scope, starts, options }: CrawlState): boolean {
  const before = scope.roots.length;
  for (const outcome of outcomes) {
    const arrived = !('detail' in outcome) || PAGE_TROUBLES.has(outcome.reason);
    const hops = arrived ? [...outcome.hops.map(({ url }) => pageUrl(url)!), outcome.url] : [outcome.task.url];
    site.noteJourney(outcome.task.url, arrived || (outcome.httpStatus ?? Infinity) < 300 ? hops : []);
  }
  if (options.urls) for (const origin of site.starts) site.noteJourney(origin, [origin]);
  site.noteLandings(options);
  for (const root of site.roots) scope.add(root);
  starts.splice(0, Infinity, ...site.roots);
  return scope.roots.length > before;
}

/** Begins a run, or starts an unfinished one over because its plan has changed. Call inside a transaction. */
export function beginRun(outcomes: readonly Outcome[], state: CrawlState): ReturnType<typeof commit>[] {
  const { store, queue, options } = state;
  store.beginRun();
  queue.clear();
  state.admission.crossings.clear();
  state.profile.clear();
  state.sessionIds.save();
  state.proposals.abandonUndecided();
  SiteCounts.notePagesBefore(state);
  if (options.retryFailed) {
    for (const { key, status, depth = 0, foundOn = null } of store.records.scan('all')) {
      const isRetried = status === 'failed' && !state.scope.refusalOf(new URL(key));
      queue.put(key, isRetried ? 'waiting' : 'done', { ...START, depth, foundOn }, undefined);
    }
  }
  if (Array.isArray(options.urls) && !options.retryFailed)
    for (const url of options.urls) state.admission.offer(url, START);
  for (const { task } of outcomes) queue.put(task.url, 'waiting', START, queue.get(task.url));
  return outcomes.map((outcome) => commit(outcome, state));
}
