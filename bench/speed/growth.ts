import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { printTable } from '../quality/table.js';
import { prose, repeated, withGeneratedSite } from './generated-site.js';
import { crawlArguments, inScratch, measure, measureSitemill, median, pagesIn, type Measurement } from './measure.js';
import { withServer } from './server.js';

function crawlWhole(url: string, size: number, flags: string[] = []): Promise<Measurement> {
  return inScratch(async (out) => {
    const run = await measure(crawlArguments(url, out, '--max-pages', '0', ...flags), {
      watchesChildren: flags.length > 0,
    });
    if (pagesIn(out) !== size) throw new Error(`Only ${pagesIn(out)} of ${size} pages were exported`);
    return run;
  });
}

function crawlGenerated(size: number): Promise<Measurement> {
  return withGeneratedSite(size, (url) => crawlWhole(url, size));
}

export async function manyPages(): Promise<void> {
  const [small, large] = [await crawlGenerated(10_000), await crawlGenerated(100_000)];
  printTable(
    ['Pages', 'Seconds', 'Peak MB'],
    [
      ['10,000', small.seconds.toFixed(1), small.peakMb.toFixed(0)],
      ['100,000', large.seconds.toFixed(1), large.peakMb.toFixed(0)],
      ['Ratio', (large.seconds / small.seconds).toFixed(2), (large.peakMb / small.peakMb).toFixed(2)],
    ],
  );
}

export async function millionPages(): Promise<void> {
  const { seconds, peakMb } = await crawlGenerated(1_000_000);
  printTable(['Pages', 'Seconds', 'Peak MB'], [['1,000,000', seconds.toFixed(0), peakMb.toFixed(0)]]);
}

const RENDERED_PAGES = 2000;
const DATA_BYTES = 200_000;

/** Serves the site at `url` with a script on each page, which loads data of its own that may be cached. */
function withPageData<T>(url: string, work: (url: string) => Promise<T>): Promise<T> {
  return withServer(({ url: path = '' }, response) => {
    if (path.startsWith('/data/'))
      return void response.writeHead(200, { 'cache-control': 'max-age=3600' }).end(path.padEnd(DATA_BYTES));
    void fetch(new URL(path, url)).then(async (page) => {
      const script = `<script>fetch('/data${path}').then((data) => data.text())</script>`;
      response.writeHead(page.status, { 'content-type': 'text/html' }).end((await page.text()) + script);
    });
  }, work);
}

async function memoryByQuarter(url: string): Promise<string[]> {
  const { childrenMb, seconds } = await crawlWhole(url, RENDERED_PAGES, ['--render', 'always']);
  const quarters = [0, 1, 2, 3].map((part) =>
    childrenMb.slice((part * childrenMb.length) / 4, ((part + 1) * childrenMb.length) / 4),
  );
  return [...quarters.map(median), Math.max(...childrenMb), seconds].map((figure) => figure.toFixed(0));
}

export async function browserMemory(): Promise<void> {
  const rows = await withGeneratedSite(RENDERED_PAGES, async (url) => [
    ['Without scripts', ...(await memoryByQuarter(url))],
    ['With 200 kB of data each', ...(await withPageData(url, memoryByQuarter))],
  ]);
  printTable(["The browser's MB over 2,000 pages", '1st quarter', '2nd', '3rd', '4th', 'Peak', 'Seconds'], rows);
}

const LARGE_PAGES: Record<string, (scale: number) => string> = {
  'A table of 5,000 and 50,000 rows': (scale) =>
    `<h1>Stock</h1><table><tr><th>No.<th>Item<th>Note${repeated(5000 * scale, (row) => `<tr><td>${row}<td>${prose(row, 2)}<td>${prose(row, 5)}`)}</table>`,
  'A manual of 1 and 10 MB': (scale) =>
    `<h1>Manual</h1>${repeated(1000 * scale, (part) => `<h2>Part ${part}</h2><p>${prose(part, 150)}, <a href="#p${part}">see <code>x</code></a>.</p><pre>run ${part}</pre><ul><li>${prose(part, 8)}</ul>`)}`,
};

async function medianSeconds(args: string[], rounds: number): Promise<number> {
  const runs: number[] = [];
  while (runs.length < rounds) runs.push((await measureSitemill(...args)).seconds);
  return median(runs);
}

function conversionSeconds(html: string, rounds: number): Promise<number> {
  return inScratch((folder) => {
    writeFileSync(join(folder, 'page.html'), html);
    return medianSeconds(['convert', join(folder, 'page.html')], rounds);
  });
}

const SMALL_PAGE = `<h1>Small</h1><p>${prose(1, 200)}</p>`;

export async function largePages(): Promise<void> {
  const startUp = await conversionSeconds(SMALL_PAGE, 3);
  const rows: string[][] = [];
  for (const [name, pageOf] of Object.entries(LARGE_PAGES)) {
    const [usual, tenfold] = [
      (await conversionSeconds(pageOf(1), 3)) - startUp,
      (await conversionSeconds(pageOf(10), 3)) - startUp,
    ];
    rows.push([name, usual.toFixed(2), tenfold.toFixed(2), (tenfold / usual).toFixed(1)]);
  }
  printTable(['Seconds beyond start-up', 'Usual', 'Tenfold', 'Ratio'], rows);
}

export async function startUp(): Promise<void> {
  const milliseconds = (seconds: number): string => (seconds * 1000).toFixed(0);
  printTable(
    ['Command', 'Milliseconds'],
    [
      ['--help', milliseconds(await medianSeconds(['--help'], 11))],
      ['crawl --help', milliseconds(await medianSeconds(['crawl', '--help'], 11))],
      ['convert, one small file', milliseconds(await conversionSeconds(SMALL_PAGE, 11))],
    ],
  );
}
