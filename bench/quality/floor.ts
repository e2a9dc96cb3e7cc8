import { labelledPages, sample, sitePages, sites } from './corpus.js';
import { summarize, type Summary } from './measures.js';
import { measureProduct } from './product.js';
import { printTable } from './table.js';

const WCXB_SAMPLE = 250;
const FLOOR_SITES = ['mkdocs', 'mpmath'];

/**
 * Scores a fixed sample with the shipped model, and returns whether every figure holds. The model was trained on these
 * pages, so the floors guard against slips and say nothing of other sites.
 */
export function checkFloor(): boolean {
  const summaryOf = (...input: Parameters<typeof measureProduct>): Summary =>
    summarize(measureProduct(...input).map(({ score }) => score));
  const wcxb = summaryOf(sample(labelledPages('wcxb'), WCXB_SAMPLE));
  const checks: [name: string, figure: number, floor: number][] = [
    ['WCXB F1', wcxb.meanF1, 0.895],
    ['WCXB pages not gutted', 1 - wcxb.gutted, 0.97],
    ['Articles F1', summaryOf(labelledPages('articles')).f1OfMeans, 0.95],
  ];
  for (const site of sites().filter(({ name }) => FLOOR_SITES.includes(name))) {
    const { recall, precision, exactCode } = summaryOf(sitePages(site));
    checks.push(
      [`${site.name} recall`, recall, 0.98],
      [`${site.name} precision`, precision, 0.97],
      [`${site.name} exact code blocks`, exactCode, 0.99],
    );
  }
  printTable(
    ['Measure', 'Figure', 'Floor', ''],
    checks.map(([name, figure, floor]) => [name, figure, floor, figure >= floor ? 'ok' : 'BELOW THE FLOOR']),
  );
  return checks.every(([, figure, floor]) => figure >= floor);
}
