// Credentials are never remembered. An export only knows which of its start URLs had some.
import type { Store } from '../store/index.js';
import { isSameSite } from '../url.js';
import { isPartRun } from './site.js';
import type { CrawlState } from './state.js';

const listed = (store: Store, name: 'signedIn' | 'signedOut'): string[] => store.records.meta<string[]>(name) ?? [];

/** The start URLs that had credentials last time, and have none now. */
export function signedOutAmong(starts: readonly string[], { store, admission }: CrawlState): string[] {
  const isCrawled = (start: string): boolean => starts.some((own) => isSameSite(own, start));
  return listed(store, 'signedIn').filter((start) => isCrawled(start) && !admission.rules.hasCredentials(start));
}

export function noteCredentials(starts: readonly string[], state: CrawlState): void {
  const { store, options, admission } = state;
  const earlier = isPartRun(store, options) ? listed(store, 'signedIn') : [];
  store.records.setMeta('signedOut', signedOutAmong(starts, state));
  store.records.setMeta('signedIn', [...new Set([...earlier, ...starts.filter(admission.rules.hasCredentials)])]);
}

/** Many sites answer a guest with 404 where a private page is. The hold lasts until the credentials are back. */
export function holdForCredentials(url: string, { store, admission }: CrawlState): string | undefined {
  const starts = listed(store, 'signedOut').filter((start) => isSameSite(start, url));
  if (starts.length === 0 || admission.rules.hasCredentials(url)) return undefined;
  store.records.setMeta('signedIn', [...new Set([...listed(store, 'signedIn'), ...starts])]);
  return 'this run lacks the credentials of an earlier one; give them again, or run with --confirm-removals';
}
