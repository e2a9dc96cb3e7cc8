// The only grader. It loads no parser, so the main thread can grade a page again when it has a warning to add.
import type { Attempt, Grade, Quality, Warning } from '../../model.js';
import { DOUBT, FORGIVEN_WORDS, LOSS, MAX_SAMPLES, NOISE, STRUCTURE_LOSS, type Limits } from './thresholds.js';

export interface Passages {
  readonly count: number;
  /** The starts of the few that matter most. */
  readonly samples: readonly string[];
}

export interface WordLosses extends Pick<Quality, 'recall' | 'noise'> {
  readonly lostWords: number;
  readonly addedWords: number;
}

/** What `audit` found, as plain data of a bounded size. */
export interface Losses extends WordLosses, Pick<Quality, 'kept' | 'structure'> {
  readonly lostPassages: Passages;
  readonly shiftedCells: Passages;
  /** Inline drawings whose text is not carried. */
  readonly drawings: number;
  /** The share of the page's content that is expected to be among the blocks that extraction dropped. */
  readonly doubt: number;
  /** Those dropped from inside the content, which may well belong to it. */
  readonly gaps: Passages;
  /** The others that weigh most in the doubt. */
  readonly doubted: Passages;
  /** The ways of converting that were tried. The last gave the Markdown. */
  readonly steps: readonly Attempt['step'][];
  /** What the page lacks of all that its kind must have. */
  readonly findings?: readonly Finding[];
}

export type Finding = readonly [grade: Grade, reason: string];

const STRUCTURE_NAMES = {
  tables: 'tables',
  codeBlocks: 'code blocks',
  rows: 'table rows',
  headings: 'headings',
  listItems: 'list items',
};

const gradeFor = (share: number, limits: Limits): Grade => (share > limits.C ? 'C' : share > limits.B ? 'B' : 'A');
const percent = (share: number): string => `${Math.round(share * 100)}%`;
const rounded = (share: number | null): number | null => (share === null ? null : Math.round(share * 1e4) / 1e4);
const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function* conversionFindings(losses: Losses): Generator<Finding> {
  const { recall, noise, lostWords, addedWords, lostPassages, shiftedCells } = losses;
  const { before, after } = losses.structure;
  if (noise === null && after.images === 0 && after.codeBlocks === 0)
    yield ['C', 'the Markdown has no words or images'];
  else if (recall === null) yield ['B', 'the content has no words to check'];
  if (recall !== null && (lostWords > FORGIVEN_WORDS || recall === 0))
    yield [gradeFor(1 - recall, LOSS), `${percent(1 - recall)} of the words did not reach the Markdown`];
  if (noise !== null && addedWords > FORGIVEN_WORDS)
    yield [gradeFor(noise, NOISE), `${percent(noise)} of the Markdown's words are not on the page`];
  if (lostPassages.count > 0) yield ['B', `${counted(lostPassages.count, 'passage')} did not reach the Markdown`];
  if (shiftedCells.count > 0) yield ['B', `${counted(shiftedCells.count, 'table cell')} changed column`];
  for (const kind of Object.keys(STRUCTURE_LOSS) as (keyof typeof STRUCTURE_LOSS)[])
    if (after[kind] < before[kind] * (1 - STRUCTURE_LOSS[kind]))
      yield ['B', `${STRUCTURE_NAMES[kind]} fell from ${before[kind]} to ${after[kind]}`];
}

function* captureFindings({ doubt, gaps, steps }: Losses, isPartial: boolean): Generator<Finding> {
  if (isPartial) yield ['C', 'part of the content is known to be missing'];
  yield [gradeFor(doubt, DOUBT), `extraction may have left out about ${percent(doubt)} of the content`];
  if (gaps.count > 0) yield ['B', `extraction left out ${counted(gaps.count, 'passage')} from inside the content`];
  const step = steps.at(-1);
  if (step === 'plain-text') yield ['B', 'only plain text could be made, without structure'];
  if (step === 'whole-page' && steps.length > 1) yield ['B', 'no main content was found, so the whole page was kept'];
}

/** What Markdown does not carry by design, said so that nobody has to find it out. */
function* notCarried({ drawings, structure }: Losses): Generator<string> {
  if (drawings > 0) yield `Inline SVG drawings, whose text is not carried: ${drawings}`;
  const images = structure.before.images - structure.after.images;
  if (images > 0) yield `Images not carried, such as those embedded in the page as data: ${images}`;
}

/** The worst finding decides the grade. Its reasons come first. */
export function gradeOf(losses: Losses, warnings: readonly Warning[]): Quality {
  const partial = warnings.some((warning) => warning.partial);
  const findings = [...captureFindings(losses, partial), ...(losses.findings ?? []), ...conversionFindings(losses)]
    .filter(([grade]) => grade !== 'A')
    .sort(([a], [b]) => Number(b === 'C') - Number(a === 'C'));
  const missing = [losses.lostPassages, losses.shiftedCells, losses.gaps, losses.doubted];
  return {
    grade: findings[0]?.[0] ?? 'A',
    reasons: findings.map(([, reason]) => reason),
    recall: rounded(losses.recall),
    kept: rounded(losses.kept),
    noise: rounded(losses.noise),
    partial,
    warnings: [...new Set([...warnings.map(({ message }) => message), ...notCarried(losses)])],
    missing: findings.length > 0 ? missing.flatMap(({ samples }) => samples).slice(0, MAX_SAMPLES) : [],
    structure: losses.structure,
  };
}
