import type { Layout } from './layout.js';

/** Linear models over hashed words: one weight for each slot. A positive sum speaks for content. */
export interface Lexicon {
  /** Judges a box by its own names. */
  readonly names: Int8Array;
  /** Judges a block by the names of all its ancestors. */
  readonly paths: Int8Array;
  /** Judges a block by its opening words. */
  readonly words: Int8Array;
  /** Judges a block by the names and addresses of its inline elements. */
  readonly markup: Int8Array;
}

/** A weight is stored as a whole number of these steps. */
export const WEIGHT_STEP = 1 / 40;

/** Dividing by the root of the count lets more evidence count for more, but not without bound. */
export function scoreOf(weights: Int8Array, tokens: readonly number[], limit = tokens.length): number {
  const count = Math.min(limit, tokens.length);
  let sum = 0;
  for (let at = 0; at < count; at++) sum += weights[tokens[at]!]!;
  return count === 0 ? 0 : (sum * WEIGHT_STEP) / Math.sqrt(count);
}

/** What the names on the way down to each box say. */
export interface NameScores {
  readonly own: Float32Array;
  readonly path: Float32Array;
  readonly lowest: Float32Array;
  readonly highest: Float32Array;
  /** An average in which nearer ancestors count for more. */
  readonly near: Float32Array;
}

const NEAR_DECAY = 0.7;

export function scoreNames({ boxes }: Layout, lexicon: Lexicon): NameScores {
  const column = (): Float32Array => new Float32Array(boxes.length);
  const scores = { own: column(), path: column(), lowest: column(), highest: column(), near: column() };
  const { own, path, lowest, highest, near } = scores;
  path[0] = scoreOf(lexicon.paths, boxes[0]!.tokens);
  for (let at = 1; at < boxes.length; at++) {
    const { parent, tokens } = boxes[at]!;
    const score = (own[at] = scoreOf(lexicon.names, tokens));
    path[at] = path[parent]! + scoreOf(lexicon.paths, tokens);
    lowest[at] = Math.min(lowest[parent]!, score);
    highest[at] = Math.max(highest[parent]!, score);
    near[at] = near[parent]! * NEAR_DECAY + score;
  }
  return scores;
}
