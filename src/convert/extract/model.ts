import { FeatureReader } from './features.js';
import type { Lexicon } from './lexicon.js';
import type { PageStatistics } from './page-statistics.js';
import { ALL_FEATURES, ReviewReader } from './review.js';

/** Boosted decision trees, a multiple of four, all complete and of one depth, stored level by level. */
export interface Trees {
  readonly depth: number;
  /** For each fork, the feature that it reads; a value above the threshold goes to the second child. */
  readonly features: Uint8Array;
  readonly thresholds: Float32Array;
  /** Log-odds, which add up over the trees. */
  readonly leaves: Float32Array;
}

/** The first trees judge each block by itself. The others judge the doubtful ones again, knowing what the first made of the whole page. */
export interface Forest {
  readonly first: Trees;
  readonly review: Trees;
}

export interface Model {
  readonly lexicon: Lexicon;
  readonly forest: Forest;
}

type StoredTrees = Readonly<Record<Exclude<keyof Trees, 'depth'>, string>> & Pick<Trees, 'depth'>;

/** A model as JSON, its arrays in base64. */
export interface StoredModel {
  readonly credit: string;
  /** What the trees read, in the order of their numbers. */
  readonly featureNames: readonly string[];
  readonly lexicon: Readonly<Record<keyof Lexicon, string>>;
  readonly forest: Readonly<Record<keyof Forest, StoredTrees>>;
}

const decoded = new WeakMap<StoredModel, Model>();

/** Gives the same object each time, through which the benchmark puts a held-out model in the shipped one's place. */
export function decodeModel(stored: StoredModel): Model {
  if (!decoded.has(stored)) decoded.set(stored, decode(stored));
  return decoded.get(stored)!;
}

const bytesOf = (base64: string): ArrayBuffer => new Uint8Array(Buffer.from(base64, 'base64')).buffer;

const decodeTrees = ({ depth, features, thresholds, leaves }: StoredTrees): Trees => ({
  depth,
  features: new Uint8Array(bytesOf(features)),
  thresholds: new Float32Array(bytesOf(thresholds)),
  leaves: new Float32Array(bytesOf(leaves)),
});

/** Throws for a model that was trained on other features than the code now reads. */
function decode(stored: StoredModel): Model {
  const weights = (name: keyof Lexicon): Int8Array => new Int8Array(bytesOf(stored.lexicon[name]));
  const lexicon = {
    names: weights('names'),
    paths: weights('paths'),
    words: weights('words'),
    markup: weights('markup'),
  };
  const [read, trained] = [ALL_FEATURES.names, stored.featureNames];
  const at = [...read, undefined].findIndex((name, place) => name !== trained[place]);
  if (at >= 0) throw new Error(`Feature ${at} is ${read[at]}, but ${trained[at]} in the model. Run \`npm run train\`.`);
  return { lexicon, forest: { first: decodeTrees(stored.forest.first), review: decodeTrees(stored.forest.review) } };
}

/** Log-odds past which the remaining trees cannot matter. Most blocks get there early. */
const SURELY_CONTENT = 3.5;
const SURELY_NOT = -4.5;
export const isOpen = (logOdds: number): boolean => logOdds < SURELY_CONTENT && logOdds > SURELY_NOT;
/** A thousand menu links at one per cent each would add up to a doubt that the model does not have. */
const chanceOf = (logOdds: number): number => (logOdds <= SURELY_NOT ? 0 : 1 / (1 + Math.exp(-logOdds)));

/** The log-odds that the block is content. */
function predict({ depth, features, thresholds, leaves }: Trees, row: Float32Array): number {
  const width = 1 << depth;
  let sum = 0;
  // Four trees at a time: each step waits on memory, and the processor can overlap the waits.
  for (let first = 0; first < leaves.length && isOpen(sum); first += 4 * width) {
    const second = first + width;
    const third = second + width;
    const fourth = third + width;
    let a = 1;
    let b = 1;
    let c = 1;
    let d = 1;
    while (a < width) {
      a = 2 * a + +(row[features[first + a]!]! > thresholds[first + a]!);
      b = 2 * b + +(row[features[second + b]!]! > thresholds[second + b]!);
      c = 2 * c + +(row[features[third + c]!]! > thresholds[third + c]!);
      d = 2 * d + +(row[features[fourth + d]!]! > thresholds[fourth + d]!);
    }
    sum += leaves[first + a - width]! + leaves[second + b - width]!;
    if (isOpen(sum)) sum += leaves[third + c - width]! + leaves[fourth + d - width]!;
  }
  return sum;
}

/** For each block, the log-odds that the first trees give it. */
export function firstOpinions(page: PageStatistics, trees: Trees, features: FeatureReader): Float32Array {
  const logOdds = new Float32Array(page.layout.blocks.length).fill(SURELY_NOT);
  for (let rank = 0; rank < page.textBlocks.length; rank++) {
    features.read(rank);
    logOdds[page.textBlocks[rank]!] = predict(trees, features.row);
  }
  return logOdds;
}

export function chancesOf(logOdds: Float32Array): Float32Array {
  const chances = new Float32Array(logOdds.length);
  for (let at = 0; at < logOdds.length; at++) chances[at] = chanceOf(logOdds[at]!);
  return chances;
}

/** For each block, the chance that it is content. Blocks without words get 0. */
export function scoreBlocks(page: PageStatistics, { first, review }: Forest): Float32Array {
  const row = new Float32Array(ALL_FEATURES.names.length);
  const features = new FeatureReader(page, row);
  const logOdds = firstOpinions(page, first, features);
  const scores = chancesOf(logOdds);
  let opinions: ReviewReader | undefined;
  for (let rank = 0; rank < page.textBlocks.length; rank++) {
    const at = page.textBlocks[rank]!;
    if (!isOpen(logOdds[at]!)) continue;
    features.read(rank);
    (opinions ??= new ReviewReader(page, scores.slice(), row)).read(rank);
    scores[at] = chanceOf(predict(review, row));
  }
  return scores;
}
