import { Scope } from './discover/scope.js';
import { Queue } from './frontier/queue.js';
import { contentRulesFor, type PageRules } from '../options/content-rules.js';
import type { CrawlOptions } from '../options/schema.js';
import type { Store } from '../store/index.js';
import { Admission } from './admission.js';
import { Proposals } from './review/proposals.js';
import { Sampling } from './sampling.js';
import { settingsDigestFor } from './settings-digest.js';
import { UrlProfile } from './site/profile.js';
import { LearnedSessionIds } from './site/session-ids.js';
import { SiteSheets } from './site/sheets.js';

/** What the coordinator knows during one run. */
export interface CrawlState {
  readonly options: CrawlOptions;
  readonly store: Store;
  readonly queue: Queue;
  readonly scope: Scope;
  readonly admission: Admission;
  readonly sampling: Sampling;
  readonly profile: UrlProfile;
  readonly sessionIds: LearnedSessionIds;
  readonly sheets: SiteSheets;
  readonly proposals: Proposals;
  /** The start URLs, and where they landed. */
  readonly starts: string[];
  readonly rulesFor: (url: string) => PageRules;
  readonly settingsDigestOf: (url: string) => string;
  readonly warn: (message: string) => void;
}

export function openState(
  store: Store,
  options: CrawlOptions,
  setting: { roots: readonly string[]; hasCredentials: (url: string) => boolean; warn: (message: string) => void },
): CrawlState {
  const { roots, hasCredentials, warn } = setting;
  const queue = new Queue(store.sql);
  const scope = new Scope(roots, options);
  const onNoBrowser = (): void =>
    warn(
      'No browser is installed, so pages were not checked for content that scripts add. `sitemill doctor` gives the install command.',
    );
  const profile = new UrlProfile(store);
  const admission = new Admission({ scope, options, hasCredentials }, queue, store, profile.families);
  // The unfinished run may have been begun without credentials.
  if (roots.some(hasCredentials) && store.hasOpenRun)
    store.transaction(() => {
      for (const entry of queue.scan('waiting')) admission.screen(entry);
      for (const entry of queue.scan('parked')) admission.screen(entry);
    });
  return {
    options,
    store,
    queue,
    scope,
    warn,
    admission,
    sampling: new Sampling(store.sql, queue, () => scope.roots, onNoBrowser),
    profile,
    sessionIds: new LearnedSessionIds(store.records, options, hasCredentials),
    sheets: new SiteSheets(store, (url) => scope.hasOrigin(url)),
    proposals: new Proposals(store.sql),
    starts: [...roots],
    rulesFor: contentRulesFor(options),
    settingsDigestOf: settingsDigestFor(options),
  };
}
