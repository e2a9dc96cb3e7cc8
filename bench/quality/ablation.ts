import { RULES } from '../../src/convert/extract/rules/index.js';
import { heldOutModels } from '../train/held-out.js';
import { labelledPages, sample, sitePages, sites, type Page } from './corpus.js';
import { isGutted, summarize } from './measures.js';
import { measurerOf, type Result } from './product.js';
import { printTable } from './table.js';

const PAGES_PER_SITE = 40;
export const RULE_NAMES = RULES.map(({ name }) => name);

const signed = (change: number, places = 0): string =>
  Number(change.toFixed(places)) === 0 ? '' : `${change > 0 ? '+' : ''}${change.toFixed(places)}`;

/** The figures of one table of rules. Scores are in points, of a hundred. */
function figuresOf(results: readonly Result[]): number[] {
  const inSet = (...sets: string[]): Result[] => results.filter(({ page }) => sets.includes(page.set));
  const [wcxb, articles, manuals] = [['wcxb'], ['articles'], sites().map(({ name }) => name)].map((sets) =>
    summarize(inSet(...sets).map(({ score }) => score)),
  );
  return [
    ...[wcxb!.meanF1, wcxb!.recall, articles!.f1OfMeans, manuals!.recall, manuals!.precision].map((one) => one * 100),
    results.filter(({ score }) => isGutted(score)).length,
    results.filter(({ quality }) => quality?.grade === 'A').length,
  ];
}

/** Prints how the figures move without each of the rules, one at a time. Each page is parsed and scored once. */
export function printAblations(names: readonly string[]): void {
  const modelFor = heldOutModels();
  const manuals = sites().flatMap((site) => sample(sitePages(site), PAGES_PER_SITE));
  const pages: Page[] = [...labelledPages('wcxb'), ...labelledPages('articles'), ...manuals];
  const tables = [RULES, ...names.map((name) => RULES.filter((rule) => rule.name !== name))];
  const byPage = pages.flatMap((page) => {
    const measure = measurerOf(page, modelFor(page.group));
    return measure ? [tables.map((rules) => measure(rules))] : [];
  });
  const [whole, ...ablated] = tables.map((_, at) => figuresOf(byPage.map((results) => results[at]!)));
  const placesOf = (column: number): number => (column < whole!.length - 2 ? 2 : 0);
  printTable(
    [
      'Without',
      'Pages',
      'WCXB F1',
      'WCXB recall',
      'Articles F1',
      'Sites recall',
      'Sites precision',
      'Gutted',
      'Grade A',
    ],
    [
      ['(all rules)', String(byPage.length), ...whole!.map((figure, column) => figure.toFixed(placesOf(column)))],
      ...ablated.map((figures, at) => [
        `\`${names[at]}\``,
        String(byPage.filter((results) => results[at + 1] !== results[0]).length),
        ...figures.map((figure, column) => signed(figure - whole![column]!, placesOf(column))),
      ]),
    ],
  );
}
