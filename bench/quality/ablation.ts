import { scorePage, selectScored } from '../../src/convert/extract/index.js';
import { RULES, type Rule } from '../../src/convert/extract/rules/index.js';
import { parsePage } from '../../src/convert/parse-page.js';
import { htmlOf, labelledPages, sample, sitePages, sites, type Page } from './corpus.js';
import { FIGURES, type Result } from './figures.js';
import { measurePage, type ModelFor } from './product.js';
import { printTable } from './table.js';

const PAGES_PER_SITE = 40;
const ALL_RULES = [...RULES];
export const RULE_NAMES = RULES.map(({ name }) => name);

const COLUMNS = [
  ['wcxb', 'F1'],
  ['wcxb', 'Gutted'],
  ['articles', 'F1'],
  ['news', 'F1'],
  ['segments', 'F1'],
  ['sites', 'Recall'],
  ['sites', 'Precision'],
] as const;

const signed = (change: number): string =>
  Number(change.toFixed(2)) === 0 ? '' : `${change > 0 ? '+' : ''}${change.toFixed(2)}`;
const setOf = ({ set, truth }: Page): string => (truth.container ? 'sites' : set);

/** In points, of a hundred. */
const figuresOf = (results: readonly Result[]): number[] =>
  COLUMNS.map(([set, name]) => 100 * FIGURES[set][name]!(results.filter(({ page }) => setOf(page) === set)));

/** A page's result under each table of rules. Tables that come to the same verdicts share one. */
async function measureUnder(tables: readonly Rule[][], page: Page, modelFor: ModelFor): Promise<Result[]> {
  const model = modelFor(page.group);
  const scored = scorePage(parsePage({ html: htmlOf(page), url: page.resource().url }), {}, model);
  const known = new Map<string, Result | undefined>();
  const results: (Result | undefined)[] = [];
  for (const rules of tables) {
    const key = selectScored(scored, rules).verdicts.keep.join('');
    (RULES as Rule[]).splice(0, Infinity, ...rules);
    if (!known.has(key)) known.set(key, await measurePage(page, model));
    results.push(known.get(key));
  }
  return results.filter((result) => result !== undefined);
}

/** Prints how the figures move without each of the rules, one at a time. */
export async function printAblations(names: readonly string[], modelFor: ModelFor): Promise<void> {
  const labelled = (['wcxb', 'articles', 'news', 'segments'] as const).flatMap(labelledPages);
  const manuals = sites().flatMap((site) => sample(sitePages(site), PAGES_PER_SITE));
  const tables = [ALL_RULES, ...names.map((name) => ALL_RULES.filter((rule) => rule.name !== name))];
  const byPage: Result[][] = [];
  for (const page of [...labelled, ...manuals]) byPage.push(await measureUnder(tables, page, modelFor));
  const [whole, ...ablated] = tables.map((_, at) => figuresOf(byPage.flatMap((results) => results[at] ?? [])));
  printTable(
    ['Without', 'Pages', ...COLUMNS.map((column) => column.join(' '))],
    [
      ['(all rules)', String(byPage.length), ...whole!.map((figure) => figure.toFixed(2))],
      ...ablated.map((figures, at) => [
        `\`${names[at]}\``,
        String(byPage.filter((results) => results[at + 1] !== results[0]).length),
        ...figures.map((figure, column) => signed(figure - whole![column]!)),
      ]),
    ],
  );
}
