import { labelledPages, sample, SETS, sitePages, sites, type Page, type SetName } from './corpus.js';
import { FIGURES } from './figures.js';
import { measureProduct, shippedModel } from './product.js';
import { printTable } from './table.js';

const PAGES_PER_SET = 100;
const FLOOR_SITES = ['mkdocs', 'mpmath'];

/** The least that each figure may be. */
const FLOORS: Readonly<Record<SetName | 'sites', Readonly<Record<string, number>>>> = {
  wcxb: { F1: 0.91, Recall: 0.955 },
  articles: { F1: 0.96 },
  news: { F1: 0.95, Recall: 0.98 },
  segments: { F1: 0.93 },
  forums: { 'Posts kept': 0.945, F1: 0.91 },
  products: { 'Price shown': 0.95, 'Price F1': 0.88 },
  sites: { Recall: 0.99, Precision: 0.99, 'Exact code blocks': 0.99 },
};

/**
 * Scores a fixed sample with the shipped model, and returns whether every figure holds. The model was trained on these
 * pages, so the floors guard against slips and say nothing of other sites.
 */
export async function checkFloor(): Promise<boolean> {
  const checks: [name: string, figure: number, floor: number][] = [];
  const check = async (label: string, set: keyof typeof FLOORS, pages: Page[]): Promise<void> => {
    const results = await measureProduct(sample(pages, PAGES_PER_SET), shippedModel);
    for (const [name, floor] of Object.entries(FLOORS[set]))
      checks.push([`${label}: ${name}`, FIGURES[set][name]!(results), floor]);
  };
  for (const set of SETS) await check(set, set, labelledPages(set));
  for (const site of sites()) if (FLOOR_SITES.includes(site.name)) await check(site.name, 'sites', sitePages(site));
  printTable(
    ['Measure', 'Figure', 'Floor', ''],
    checks.map(([name, figure, floor]) => [name, figure, floor, figure >= floor ? 'ok' : 'BELOW THE FLOOR']),
  );
  return checks.every(([, figure, floor]) => figure >= floor);
}
