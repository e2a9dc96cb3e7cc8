import { DOUBTFUL_BLOCK } from './thresholds.js';

export interface DroppedText {
  readonly text: string;
  readonly words: number;
  readonly reason: string;
  /** The chance that it was content; absent when a rule dropped it. */
  readonly score?: number;
}

export interface Doubt {
  /** The share of the page's content that is expected to be among the dropped blocks. */
  readonly share: number;
  /** The dropped blocks that weigh most in it, the heaviest first. */
  readonly passages: readonly string[];
}

const expectedWords = ({ words, score = 0 }: DroppedText): number => words * score;

export function doubtOf(dropped: readonly DroppedText[], keptWords: number): Doubt {
  const expected = dropped.reduce((sum, block) => sum + expectedWords(block), 0);
  const passages = dropped
    .filter(({ words, score = 0 }) => words >= DOUBTFUL_BLOCK.minWords && score >= DOUBTFUL_BLOCK.minScore)
    .sort((a, b) => expectedWords(b) - expectedWords(a))
    .map(({ text }) => text);
  return { share: expected > 0 ? expected / (expected + keptWords) : 0, passages };
}
