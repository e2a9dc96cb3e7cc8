import { oneLine, shortened } from '../../outputs/export/markdown-text.js';
import { breakdownRows, size } from '../../outputs/report/breakdown.js';
import { aligned, columns, counted, describeBrowserNeed, number } from '../../outputs/report/wording.js';
import type { SiteMap } from './types.js';

const MAX_ROWS = 12;
const MAX_TEXT_LENGTH = 200;

/** The map in words, for a terminal or an agent. A tilde marks each estimate. */
export function describeMap(map: SiteMap): string {
  const { estimate, sample, browser, sites, languages, parameters, skipped, skippedFamilies } = map;
  const about = estimate.basis === 'count' ? '' : '~';
  const facts = aligned([
    ['Scope', map.scope],
    ['Pages', `${about}${number(estimate.pages)}, with ${about}${size(estimate.bytes)} of Markdown`],
    ['Basis', basisOf(map)],
    ['Time', `~${duration(estimate.seconds)}`],
    ['Sitemaps', sitemapsOf(map)],
    ['Sample', `${counted(sample.urls, 'URL')} visited, which gave ${counted(sample.pages, 'page')}`],
    ['Browser', describeBrowserNeed({ ...browser, why: text(browser.why) })],
  ]);
  const folders = breakdownRows(sites).map(({ name, level, urls, pages, bytes }) => [
    '  '.repeat(level) + text(name),
    number(urls),
    about + number(pages),
    about + size(bytes),
  ]);
  return [
    facts,
    table(['Folder', 'URLs', 'Pages', 'Markdown'], folders, Infinity),
    table(
      ['Language', 'Pages'],
      languages.map(({ language, pages }) => [text(language), about + number(pages)]),
    ),
    table(
      ['Query parameter', 'URLs', 'Pages'],
      parameters.map(({ name, urls, pages }) => [text(name), number(urls), about + number(pages)]),
    ),
    list(
      'Left out, of the URLs met',
      skipped.map(
        ({ status, reason, urls, example, detail }) =>
          `${number(urls)} ${status} (${reason}), such as ${text(example)}: ${text(detail)}`,
      ),
    ),
    list(
      'Families of variants and traps, which --all-urls takes in',
      skippedFamilies.map(({ pattern, count, detail }) => `${number(count)} ${text(pattern)}: ${text(detail)}`),
    ),
    `Figures with ~ are estimates. To export the site:\n  ${map.command}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function basisOf({ estimate: { basis, unseen } }: SiteMap): string {
  if (basis === 'count') return 'counted: the sample reached every page';
  const more = unseen > 0 ? `, and ~${counted(unseen, 'page')} whose URLs were not seen` : '';
  return basis === 'sitemap'
    ? `estimated from the sitemaps and the sample${more}`
    : `a rough estimate from the sample's links${more}; the site may be far larger, and a larger --sample sees more`;
}

function sitemapsOf({ sitemaps: { read, unread, urls } }: SiteMap): string {
  if (urls === 0) return 'none that lists pages of the site';
  return `${counted(urls, 'URL')} in ${counted(read, 'file')}${unread > 0 ? `; ${number(unread)} more not read` : ''}`;
}

function duration(seconds: number): string {
  if (seconds < 90) return `${seconds} s`;
  return seconds < 90 * 60 ? `${Math.round(seconds / 60)} min` : `${number(Math.round(seconds / 360) / 10)} h`;
}

function table(header: string[], rows: string[][], limit = MAX_ROWS): string {
  return rows.length === 0 ? '' : [columns([header, ...rows.slice(0, limit)]), ...rest(rows, limit)].join('\n');
}

function list(title: string, lines: string[]): string {
  return lines.length === 0 ? '' : [`${title}:`, ...lines.slice(0, MAX_ROWS), ...rest(lines, MAX_ROWS)].join('\n  ');
}

function rest(rows: readonly unknown[], limit: number): string[] {
  return rows.length > limit ? [`and ${number(rows.length - limit)} more`] : [];
}

function text(said: string): string {
  return oneLine(shortened(said, MAX_TEXT_LENGTH));
}
