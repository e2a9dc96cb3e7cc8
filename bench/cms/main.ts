// Crawls real blogs, wikis, forums and shops with default options, and fails unless each gives its pages and little else.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { printTable } from '../quality/table.js';
import { inScratch } from '../speed/measure.js';
import { CMS_DIR, siteNamed, SITES, TOOLS, type CmsSite } from './catalogue.js';
import type { Trial } from './trial.js';

const EXAMPLES = 5;

/** Each site is served alone, in a network of its own and with a new access log. */
function runTrial({ name }: CmsSite, folder: string): Trial {
  const command = [process.execPath, ...process.execArgv, join(import.meta.dirname, 'trial.ts'), name, folder];
  const env = { ...process.env, CMS_ONLY: name, CMS_LOG: join(folder, 'access.log') };
  execFileSync(join(TOOLS, 'with-cms'), [CMS_DIR, ...command], { env, stdio: 'inherit' });
  return JSON.parse(readFileSync(join(folder, 'trial.json'), 'utf8')) as Trial;
}

function rowOf({ name, maxPages, maxRequests }: CmsSite, trial: Trial): string[] {
  const { pages, requests, missing, withWithdrawnText, codes, added, removed, peer } = trial;
  for (const [what, urls] of Object.entries({ missing, added, removed }))
    for (const url of urls.slice(0, EXAMPLES)) console.error(`${name}: ${what} ${url}`);
  const isWithinLimits = pages <= maxPages && requests <= (maxRequests ?? Infinity);
  const faults = [missing.length, withWithdrawnText, added.length, removed.length, ...codes];
  const passes = isWithinLimits && faults.every((count) => count === 0);
  if (!passes) process.exitCode = 1;
  const figures = [
    `${pages} / ${maxPages}`,
    `${requests} / ${maxRequests ?? '-'}`,
    missing.length,
    withWithdrawnText,
    codes.map(String).join(', '),
    `+${added.length} -${removed.length}`,
    peer.pages,
    peer.requests,
  ];
  return [name, ...figures.map(String), passes ? 'ok' : 'FAILED'];
}

const names = process.argv.slice(2);
const sites = names.length > 0 ? names.map(siteNamed) : SITES;
const unbuilt = sites
  .map(({ name, folder }) => folder ?? name)
  .filter((at) => !existsSync(join(CMS_DIR, at, '.built')));
if (unbuilt.length > 0) execFileSync(join(TOOLS, 'build-cms'), [CMS_DIR, ...unbuilt], { stdio: 'inherit' });

const rows: string[][] = [];
for (const site of sites) rows.push(await inScratch((folder) => Promise.resolve(rowOf(site, runTrial(site, folder)))));
const own = ['Pages / limit', 'Requests / limit', 'Missing', 'Withdrawn text', 'Exit codes', 'Second crawl'];
printTable(['Site', ...own, 'CheerioCrawler pages', 'Its requests', ''], rows);
