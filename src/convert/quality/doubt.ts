import { DOUBTFUL_BLOCK, GAP, MIN_DOUBTED_WORDS } from './thresholds.js';

export interface DroppedText {
  readonly text: string;
  readonly words: number;
  readonly reason: string;
  /** The chance that it was content; absent when a rule dropped it. */
  readonly score?: number;
  /** It is a sentence that leaves a gap inside the content. */
  readonly leavesGap?: boolean;
}

export interface Doubt {
  /** The share of the page's content that is expected to be among the dropped blocks. */
  readonly share: number;
  /** Passages that were dropped from inside the content, and may well belong to it. */
  readonly gaps: readonly string[];
  /** The other dropped blocks that weigh most in the share, the heaviest first. */
  readonly passages: readonly string[];
}

const expectedWords = ({ words, score = 0 }: DroppedText): number => words * score;

const isGap = ({ leavesGap = false, words, score = 0 }: DroppedText): boolean =>
  leavesGap && words >= GAP.minWords && score >= GAP.minScore;

export function doubtOf(dropped: readonly DroppedText[], keptWords: number): Doubt {
  const expected = dropped.reduce((sum, block) => sum + expectedWords(block), 0);
  const passages = dropped
    .filter(({ words, score = 0 }) => words >= DOUBTFUL_BLOCK.minWords && score >= DOUBTFUL_BLOCK.minScore)
    .filter((block) => !isGap(block))
    .sort((a, b) => expectedWords(b) - expectedWords(a))
    .map(({ text }) => text);
  const gaps = dropped.filter(isGap).map(({ text }) => text);
  return { share: expected >= MIN_DOUBTED_WORDS ? expected / (expected + keptWords) : 0, gaps, passages };
}
