import { pageUrl } from '../url.js';
import type { CrawlState } from './state.js';

const MAX_REDIRECTS = 10;

/** A site whose start URL is gone or forbidden would stop a crawl of its own. Among others, it must not pass unseen. */
export function siteAlerts({ store, options, starts }: CrawlState): string[] {
  const urls = options.urls ? [] : (options.sites ?? []).map(({ url }) => pageUrl(url)!);
  return urls.flatMap((url) => {
    let record = starts.includes(url) ? store.records.get(url) : undefined;
    for (let hop = 0; record?.redirectTo && hop < MAX_REDIRECTS; hop++) record = store.records.get(record.redirectTo);
    if (record?.run !== store.run || !['broken', 'removed', 'skipped'].includes(record.status)) return [];
    // Alerts are told apart without their URLs, so the site goes by its name.
    const name = url.replace(/^\w+:\/\//, '');
    return record.reason === 'empty' ? [] : `The start URL of the site ${name} gave no page: ${record.detail}.`;
  });
}
