// Crawls real sites with default options, and fails unless each comes out whole.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Sql } from '../../src/store/sql.js';
import { readManifest } from '../../src/store/manifest.js';
import { printTable } from '../quality/table.js';
import { crawlArguments, inScratch, measure } from '../speed/measure.js';
import { siteNamed, SITES, siteUrl, type RealSite } from './catalogue.js';

const BROWSER_SHARE = 0.05;
const SMALL_SITE_BROWSER_PAGES = 5;
/** UTF-8 that was read as Latin-1. Bytes that do not decode make a page partial. */
const GARBLED = /â€[\u2122\u0153\u009d]|ä¸|çš„/;

async function check(site: RealSite, out: string): Promise<string[]> {
  const { seconds } = await measure(crawlArguments(siteUrl(site.name), out));
  const pages = new Set<string>();
  const grades = { A: 0, B: 0, C: 0 };
  let garbled = 0;
  let failed = 0;
  for await (const { url, file, source, quality, status, http_status } of readManifest(out)) {
    // nginx answers 403 for a link to a folder without an index, which is the site's fault.
    if ((status === 'failed' && http_status !== 403) || quality?.partial) failed++;
    if (!file || source?.type !== 'text/html') continue;
    pages.add(url!.replace(/index\.html$/, ''));
    grades[quality!.grade]++;
    if (GARBLED.test(readFileSync(join(out, file), 'utf8'))) garbled++;
  }
  const browsed = browsedPages(out);
  const allowed =
    site.rendering === 'client' ? Infinity : Math.max(SMALL_SITE_BROWSER_PAGES, site.pages * BROWSER_SHARE);
  const isWhole = failed === 0 && pages.size >= site.pages && garbled === 0 && browsed <= allowed;
  if (!isWhole) process.exitCode = 1;
  const figures = [
    `${pages.size} of ${site.pages}`,
    browsed,
    garbled,
    Object.values(grades).join(' / '),
    failed,
    seconds.toFixed(1),
  ];
  return [site.name, ...figures.map(String), isWhole ? 'ok' : 'FAILED'];
}

// The manifest shows only the rendered copies that were kept, not the samples.
function browsedPages(out: string): number {
  const state = new Sql(join(out, '.state/state.db'));
  const source = `SELECT count(*) FROM records LEFT JOIN scripted ON url = key WHERE lookedInRun OR record ->> '$.page.rendered'`;
  const count = state.value<number>(source)!;
  state.close();
  return count;
}

const names = process.argv.slice(2);
const rows: string[][] = [];
for (const site of names.length > 0 ? names.map(siteNamed) : SITES)
  rows.push(await inScratch((out) => check(site, out)));
printTable(['Site', 'Pages', 'In the browser', 'Garbled', 'A / B / C', 'Failed or partial', 'Seconds', ''], rows);
