import { siteAlerts } from './site-alerts.js';
import type { CrawlState } from './state.js';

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
