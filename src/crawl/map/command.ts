import { flagOf } from '../../options/parse.js';
import { DEFAULT_MAX_PAGES } from '../../options/schema.js';
import { quoted } from '../../shell.js';
import { pageUrl } from '../../url.js';

/** Their values may be secret, so the command shows where they go and no more. */
const PLACEHOLDERS: Record<string, string> = { header: 'NAME: VALUE', proxy: 'URL' };

/** The crawl with the options that the user gave to `map`, and a cap that lets it finish. */
export function crawlCommand(
  starts: readonly URL[],
  given: Readonly<Record<string, unknown>>,
  uncappedPages: number,
): string {
  const cap = uncappedPages > DEFAULT_MAX_PAGES * 0.8 ? { maxPages: 0 } : {};
  const words = Object.entries({ ...given, ...cap, sample: undefined } as Record<string, unknown>).flatMap(
    ([key, value]) => [value].flat().flatMap((one) => wordsFor(key, one)),
  );
  return ['sitemill', 'crawl', ...starts.map(({ href }) => pageUrl(href)!), ...words].map(quoted).join(' ');
}

function wordsFor(key: string, value: unknown): string[] {
  if (key === 'sitemap' && value === false) return ['--no-sitemap'];
  if (value === undefined) return [];
  if (value === true) return [flagOf(key)];
  if (key === 'sitemap') return [flagOf(key), pageUrl(value as string)!];
  const isText = typeof value === 'string' || typeof value === 'number';
  return isText ? [flagOf(key), PLACEHOLDERS[key] ?? String(value)] : [];
}
