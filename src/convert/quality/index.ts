import type { Attempt, Quality, Warning } from '../../model.js';
import { collapseSpaces } from '../text/spaces.js';
import { compare } from './compare.js';
import { doubtOf, type DroppedText } from './doubt.js';
import { gradeOf } from './grade.js';
import { readBack } from './read-back.js';
import { surveyMarkdown, type Survey } from './survey.js';

export { plainTextOf } from './plain-text.js';
export { surveyContent, type Survey } from './survey.js';

export interface QualityInput {
  /** Of the chosen content, before it was written. */
  readonly survey: Survey;
  readonly markdown: string;
  readonly visibleWords: number;
  readonly keptWords: number;
  readonly dropped: readonly DroppedText[];
  readonly warnings: readonly Warning[];
  readonly attempts: readonly Attempt[];
}

const MAX_SAMPLES = 5;
const SAMPLE_LENGTH = 160;

const rounded = (share: number | null): number | null => (share === null ? null : Math.round(share * 1e4) / 1e4);

function sampleOf(text: string): string {
  const characters = [...collapseSpaces(text.trim().slice(0, SAMPLE_LENGTH * 10))];
  return characters.length > SAMPLE_LENGTH ? `${characters.slice(0, SAMPLE_LENGTH).join('')}…` : characters.join('');
}

/** What Markdown does not carry by design, said so that nobody has to find it out. */
function* notCarried(before: Survey, after: Survey): Generator<string> {
  if (before.drawings > 0) yield `Inline SVG drawings, whose text is not carried: ${before.drawings}`;
  const images = before.structure.images - after.structure.images;
  if (images > 0) yield `Images not carried, such as those embedded in the page as data: ${images}`;
}

/** Accounts for a page's losses. The Markdown is parsed again: nothing is taken on the converter's word. */
export function assessQuality(input: QualityInput): Quality {
  const { survey: before, visibleWords, keptWords, warnings, attempts } = input;
  const after = surveyMarkdown(readBack(input.markdown));
  const comparison = compare(before, after);
  const structure = { before: before.structure, after: after.structure };
  const doubt = doubtOf(input.dropped, keptWords);
  const partial = warnings.some((warning) => warning.partial);
  const { grade, reasons } = gradeOf({ comparison, structure, doubt, attempts, isPartial: partial });
  const missing = [...comparison.lostPassages, ...comparison.shiftedCells, ...doubt.gaps];
  if (grade !== 'A') missing.push(...doubt.passages.slice(0, MAX_SAMPLES));
  return {
    grade,
    reasons,
    recall: rounded(comparison.recall),
    kept: rounded(visibleWords > 0 ? Math.min(keptWords / visibleWords, 1) : null),
    noise: rounded(comparison.noise),
    partial,
    warnings: [...new Set([...warnings.map(({ message }) => message), ...notCarried(before, after)])],
    missing: missing.slice(0, MAX_SAMPLES).map(sampleOf),
    structure,
  };
}
