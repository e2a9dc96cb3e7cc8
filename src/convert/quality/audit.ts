import type { Env } from 'markdown-it';
import type { Attempt } from '../../model.js';
import { collapseSpaces } from '../text/spaces.js';
import { compare } from './compare.js';
import type { Losses, Passages } from './grade.js';
import { surveyMarkdown } from './read-back.js';
import type { Survey } from './survey.js';
import { DOUBTFUL_BLOCK, GAP, MAX_SAMPLES, MIN_DOUBTED_WORDS } from './thresholds.js';

interface DroppedText {
  readonly text: string;
  readonly words: number;
  /** The chance that it was content; absent when a rule dropped it. */
  readonly score?: number;
  /** It is a sentence that leaves a gap inside the content. */
  readonly leavesGap?: boolean;
}

/** How the content was chosen. */
export interface Choice {
  readonly visibleWords: number;
  readonly keptWords: number;
  readonly dropped: readonly DroppedText[];
  readonly findings?: Losses['findings'];
  /** The definitions of links, for Markdown that is only a piece of its document. */
  readonly definitions?: Env;
}

const SAMPLE_LENGTH = 160;

function sampleOf(text: string): string {
  const characters = [...collapseSpaces(text.trim().slice(0, SAMPLE_LENGTH * 10))];
  return characters.length > SAMPLE_LENGTH ? `${characters.slice(0, SAMPLE_LENGTH).join('')}…` : characters.join('');
}

const sampled = (texts: readonly string[]): Passages => ({
  count: texts.length,
  samples: texts.slice(0, MAX_SAMPLES).map(sampleOf),
});
const expectedWords = ({ words, score = 0 }: DroppedText): number => words * score;
const reaches = ({ words, score = 0 }: DroppedText, least: typeof GAP): boolean =>
  words >= least.minWords && score >= least.minScore;
const isGap = (block: DroppedText): boolean => !!block.leavesGap && reaches(block, GAP);

/** Accounts for a page's losses. The Markdown is parsed again: nothing is taken on the writer's word. */
export function audit(
  before: Survey,
  markdown: string,
  { visibleWords, keptWords, dropped, findings, definitions }: Choice,
  attempts: readonly Attempt[],
): Losses {
  const after = surveyMarkdown(markdown, definitions);
  const { recall, noise, lostWords, addedWords, lostPassages, shiftedCells } = compare(before, after);
  const expected = dropped.reduce((sum, block) => sum + expectedWords(block), 0);
  const doubted = dropped.filter((block) => reaches(block, DOUBTFUL_BLOCK) && !isGap(block));
  return {
    recall,
    noise,
    lostWords,
    addedWords,
    lostPassages: sampled(lostPassages),
    shiftedCells: sampled(shiftedCells),
    structure: { before: before.structure, after: after.structure },
    drawings: before.drawings,
    kept: visibleWords > 0 ? Math.min(keptWords / visibleWords, 1) : null,
    doubt: expected >= MIN_DOUBTED_WORDS ? expected / (expected + keptWords) : 0,
    gaps: sampled(dropped.filter(isGap).map(({ text }) => text)),
    doubted: sampled(doubted.sort((a, b) => expectedWords(b) - expectedWords(a)).map(({ text }) => text)),
    steps: attempts.map(({ step }) => step),
    findings,
  };
}
