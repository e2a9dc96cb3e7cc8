import { featureNames, FeatureReader } from './features.js';
import type { Lexicon } from './lexicon.js';
import type { PageStatistics } from './page-statistics.js';

/** Boosted decision trees, a multiple of four, all complete and of one depth, stored level by level. */
export interface Forest {
  readonly depth: number;
  /** For each fork, the feature that it reads; a value above the threshold goes to the second child. */
  readonly features: Uint8Array;
  readonly thresholds: Float32Array;
  /** Log-odds, which add up over the trees. */
  readonly leaves: Float32Array;
}

export interface Model {
  readonly lexicon: Lexicon;
  readonly forest: Forest;
}

/** A model as JSON, its arrays in base64. */
export interface StoredModel {
  readonly credit: string;
  readonly depth: number;
  /** What the trees read, in the order of their numbers. */
  readonly featureNames: readonly string[];
  readonly arrays: Readonly<Record<keyof Lexicon | Exclude<keyof Forest, 'depth'>, string>>;
}

const decoded = new WeakMap<StoredModel, Model>();

/** Gives the same object each time, through which the benchmark puts a held-out model in the shipped one's place. */
export function decodeModel(stored: StoredModel): Model {
  if (!decoded.has(stored)) decoded.set(stored, decode(stored));
  return decoded.get(stored)!;
}

/** Throws for a model that was trained on other features than the code now reads. */
function decode({ depth, featureNames: trained, arrays }: StoredModel): Model {
  const bytes = (name: keyof typeof arrays): ArrayBuffer => new Uint8Array(Buffer.from(arrays[name], 'base64')).buffer;
  const weights = (name: keyof Lexicon): Int8Array => new Int8Array(bytes(name));
  const lexicon = {
    names: weights('names'),
    paths: weights('paths'),
    words: weights('words'),
    markup: weights('markup'),
  };
  const read = featureNames(lexicon);
  const at = [...read, undefined].findIndex((name, place) => name !== trained[place]);
  if (at >= 0) throw new Error(`Feature ${at} is ${read[at]}, but ${trained[at]} in the model. Run \`npm run train\`.`);
  return {
    lexicon,
    forest: {
      depth,
      features: new Uint8Array(bytes('features')),
      thresholds: new Float32Array(bytes('thresholds')),
      leaves: new Float32Array(bytes('leaves')),
    },
  };
}

/** Log-odds past which the remaining trees cannot matter. Most blocks get there early. */
const SURELY_CONTENT = 3;
const SURELY_NOT = -4.5;
const isOpen = (logOdds: number): boolean => logOdds < SURELY_CONTENT && logOdds > SURELY_NOT;

function predict({ depth, features, thresholds, leaves }: Forest, row: Float32Array): number {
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
  // A thousand menu links at one per cent each would add up to a doubt that the model does not have.
  return sum <= SURELY_NOT ? 0 : 1 / (1 + Math.exp(-sum));
}

/** For each block, the chance that it is content. Blocks without words get 0. */
export function scoreBlocks(page: PageStatistics, forest: Forest): Float32Array {
  const scores = new Float32Array(page.layout.blocks.length);
  new FeatureReader(page).forEach((block, row) => (scores[block] = predict(forest, row)));
  return scores;
}
