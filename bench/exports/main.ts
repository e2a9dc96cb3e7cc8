// Crawls real sites, repackages them, and fails unless the chunks and the tree hold all that they should.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import type { Chunk } from '../../src/outputs/export/chunks.js';
import { originalPages, readPageFile } from '../../src/outputs/export/pages.js';
import { DEFAULT_MAX_TOKENS } from '../../src/options/export.js';
import { pageUrl } from '../../src/url.js';
import { bodyOfPageFile } from '../../src/store/page-file.js';
import { loadTokenCounter } from '../../src/convert/text/tokens.js';
import { wordsOf } from '../../src/convert/text/words.js';
import { printTable } from '../quality/table.js';
import { siteUrl } from '../sites/catalogue.js';
import { crawlArguments, inScratch, measure, SITEMILL } from '../speed/measure.js';

const count = await loadTokenCounter();

async function check(name: string, folder: string): Promise<string[]> {
  const [out, chunkFile, tree] = ['site', 'chunks.jsonl', 'tree'].map((part) => join(folder, part)) as [
    string,
    string,
    string,
  ];
  await measure([...crawlArguments(siteUrl(name), out), '--assets']);
  await measure([SITEMILL, 'export', out, '--format', 'chunks', '--with-compilations', '--out', chunkFile]);
  await measure([SITEMILL, 'export', out, '--format', 'tree', '--out', tree]);
  const bodies = new Map<string, string>();
  for await (const page of originalPages(out)) bodies.set(page.url!, bodyOfPageFile(readPageFile(out, page)));
  const lines = readFileSync(chunkFile, 'utf8').trimEnd().split('\n');
  const chunks = lines.map((line) => JSON.parse(line) as Chunk);
  const oversize = chunks.filter(({ text }) => count(text) > DEFAULT_MAX_TOKENS).length;
  const lost = lostWords(bodies, chunks);
  const { links, dead } = treeLinks(tree, bodies);
  if (oversize + lost + dead > 0) process.exitCode = 1;
  return [
    name,
    ...[bodies.size, chunks.length, oversize, lost, links, dead].map((figure) => figure.toLocaleString('en')),
  ];
}

function lostWords(bodies: ReadonlyMap<string, string>, chunks: readonly Chunk[]): number {
  const owed = new Map<string, number>();
  const add = (url: string | undefined, text: string, step: number): void => {
    for (const word of wordsOf(text)) owed.set(`${url} ${word}`, (owed.get(`${url} ${word}`) ?? 0) + step);
  };
  for (const [url, body] of bodies) add(url, body, 1);
  for (const { url, text } of chunks) add(pageUrl(url!), text, -1);
  return [...owed.values()].reduce((sum, left) => sum + Math.max(0, left), 0);
}

/** A link to an exported page is dead when its file is missing, or when it still leads to the site. */
function treeLinks(tree: string, pages: ReadonlyMap<string, string>): { links: number; dead: number } {
  const parser = new MarkdownIt({ html: true });
  const counts = { links: 0, dead: 0 };
  for (const file of readdirSync(tree, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.md'))) {
    const html = parser.render(bodyOfPageFile(readFileSync(join(tree, file), 'utf8')));
    for (const [target] of html.matchAll(/(?<=<(?:a href|img src)=")[^"#][^"]*/g)) {
      const isAbsolute = URL.canParse(target);
      if (isAbsolute && !pages.has(pageUrl(target) ?? '')) continue;
      counts.links++;
      if (isAbsolute || !existsSync(join(tree, dirname(file), decodeURIComponent(target.split('#')[0]!))))
        counts.dead++;
    }
  }
  return counts;
}

const names = process.argv.slice(2);
const rows: string[][] = [];
for (const name of names.length > 0 ? names : ['python', 'postgres', 'debian-zh'])
  rows.push(await inScratch((folder) => check(name, folder)));
printTable(['Site', 'Pages', 'Chunks', 'Over the limit', 'Words lost', 'Links in the tree', 'Dead'], rows);
