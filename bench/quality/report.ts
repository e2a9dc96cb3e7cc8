import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { measureRoundTrip } from '../commonmark/round-trip.js';
import { printTemplateReport } from '../sites/template.js';
import { CACHE, labelledPages, sample, sitePages, sites, type Page } from './corpus.js';
import { cellsOf, FIGURES, lackingAtA, type Result } from './figures.js';
import { scorerOf } from './measures.js';
import { measureProduct, type ModelFor } from './product.js';
import { percent, printTable } from './table.js';

export type Part = keyof typeof FIGURES | 'commonmark' | 'template';
type Row = [label: string, results: readonly Result[]];

/** The peers are slow, and get a fixed sample of the larger sets. */
const PEER_PAGES = 300;
const PEER_PAGES_PER_SITE = 10;
const RESULTS = join(CACHE, 'quality');

async function measure(pages: readonly Page[], modelFor: ModelFor): Promise<Result[]> {
  const results = await measureProduct(pages, modelFor);
  const lines = results.map(({ page: { id, url, type }, ...rest }) => JSON.stringify({ id, url, type, ...rest }));
  mkdirSync(RESULTS, { recursive: true });
  writeFileSync(join(RESULTS, `${pages[0]!.set}.jsonl`), `${lines.join('\n')}\n`);
  return results;
}

async function peerRows(results: readonly Result[], count: number): Promise<Row[]> {
  const { PEER_NAMES, readWithPeer } = await import('./peers.js');
  const own = sample(results, count);
  const note = own.length < results.length ? `, ${own.length} pages` : '';
  const rows: Row[] = note ? [[`sitemill${note}`, own]] : [];
  for (const peer of PEER_NAMES) {
    const theirs: Result[] = [];
    for (const { page } of own) theirs.push({ page, score: scorerOf(page)!(await readWithPeer(peer, page)) });
    rows.push([peer + note, theirs]);
  }
  return rows;
}

function groupRows(results: readonly Result[], groupOf: (result: Result) => string): Row[] {
  const groups = [...new Set(results.map(groupOf))].sort();
  return groups.map((group) => [group, results.filter((result) => groupOf(result) === group)]);
}

function printRows(heading: string, set: keyof typeof FIGURES, rows: readonly Row[]): void {
  printTable(
    [heading, 'Pages', ...Object.keys(FIGURES[set])],
    rows.map(([label, results]) => [label, String(results.length), ...cellsOf(set, results)]),
  );
}

export async function printReport(parts: readonly Part[], modelFor: ModelFor, withPeers: boolean): Promise<void> {
  const all: Result[] = [];
  const report = async (heading: string, set: keyof typeof FIGURES, pages: Page[]): Promise<Result[]> => {
    const results = await measure(pages, modelFor);
    const peers = withPeers ? await peerRows(results, set === 'sites' ? PEER_PAGES_PER_SITE : PEER_PAGES) : [];
    printRows(heading, set, [['sitemill', results], ...peers]);
    return results;
  };
  for (const part of parts) {
    if (part === 'commonmark') {
      const { passed, total } = measureRoundTrip();
      console.log(`CommonMark: ${passed} of ${total} examples come back the same (${percent(passed / total)})\n`);
    } else if (part === 'template') await printTemplateReport(modelFor);
    else if (part === 'sites') for (const site of sites()) await report(site.name, part, sitePages(site));
    else {
      const results = await report(part, part, labelledPages(part));
      all.push(...results);
      if (part !== 'wcxb') continue;
      printRows(
        'wcxb by type',
        part,
        groupRows(results, ({ page }) => page.type),
      );
      printRows(
        'wcxb by grade',
        part,
        groupRows(results, ({ quality }) => quality?.grade ?? 'none'),
      );
    }
  }
  if (parts.includes('forums') && parts.includes('products'))
    console.log(`Threads and products graded A that lack a post or their price: ${percent(lackingAtA(all))}`);
}
