import { hash } from 'node:crypto';
import { SitemillError } from '../errors.js';
import type { PageRecord } from '../store/record.js';
import type { Politeness } from '../visit/politeness.js';
import type { Outcome, Task } from '../visit/types.js';
import type { Survey } from './map/survey.js';
import { forgetSitemaps, hasUnreadSitemaps, seedFromSitemaps } from './seed.js';
import type { Site } from './site.js';
import { beginRun, checkStarts, widenScope } from './start.js';
import type { CrawlState } from './state.js';

export interface Opening {
  readonly state: CrawlState;
  readonly site: Site;
  readonly politeness: Politeness;
  readonly survey?: Survey;
  readonly visit: (task: Task) => Promise<Outcome>;
  readonly notify: (message: string) => void;
  readonly announce: (record: PageRecord | undefined) => Promise<void>;
}

/** Brings the queue to where the loop can take over. Nothing is written before the site has answered. */
export async function openRun(opening: Opening): Promise<void> {
  const { state, site, politeness, notify } = opening;
  const { store, options, queue } = state;
  const plan = planDigestOf(site, state);
  const saved = store.hasOpenRun ? store.records.meta<{ plan: string; isSeeded: boolean } | null>('plan') : undefined;
  const isResumed = saved?.plan === plan;
  if (isResumed || options.retryFailed) await checkSiteAnswers(opening);
  if (isResumed) notify(`Resuming run ${store.run}: ${queue.counts.done} URLs done, ${queue.counts.pending} to go`);
  else await startAfresh(plan, opening);
  await announceCrawlDelay(opening);
  if (isResumed && saved.isSeeded && !hasUnreadSitemaps(state)) return;
  await seedFromSitemaps(state, politeness, opening.survey);
  const hasMore = queue.counts.pending > 0 || state.profile.families.newcomers().length > 0;
  if (hasMore && !options.retryFailed && !(isResumed && saved.isSeeded))
    await state.profile.notFound.learn(state, opening.visit);
  store.records.setMeta('plan', { plan, isSeeded: true });
}

async function startAfresh(plan: string, { state, site, visit, notify, announce }: Opening): Promise<void> {
  const { store, options, scope } = state;
  const outcomes: Outcome[] = [];
  if (!options.retryFailed) {
    for (const url of site.starts) outcomes.push(await visit({ url, purpose: 'start' }));
    checkStarts(outcomes, site, state);
  }
  if (widenScope(outcomes, site, state)) notify(`The start URL redirects, so the scope is ${scope.describe()}`);
  const pages = store.transaction(() => {
    site.save(options);
    store.records.setMeta('plan', { plan, isSeeded: false });
    store.records.setMeta('reconversion', null);
    forgetSitemaps(state);
    return beginRun(outcomes, state);
  });
  for (const page of pages) await announce(page);
}

/** For a run that visits no start URL: while the site is down, it would fail all that is left and call that done. */
async function checkSiteAnswers({ state, site, politeness }: Opening): Promise<void> {
  if (state.options.ignoreRobots) return;
  const answers = await Promise.all(site.roots.map((root) => politeness.robots.rulesFor(root)));
  const outages = answers.filter((answer) => 'kind' in answer);
  if (outages.length < answers.length) return;
  const kept = `Nothing in ${state.store.root} was changed.`;
  throw new SitemillError('fatal', `Cannot crawl ${site.roots[0]}: ${outages[0]!.detail}\n${kept}`);
}

/** An unfinished run is resumed only while everything that chose its URLs and shaped its pages is the same. */
function planDigestOf({ starts }: Site, state: CrawlState): string {
  const { maxDepth, include, exclude, sitemap, noSitemap, ignoreRobots, retryFailed, rules, allUrls } = state.options;
  const choices = [starts, maxDepth, include, exclude, sitemap, noSitemap, ignoreRobots, retryFailed, rules, allUrls];
  return hash('sha1', JSON.stringify([choices, state.settingsDigestOf(starts[0]!)]));
}

async function announceCrawlDelay({ state, site, politeness, notify }: Opening): Promise<void> {
  const { ignoreRobots, rate } = state.options;
  const rules = ignoreRobots ? undefined : await politeness.robots.rulesFor(site.roots.at(-1)!);
  const delayMs = rules && 'crawlDelayMs' in rules ? rules.crawlDelayMs : 0;
  if (delayMs > (rate && 1000 / rate)) notify(`robots.txt asks for ${delayMs / 1000} s between requests`);
}
