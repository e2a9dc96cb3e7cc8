import { hash } from 'node:crypto';
import PQueue from 'p-queue';
import { SitemillError } from '../errors.js';
import type { PageRecord } from '../store/record.js';
import type { Politeness } from '../visit/politeness.js';
import type { Outcome, Task } from '../visit/types.js';
import type { Survey } from './map/survey.js';
import { forgetSitemaps, hasUnreadSitemaps, seedFromSitemaps } from './seed.js';
import { noteCredentials, signedOutAmong } from './signed-in.js';
import type { Site } from './site.js';
import { beginRun, checkStarts, widenScope } from './start.js';
import type { CrawlState } from './state.js';
import type { Problem } from '../model.js';
import { optionsAt } from '../options/sites.js';
import { hookNamesIn } from '../options/steering.js';
import { withoutCredentials } from './description.js';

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
  announceLimits(opening);
  warnOfLacks(opening);
  if (isResumed || options.retryFailed || options.urls) await checkSiteAnswers(opening);
  if (isResumed) notify(`Resuming run ${store.run}: ${queue.counts.done} URLs done, ${queue.counts.pending} to go`);
  else await startAfresh(plan, opening);
  await announceCrawlDelay(opening);
  if (isResumed && saved.isSeeded && !hasUnreadSitemaps(state)) return;
  await seedFromSitemaps(state, politeness, opening.survey);
  const hasMore = queue.counts.pending > 0 || state.profile.families.newcomers().length > 0;
  if (hasMore && !options.retryFailed && !options.urls && !(isResumed && saved.isSeeded))
    await state.profile.notFound.learn(state, opening.visit);
  store.records.setMeta('plan', { plan, isSeeded: true });
}

async function startAfresh(plan: string, { state, site, visit, notify, announce }: Opening): Promise<void> {
  const { store, options, scope } = state;
  const outcomes = options.retryFailed || options.urls ? [] : await visitStarts(site, options.concurrency, visit);
  if (outcomes.length > 0) checkStarts(outcomes, site, state);
  if (widenScope(outcomes, site, state)) notify(`The start URL redirects, so the scope is ${scope.describe()}`);
  const pages = store.transaction(() => {
    if (!options.retryFailed) site.saveDescription(options);
    site.save(options);
    noteCredentials(site.starts, state);
    store.records.setMeta('plan', { plan, isSeeded: false });
    store.records.setMeta('reconversion', null);
    forgetSitemaps(state);
    return beginRun(outcomes, state);
  });
  for (const page of pages) await announce(page);
}

/** Hosts are visited side by side, and the start URLs of one host in their order, since the first may set a cookie. */
async function visitStarts(site: Site, concurrency: number, visit: Opening['visit']): Promise<Outcome[]> {
  const outcomes = new Map<string, Outcome>();
  const hosts = new Map<string, string[]>();
  for (const url of site.starts) hosts.set(new URL(url).host, [...(hosts.get(new URL(url).host) ?? []), url]);
  const visitEach = (urls: readonly string[]) => async (): Promise<void> => {
    for (const url of urls) outcomes.set(url, await visit({ url, purpose: 'start' }));
  };
  for (const areNew of [true, false]) {
    site.isMeetingHosts = areNew;
    const batch = [...hosts.values()].filter(([url]) => site.knowsSiteOf(url!) !== areNew);
    await new PQueue({ concurrency }).addAll(batch.map(visitEach));
  }
  return site.starts.map((url) => outcomes.get(url)!);
}

/** They may come from the export's memory, where the user cannot see them. */
function announceLimits({ state: { options }, notify }: Opening): void {
  const { exclude, maxDepth, maxPages } = options;
  const limits = [
    ...exclude.map((glob) => `--exclude ${glob}`),
    ...(maxDepth === undefined ? [] : [`--max-depth ${maxDepth}`]),
    ...(maxPages ? [`--max-pages ${maxPages}`] : []),
  ];
  if (limits.length > 0) notify(`Within it: ${limits.join(', ')}`);
}

/** Credentials and hooks are never remembered, so a run can only say that it lacks those of the last one. */
function warnOfLacks({ state, site }: Opening): void {
  const { options, warn } = state;
  const signedOut = signedOutAmong(site.starts, state);
  if (signedOut.length > 0)
    warn(
      `The last run had credentials for ${signedOut.join(' and ')}, and this one has none. An export never keeps them: give --config, --header or --cookies again.`,
    );
  const hooks = site.hooks.filter((name) => !hookNamesIn(options).includes(name));
  if (hooks.length > 0)
    warn(`The last run had hooks that this one lacks (${hooks.join(', ')}), so pages are made without them.`);
}

/** For a run that visits no start URL: while the site is down, it would fail all that is left and call that done. */
async function checkSiteAnswers({ state, site, politeness }: Opening): Promise<void> {
  const outages: Problem[] = [];
  for (const root of new Set(site.roots)) {
    if (optionsAt(root, state.options).ignoreRobots) return;
    const answer = await politeness.robots.rulesFor(root);
    if (!('kind' in answer)) return;
    outages.push(answer);
  }
  const kept = `Nothing in ${state.store.root} was changed.`;
  throw new SitemillError('fatal', `Cannot crawl ${site.roots[0]}: ${outages[0]!.detail}\n${kept}`);
}

/** An unfinished run is resumed only while everything that chose its URLs and shaped its pages is the same. */
function planDigestOf({ starts }: Site, state: CrawlState): string {
  const { maxDepth, include, exclude, sitemap, noSitemap, ignoreRobots, retryFailed, rules, allUrls } = state.options;
  const choices = [starts, maxDepth, include, exclude, sitemap, noSitemap, ignoreRobots, retryFailed, rules, allUrls];
  const { sites, urls, actions, filterUrl, beforeCapture } = state.options;
  const described = sites?.map((site) => ({
    ...withoutCredentials(site),
    landsOn: undefined,
    rate: undefined,
    maxPages: undefined,
  }));
  const steering = [described, urls, actions, String(filterUrl), String(beforeCapture)];
  return hash('sha1', JSON.stringify([choices, steering, state.settingsDigestOf(starts[0]!)]));
}

async function announceCrawlDelay({ state, site, politeness, notify }: Opening): Promise<void> {
  const roots = new Map(
    (state.options.urls ? site.roots.slice(0, 1) : site.roots).map((root) => [new URL(root).host, root]),
  );
  for (const [host, root] of roots) {
    const { ignoreRobots, rate } = optionsAt(root, state.options);
    const rules = ignoreRobots ? undefined : await politeness.robots.rulesFor(root);
    const delayMs = rules && 'crawlDelayMs' in rules ? rules.crawlDelayMs : 0;
    if (delayMs > (rate && 1000 / rate))
      notify(`robots.txt${site.starts.length > 1 ? ` of ${host}` : ''} asks for ${delayMs / 1000} s between requests`);
  }
}
