// Crawls one site that with-cms is serving, and writes what came of it to FOLDER/trial.json.
// usage: trial.ts NAME FOLDER, with the server's access log in CMS_LOG
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { manifestRowsIn } from '../../src/store/manifest.js';
import { crawlArguments, measure, pagesIn } from '../speed/measure.js';
import { CMS_DIR, siteNamed, TOOLS } from './catalogue.js';

/** What check-cms prints. */
interface Check {
  readonly missing: readonly string[];
  readonly pages: number;
  readonly requests: number;
  readonly withWithdrawnText: number;
}

export interface Trial extends Check {
  /** Of the first crawl and the second. */
  readonly codes: readonly (number | null)[];
  /** The URLs that gained or lost a file in the second crawl. */
  readonly added: readonly string[];
  readonly removed: readonly string[];
  readonly peer: { readonly pages: number; readonly requests: number };
}

const PEER = join(import.meta.dirname, '../speed/peer.js');
const PEER_MAX_REQUESTS = '1500';

const [name = '', folder = ''] = process.argv.slice(2);
const { port, start } = siteNamed(name);
const url = `http://127.0.0.1:${port}${start}`;
const [out, peerOut] = [join(folder, 'sitemill'), join(folder, 'peer')];
const requestsSoFar = (): number => readFileSync(process.env.CMS_LOG!, 'utf8').split('\n').length - 1;

async function crawl(): Promise<{ code: number | null; urls: Set<string> }> {
  const { code } = await measure(crawlArguments(url, out));
  return { code, urls: new Set([...manifestRowsIn(out)].flatMap((row) => (row.file ? row.url! : []))) };
}

const first = await crawl();
const check = JSON.parse(execFileSync(join(TOOLS, 'check-cms'), [CMS_DIR, name, out], { encoding: 'utf8' })) as Check;
const second = await crawl();
const ownRequests = requestsSoFar();
if ((await measure([PEER, 'cheerio', url, peerOut, PEER_MAX_REQUESTS])).code !== 0)
  throw new Error('CheerioCrawler failed, so there is nothing to compare');

const trial: Trial = {
  ...check,
  codes: [first.code, second.code],
  added: [...second.urls].filter((page) => !first.urls.has(page)),
  removed: [...first.urls].filter((page) => !second.urls.has(page)),
  peer: { pages: pagesIn(peerOut), requests: requestsSoFar() - ownRequests },
};
writeFileSync(join(folder, 'trial.json'), JSON.stringify(trial));
