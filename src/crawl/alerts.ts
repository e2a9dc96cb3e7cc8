import { pageUrl } from '../url.js';
import type { CrawlState } from './state.js';

const MAX_REDIRECTS = 10;

/** Troubles that may fail no page, and still mean that the export is not what the user asked for. */
export const alertsOf = (state: CrawlState): string[] => [
  ...browserAlert(state),
  ...selectorAlert(state),
  ...siteAlerts(state),
];

function browserAlert({ store, sampling }: CrawlState): string[] {
  let cause = sampling.launchFailureIn(store.run);
  for (const { run, reason, detail } of store.records.scan('failed'))
    if (run === store.run && reason === 'no-browser') cause ??= detail;
  return cause ? [`The browser never started, so what scripts add to pages is missing. ${cause}`] : [];
}

function selectorAlert({ store, options }: CrawlState): string[] {
  if (!options.selector && !options.rules && !options.sites) return [];
  const { pages, first } = store.sql.row<{ pages: number; first: string }>(
    `SELECT count(*) pages, min(key) first FROM records WHERE run = ? AND record ->> '$.page.origin.isSelectorLost'`,
    store.run,
  )!;
  if (pages === 0) return [];
  const where = pages === 1 ? first : `${pages} pages, such as ${first}`;
  return [
    `The remembered selector no longer matches on ${where}, so the content was chosen without it. ` +
      'Give a new --selector, forget it with --reset-rules, or accept this with --confirm-changes.',
  ];
}

/** A site whose start URL is gone or forbidden would stop a crawl of its own. Among others, it must not pass unseen. */
function siteAlerts({ store, options, starts }: CrawlState): string[] {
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
