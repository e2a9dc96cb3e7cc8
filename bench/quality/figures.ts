import type { Quality } from '../../src/model.js';
import type { Page, SetName } from './corpus.js';
import { f1Of, type Score } from './measures.js';
import { percent } from './table.js';

export interface Result {
  readonly page: Page;
  readonly score: Score;
  /** Absent for a peer, and where nothing was converted. */
  readonly quality?: Quality;
}

/** Sums up the pages of a set. It is NaN where there is nothing to measure. */
type Figure = (results: readonly Result[]) => number;

const valuesOf = (results: readonly Result[], name: keyof Score): number[] =>
  results.flatMap(({ score }) => score[name] ?? []);
const sum = (results: readonly Result[], name: keyof Score): number =>
  valuesOf(results, name).reduce((all, one) => all + one, 0);
const mean =
  (name: keyof Score): Figure =>
  (results) =>
    sum(results, name) / valuesOf(results, name).length;
const shareOf =
  (part: keyof Score, rest: keyof Score): Figure =>
  (results) =>
    sum(results, part) / (sum(results, part) + sum(results, rest));
const f1 =
  (precision: Figure, recall: Figure): Figure =>
  (results) =>
    f1Of(precision(results), recall(results));

const gradedA = (results: readonly Result[]): Result[] => results.filter(({ quality }) => quality?.grade === 'A');
const shareGradedA: Figure = (results) =>
  results.some(({ quality }) => quality) ? gradedA(results).length / results.length : NaN;

/** Of the threads and products graded A, the share that lack a post or their price. */
export const lackingAtA: Figure = (results) => {
  const shares = gradedA(results).flatMap(({ score }) => score.postsKept ?? score.priceShown ?? []);
  return shares.filter((share) => share < 1).length / shares.length;
};

const WORDS = { F1: mean('f1'), Precision: mean('precision'), Recall: mean('recall') };
const PASSAGES = {
  Precision: shareOf('rightPassages', 'wrongPassages'),
  Recall: shareOf('rightPassages', 'missedPassages'),
};
const pricePrecision: Figure = (results) => sum(results, 'priceRight') / sum(results, 'priceStated');

/** The figures of each set, by their headings. */
export const FIGURES: Readonly<Record<SetName | 'sites', Readonly<Record<string, Figure>>>> = {
  wcxb: { ...WORDS, Gutted: mean('gutted'), 'Graded A': shareGradedA },
  articles: { ...WORDS, F1: f1(WORDS.Precision, WORDS.Recall) },
  news: { ...WORDS, 'Titles right': mean('titleRight'), 'Authors right': mean('authorsRight') },
  segments: { F1: f1(PASSAGES.Precision, PASSAGES.Recall), ...PASSAGES },
  forums: { 'Posts kept': mean('postsKept'), ...WORDS, 'Graded A': shareGradedA, 'A, lacking a post': lackingAtA },
  products: {
    'Price shown': mean('priceShown'),
    'Price F1': (results) => (sum(results, 'priceStated') > 0 ? f1(pricePrecision, mean('priceRight'))(results) : NaN),
    'Graded A': shareGradedA,
    'A, lacking the price': lackingAtA,
  },
  sites: {
    Recall: WORDS.Recall,
    Precision: WORDS.Precision,
    'Exact code blocks': (results) => sum(results, 'exactCodeBlocks') / sum(results, 'codeBlocks'),
  },
};

/** Scores are written to three places, and shares in per cent. */
export const cellsOf = (set: keyof typeof FIGURES, results: readonly Result[]): string[] =>
  Object.entries(FIGURES[set]).map(([name, figure]) => {
    const value = figure(results);
    return /F1|Precision|Recall/.test(name) && !Number.isNaN(value) ? value.toFixed(3) : percent(value);
  });
