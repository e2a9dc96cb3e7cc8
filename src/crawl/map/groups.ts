import { remembering } from '../../options/remembering.js';
import type { Entry } from '../frontier/queue.js';
import type { CrawlState } from '../state.js';

const TAG = /[/.=]([a-z]{2}(?:[-_](?:[a-z]{2}|han[st]))?)(?=[/.&]|$)/gi;
const LANGUAGES = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
const isLanguage = remembering((code: string) => LANGUAGES.of(code) !== undefined);

/** URLs of one group are expected to fare alike, so a few that are visited speak for the rest. */
export function groupOf({ url, depth }: Pick<Entry, 'url' | 'depth'>, { sampling }: CrawlState): string {
  return `${depth === 0 ? 'listed' : 'linked'} ${sampling.templateOf(url, [])} ${languageTagIn(url)?.tag}`;
}

/** The first part of a URL that could name a language, and where it stands. Only the pages can say whether it does. */
export function languageTagIn(url: string): { tag: string; place: string } | undefined {
  const path = url.slice(url.indexOf('/', 'https://'.length));
  for (const { 0: match, 1: tag, index } of path.matchAll(TAG)) {
    if (!isLanguage(tag!.slice(0, 2).toLowerCase())) continue;
    const place = match[0] === '/' ? path.slice(0, index) : match[0]!;
    return { tag: tag!.toLowerCase().replace('_', '-'), place };
  }
  return undefined;
}
