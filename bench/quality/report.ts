import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { measureRoundTrip } from '../commonmark/round-trip.js';
import { heldOutModels } from '../train/held-out.js';
import { CACHE, labelledPages, sample, sitePages, sites, type Page } from './corpus.js';
import { isGutted, scorerOf, summarize, type Score, type Summary } from './measures.js';
import { PEER_NAMES, readWithPeer, type Peer } from './peers.js';
import { measureProduct, type Result } from './product.js';
import { percent, printTable } from './table.js';

/** The peers are slow, and get a fixed sample of the larger sets. */
const PEER_WCXB_PAGES = 300;
const PEER_PAGES_PER_SITE = 10;
const RESULTS = join(CACHE, 'quality');

const summaryOf = (results: readonly Result[]): Summary => summarize(results.map(({ score }) => score));

async function measurePeer(peer: Peer, pages: readonly Page[]): Promise<Summary> {
  const scores: Score[] = [];
  for (const page of pages) {
    const score = scorerOf(page)?.(await readWithPeer(peer, page));
    if (score) scores.push(score);
  }
  return summarize(scores);
}

function printGrades(results: readonly Result[]): void {
  const rows = ['A', 'B', 'C'].map((grade) => {
    const graded = results.filter(({ quality }) => quality?.grade === grade);
    const gutted = graded.filter(({ score }) => isGutted(score));
    return [grade, percent(graded.length / results.length), percent(gutted.length / graded.length)];
  });
  printTable(['WCXB grade', 'Pages', 'Gutted'], rows);
}

/** Prints every figure. Each page is converted by a model that saw nothing of its host or generator. */
export async function printReport(peers: readonly Peer[] = PEER_NAMES): Promise<void> {
  const modelFor = heldOutModels();
  mkdirSync(RESULTS, { recursive: true });
  const measure = async (pages: Page[], peerPages = pages): Promise<[Result[], [string, Summary][]]> => {
    const results = measureProduct(pages, modelFor);
    const lines = results.map(({ page: { id, url, type }, ...rest }) => JSON.stringify({ id, url, type, ...rest }));
    writeFileSync(join(RESULTS, `${pages[0]!.set}.jsonl`), `${lines.join('\n')}\n`);
    const summaries: [string, Summary][] = [['sitemill', summaryOf(results)]];
    const note = peerPages.length < pages.length ? `, ${peerPages.length} pages` : '';
    if (note && peers.length > 0)
      summaries.push([`sitemill${note}`, summaryOf(results.filter(({ page }) => peerPages.includes(page)))]);
    for (const peer of peers) summaries.push([peer + note, await measurePeer(peer, peerPages)]);
    return [results, summaries];
  };

  const wcxbPages = labelledPages('wcxb');
  const [wcxb, wcxbSummaries] = await measure(wcxbPages, sample(wcxbPages, PEER_WCXB_PAGES));
  const wcxbRow = ([name, { meanF1, precision, recall, gutted }]: [string, Summary]): (string | number)[] => [
    name,
    meanF1,
    precision,
    recall,
    percent(gutted),
  ];
  printTable(['WCXB', 'F1', 'Precision', 'Recall', 'Gutted'], wcxbSummaries.map(wcxbRow));
  const types = [...new Set(wcxb.map(({ page }) => page.type))].sort();
  printTable(
    ['sitemill by type', 'F1', 'Precision', 'Recall', 'Gutted'],
    types.map((type) => wcxbRow([type, summaryOf(wcxb.filter(({ page }) => page.type === type))])),
  );
  printGrades(wcxb);

  const [, articleSummaries] = await measure(labelledPages('articles'));
  printTable(
    ['Articles', 'F1', 'Precision', 'Recall'],
    articleSummaries.map(([name, { f1OfMeans, precision, recall }]) => [name, f1OfMeans, precision, recall]),
  );

  const siteRows = [];
  for (const site of sites()) {
    const pages = sitePages(site);
    const [, summaries] = await measure(pages, sample(pages, PEER_PAGES_PER_SITE));
    for (const [name, { recall, precision, exactCode }] of summaries)
      siteRows.push([site.name, name, recall, precision, percent(exactCode)]);
  }
  printTable(['Site', 'Extractor', 'Recall', 'Precision', 'Exact code blocks'], siteRows);

  const { passed, total } = measureRoundTrip();
  console.log(`CommonMark: ${passed} of ${total} examples come back the same (${percent(passed / total)})`);
}
