import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EXIT } from '../../src/doors/cli/exit.js';
import { findBrowser } from '../../src/visit/render/find-browser.js';
import { labelledPages } from '../quality/corpus.js';
import { printTable } from '../quality/table.js';
import { siteUrl } from '../sites/catalogue.js';
import { withGeneratedSite } from './generated-site.js';
import { crawlArguments, inScratch, measure, median, pagesIn, SITEMILL, type Measurement } from './measure.js';

const PEER = join(import.meta.dirname, 'peer.js');
const ROUNDS = 3;
const RENDERED_PAGES = '200';
/** Crawlee finishes the pages in flight when it reaches its limit, so the counts differ a little. */
const MAX_PAGE_RATIO = 1.05;

type Contestant = [name: string, argumentsFor: (out: string) => string[]];

export function staticSite(url = siteUrl('postgres')): Promise<void> {
  return race([
    ['sitemill', (out) => crawlArguments(url, out)],
    ['CheerioCrawler', (out) => [PEER, 'cheerio', url, out, '10000']],
  ]);
}

export function slowServer(): Promise<void> {
  return withGeneratedSite(500, staticSite, { delayMs: 150 });
}

export function savedPages(): Promise<void> {
  return inScratch((folder) => {
    for (const page of [...labelledPages('wcxb'), ...labelledPages('news')])
      writeFileSync(join(folder, `${page.set}-${page.id}.html`), page.resource().bytes);
    return race([
      ['sitemill convert', (out) => [SITEMILL, 'convert', folder, '--out', out]],
      ['cheerio with Turndown', (out) => [PEER, 'files', folder, out]],
    ]);
  });
}

export async function renderedSite(): Promise<void> {
  const url = siteUrl('postgres');
  const browser = (await findBrowser())!;
  return race([
    [
      'sitemill --render always',
      (out) => crawlArguments(url, out, '--render', 'always', '--max-pages', RENDERED_PAGES),
    ],
    ['PlaywrightCrawler', (out) => [PEER, 'playwright', url, out, RENDERED_PAGES, browser]],
  ]);
}

/** The contestants run in turn, so that a change in the machine's speed touches them alike. The last is the yardstick. */
async function race(contestants: Contestant[]): Promise<void> {
  const runs = contestants.map((): (Measurement & { pages: number })[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, [, argumentsFor]] of contestants.entries()) {
      runs[index]!.push(
        await inScratch(async (out) => ({ ...(await measure(argumentsFor(out))), pages: pagesIn(out) })),
      );
    }
  }
  const counts = runs.flat().map(({ pages }) => pages);
  if (runs.flat().some(({ code }) => code !== 0 && code !== EXIT.partial))
    throw new Error('A crawler failed, so there is nothing to compare');
  if (Math.max(...counts) > MAX_PAGE_RATIO * Math.min(...counts))
    throw new Error(`The crawlers did unequal work: ${counts.join(', ')} pages`);
  const speeds = runs.map((own) => median(own.map(({ pages, seconds }) => pages / seconds)));
  printTable(
    ['Crawler', 'Pages', 'Pages a second', 'Ratio', 'CPU s', 'Peak MB'],
    runs.map((own, index) => [
      contestants[index]![0],
      String(own[0]!.pages),
      speeds[index]!.toFixed(1),
      (speeds[index]! / speeds.at(-1)!).toFixed(2),
      median(own.map(({ cpuSeconds }) => cpuSeconds)).toFixed(1),
      median(own.map(({ peakMb }) => peakMb)).toFixed(0),
    ]),
  );
}
