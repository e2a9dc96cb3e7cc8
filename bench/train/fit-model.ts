import { createHash } from 'node:crypto';
import { FeatureReader } from '../../src/convert/extract/features.js';
import type { Lexicon } from '../../src/convert/extract/lexicon.js';
import type { Model } from '../../src/convert/extract/model.js';
import { PageStatistics } from '../../src/convert/extract/page-statistics.js';
import type { Example } from './examples.js';
import { fitForest, type Row } from './fit-forest.js';
import { fitLexicon } from './fit-lexicon.js';
import { seededRandom } from './random.js';

export const FOLDS = 5;
export const foldOf = (group: string): number => createHash('sha256').update(group).digest().readUInt32BE() % FOLDS;

/** Lighter blocks are sampled, and stand for those left out. */
const MIN_ROW_WEIGHT = 0.02;
/** This share of pages is shown with its words unknown, as a page in another language would be. */
const FOREIGN_SHARE = 0.15;

function rowsOf(example: Example, lexicon: Lexicon, random: () => number): Row[] {
  const known = random() < FOREIGN_SHARE ? { ...lexicon, words: new Int8Array(lexicon.words.length) } : lexicon;
  const rows: Row[] = [];
  new FeatureReader(new PageStatistics(example.layout, example.head, known)).forEach((block, row, length) => {
    const weight = example.weights[block]!;
    if (random() * MIN_ROW_WEIGHT > weight) return;
    rows.push({
      values: row.slice(0, length),
      label: example.labels[block]!,
      weight: Math.max(weight, MIN_ROW_WEIGHT),
    });
  });
  return rows;
}

/** The trees must learn how far to trust the lexicon on a new site, so no page is described by one that saw it. */
export function fitModel(examples: readonly Example[]): Model {
  const random = seededRandom();
  const folds = examples.map(({ group }) => foldOf(group));
  const rows = [...new Set(folds)].flatMap((fold) => {
    const lexicon = fitLexicon(examples.filter((_, at) => folds[at] !== fold));
    return examples.filter((_, at) => folds[at] === fold).flatMap((example) => rowsOf(example, lexicon, random));
  });
  return { lexicon: fitLexicon(examples), forest: fitForest(rows) };
}
