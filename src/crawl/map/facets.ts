import { unescape } from 'node:querystring';
import { locationOf } from '../../outputs/export/location.js';
import { breakDown, type SiteShare } from '../../outputs/report/breakdown.js';
import { keyOf, partsOf } from '../site/url-shape.js';
import type { CrawlState } from '../state.js';
import { languageTagIn } from './groups.js';
import { grouped, sum, type Prospect } from './prospects.js';
import type { SiteMap } from './types.js';

const UNSTATED = 'not stated';

/** The URLs that are pages or may be. */
export function foldersOf(prospects: readonly Prospect[]): Promise<SiteShare[]> {
  return breakDown((breakdown) => {
    for (const { url, record, pages, bytes } of prospects)
      if (!record || record.page) breakdown.add(locationOf({ url, file: '' }), bytes, pages);
  });
}

/** An unvisited page is taken to be in the languages of the visited ones whose URLs name the same. */
export function languagesOf(prospects: readonly Prospect[]): SiteMap['languages'] {
  // `/de/` names a language and `/library/os.html` does not: visited pages show where in its URLs a site does.
  const places = new Set<string>();
  for (const { url, record } of prospects) {
    const found = record?.page && languageTagIn(url);
    if (found && record.page?.metadata.language?.toLowerCase().startsWith(found.tag.slice(0, 2)))
      places.add(found.place);
  }
  const keysOf = ({ url }: Prospect): string[] => {
    const found = languageTagIn(url);
    return [`${partsOf(url).origin} ${found && places.has(found.place) ? found.tag : ''}`];
  };
  const totals = new Map<string, number>();
  const add = (language: string, pages: number): void => void totals.set(language, (totals.get(language) ?? 0) + pages);
  for (const [key, alike] of grouped(prospects, keysOf)) {
    const visited = alike.flatMap(({ record }) => record?.page ?? []);
    const named = key.split(' ')[1] || UNSTATED;
    const unvisited = sum(alike, ({ pages }) => pages) - visited.length;
    for (const { metadata } of visited) add(metadata.language ?? named, 1 + unvisited / visited.length);
    if (visited.length === 0) add(named, unvisited);
  }
  return [...totals]
    .map(([language, pages]) => ({ language, pages: Math.round(pages) }))
    .filter(({ pages }) => pages > 0)
    .sort((first, second) => second.pages - first.pages);
}

export function parametersOf(prospects: readonly Prospect[]): SiteMap['parameters'] {
  return grouped(prospects, ({ url }) => partsOf(url).parameters.map((one) => unescape(keyOf(one)))).map(
    ([name, urls]) => ({ name, urls: urls.length, pages: Math.round(sum(urls, ({ pages }) => pages)) }),
  );
}

export function skippedOf(prospects: readonly Prospect[]): SiteMap['skipped'] {
  const reasonsOf = ({ record }: Prospect): string[] =>
    record && !record.page && record.status !== 'redirected' ? [`${record.status} ${record.reason}`] : [];
  return grouped(prospects, reasonsOf).map(([, urls]) => {
    const { key: example, status, reason = '', detail = '' } = urls[0]!.record!;
    return { status, reason, urls: urls.length, example, detail };
  });
}

export function browserNeedOf(prospects: readonly Prospect[], { options, sampling }: CrawlState): SiteMap['browser'] {
  if (options.render === 'never') return { why: '--render never was given' };
  const lacking = prospects.find(({ record }) => record?.reason === 'no-browser');
  if (lacking) return { needed: true, why: lacking.record!.detail! };
  const pages = prospects.flatMap(({ record }) => record?.page ?? []);
  const rendered = pages.filter((page) => page.rendered);
  const share = `${rendered.length} of the ${pages.length} sampled pages`;
  if (rendered.length > 0) return { needed: true, why: `for ${share}; of the first, ${rendered[0]!.renderReason}` };
  if (prospects.some(({ url, record }) => record?.page && sampling.needsBrowser(url)))
    return { needed: true, why: 'scripts add links or content to some pages' };
  if (!sampling.hasBrowser) return { why: 'no browser could be started; `sitemill doctor` says why' };
  return { needed: false, why: 'the sampled pages are whole as the server sends them' };
}
