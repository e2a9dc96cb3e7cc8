import { createHash } from 'node:crypto';
import { FeatureReader, FEATURES } from '../../src/convert/extract/features.js';
import type { Lexicon } from '../../src/convert/extract/lexicon.js';
import { chancesOf, firstOpinions, isOpen, type Model, type Trees } from '../../src/convert/extract/model.js';
import { PageStatistics } from '../../src/convert/extract/page-statistics.js';
import { ALL_FEATURES, ReviewReader } from '../../src/convert/extract/review.js';
import { TOKEN_SLOTS } from '../../src/convert/extract/tokens.js';
import type { Example } from './examples.js';
import { fitLexicon } from './fit-lexicon.js';
import { fitTrees, tableOf, type Growth, type Sample } from './fit-trees.js';
import { seededRandom } from './random.js';

export const FOLDS = 5;
export const foldOf = (group: string): number => createHash('sha256').update(group).digest().readUInt32BE() % FOLDS;

const LEAVES = { minLeafWeight: 0.3, shrinkage: 2 };
const FIRST: Growth = { ...LEAVES, trees: 48, depth: 6, rate: 0.17, featureShare: 0.25, samples: 15_000 };
const REVIEW: Growth = { ...LEAVES, trees: 160, depth: 6, rate: 0.055, featureShare: 0.15, samples: 20_000 };

/** Lighter blocks are sampled, and stand for those left out. */
const MIN_SAMPLE_WEIGHT = 0.025;
/** This share of pages is shown with its words unknown, as a page in another language would be. */
const FOREIGN_SHARE = 0.15;
const NO_WORDS = new Int8Array(TOKEN_SLOTS);

/** An example, with the statistics that a lexicon gives it. */
interface Lesson extends Example {
  readonly fold: number;
  readonly page: PageStatistics;
}

function lessonOf(example: Example, lexicon: Lexicon, random: () => number): Lesson {
  const known = random() < FOREIGN_SHARE ? { ...lexicon, words: NO_WORDS } : lexicon;
  return { ...example, fold: foldOf(example.group), page: new PageStatistics(example.layout, example.head, known) };
}

/** Samples for the first trees or, given those, for the trees that review them. */
function samplesOf({ page, labels, weights }: Lesson, random: () => number, first?: Trees): Sample[] {
  const row = new Float32Array((first ? ALL_FEATURES : FEATURES).names.length);
  const features = new FeatureReader(page, row);
  const logOdds = first && firstOpinions(page, first, features);
  const opinions = logOdds && new ReviewReader(page, chancesOf(logOdds), row);
  const samples: Sample[] = [];
  page.textBlocks.forEach((at, rank) => {
    if (!isOpen(logOdds?.[at] ?? 0) || random() * MIN_SAMPLE_WEIGHT >= weights[at]!) return;
    features.read(rank);
    opinions?.read(rank);
    const weight = Math.max(weights[at]!, MIN_SAMPLE_WEIGHT);
    samples.push({ values: row.slice(), label: labels[at]!, weight });
  });
  return samples;
}

/**
 * Each part must learn how far to trust the one before it on a new site, so no page is described by a lexicon or by
 * first trees that saw its fold.
 * @param lexiconWithout Fits a lexicon to the examples, less one fold or none.
 */
export function fitModel(
  examples: readonly Example[],
  lexiconWithout = (fold?: number): Lexicon => fitLexicon(examples.filter(({ group }) => foldOf(group) !== fold)),
): Model {
  const random = seededRandom();
  const folds = [...new Set(examples.map(({ group }) => foldOf(group)))];
  const lexicons = new Map(folds.map((fold) => [fold, lexiconWithout(fold)]));
  const lessons = examples.map((example) => lessonOf(example, lexicons.get(foldOf(example.group))!, random));
  const samples = lessons.map((lesson) => samplesOf(lesson, random));
  const table = tableOf(samples.flat());
  const sampleFolds = samples.flatMap((some, at) => some.map(() => lessons[at]!.fold));
  const firsts = new Map(folds.map((fold) => [fold, fitTrees(table, FIRST, (at) => sampleFolds[at] !== fold)]));
  const reviews = tableOf(lessons.flatMap((lesson) => samplesOf(lesson, random, firsts.get(lesson.fold))));
  return { lexicon: lexiconWithout(), forest: { first: fitTrees(table, FIRST), review: fitTrees(reviews, REVIEW) } };
}
