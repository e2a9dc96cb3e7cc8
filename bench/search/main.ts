// Crawls three manuals, and fails unless search finds their API names and the answers to the questions.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { inflateSync } from 'node:zlib';
import { search } from '../../src/outputs/search/api.js';
import { percent, printTable } from '../quality/table.js';
import { siteUrl } from '../sites/catalogue.js';
import { crawlArguments, inScratch, measure } from '../speed/measure.js';

const FLOORS = { names: 0.9, questions: 0.85 };
const SITES = ['python', 'postgres', 'sqlite'];

interface Question {
  readonly site: string;
  readonly question: string;
  /** Any of them is right. */
  readonly pages: readonly string[];
}

const { values } = parseArgs({
  options: {
    exports: { type: 'string' },
    questions: { type: 'string', default: join(import.meta.dirname, 'questions.jsonl') },
    every: { type: 'string', default: '1' },
    misses: { type: 'boolean' },
  },
});

/** What the site says that it defines, from Sphinx's inventory: each Python and C name, with its URLs. */
async function definedNames(): Promise<Map<string, string[]>> {
  const inventory = Buffer.from(await (await fetch(new URL('objects.inv', siteUrl('python')))).arrayBuffer());
  const lines = inflateSync(inventory.subarray(inventory.indexOf('zlib.\n') + 'zlib.\n'.length)).toString();
  const names = new Map<string, string[]>();
  for (const [, name = '', role, place = ''] of lines.matchAll(/^(\S+) (?:py|c):(\w+) \S+ (\S+) /gm)) {
    // A parameter has no anchor of its own.
    if (role === 'functionParam') continue;
    names.set(name, [...(names.get(name) ?? []), siteUrl('python') + place.replace('$', name)]);
  }
  return names;
}

/** The share of the trials that have a right URL among their first results. */
async function shareFound(
  trials: readonly { folder: string; query: string; isRight: (url: string) => boolean }[],
  limit: number,
): Promise<number> {
  let found = 0;
  for (const { folder, query, isRight } of trials) {
    const urls = (await search(folder, query, { limit })).map(({ url }) => url);
    if (urls.some(isRight)) found++;
    else if (values.misses) console.log(`${query}\n  ${urls.join('\n  ')}`);
  }
  return found / trials.length;
}

async function run(folder: string): Promise<void> {
  for (const site of SITES)
    if (!existsSync(join(folder, site)))
      await measure([...crawlArguments(siteUrl(site), join(folder, site)), '--render', 'never']);
  const names = [...(await definedNames())]
    .filter((_, index) => index % Number(values.every) === 0)
    .map(([query, urls]) => ({ folder: join(folder, 'python'), query, isRight: (url: string) => urls.includes(url) }));
  const lines = readFileSync(values.questions, 'utf8').trimEnd().split('\n');
  const questions = lines.map((line) => {
    const { site, question, pages } = JSON.parse(line) as Question;
    const isRight = (url: string): boolean => pages.some((page) => siteUrl(site) + page === url.split('#')[0]);
    return { folder: join(folder, site), query: question, isRight };
  });
  const shares = { names: await shareFound(names, 1), questions: await shareFound(questions, 3) };
  if (shares.names < FLOORS.names || shares.questions < FLOORS.questions) process.exitCode = 1;
  printTable(
    ['Queries', 'Count', 'Right when', 'Right'],
    [
      ['API names', String(names.length), 'its own anchor is first', percent(shares.names)],
      ['Questions', String(questions.length), 'a right page is in the first three', percent(shares.questions)],
    ],
  );
}

await (values.exports ? run(values.exports) : inScratch(run));
