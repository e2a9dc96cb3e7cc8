import type { Attempt, Grade, Quality } from '../../model.js';
import type { Comparison } from './compare.js';
import type { Doubt } from './doubt.js';
import { DOUBT, FORGIVEN_WORDS, LOSS, NOISE, STRUCTURE_LOSS, type Limits } from './thresholds.js';

export interface Evidence {
  readonly comparison: Comparison;
  readonly structure: Quality['structure'];
  readonly doubt: Doubt;
  readonly attempts: readonly Attempt[];
  readonly isPartial: boolean;
}

type Finding = readonly [grade: Grade, reason: string];

const STRUCTURE_NAMES = {
  tables: 'tables',
  codeBlocks: 'code blocks',
  rows: 'table rows',
  headings: 'headings',
  listItems: 'list items',
};

const gradeFor = (share: number, limits: Limits): Grade => (share > limits.C ? 'C' : share > limits.B ? 'B' : 'A');
const percent = (share: number): string => `${Math.round(share * 100)}%`;
const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function* conversionFindings({ comparison, structure: { before, after } }: Evidence): Generator<Finding> {
  const { recall, noise, lostWords, addedWords, lostPassages, shiftedCells } = comparison;
  if (noise === null && after.images === 0 && after.codeBlocks === 0)
    yield ['C', 'the Markdown has no words or images'];
  else if (recall === null) yield ['B', 'the content has no words to check'];
  if (recall !== null && (lostWords > FORGIVEN_WORDS || recall === 0))
    yield [gradeFor(1 - recall, LOSS), `${percent(1 - recall)} of the words did not reach the Markdown`];
  if (noise !== null && addedWords > FORGIVEN_WORDS)
    yield [gradeFor(noise, NOISE), `${percent(noise)} of the Markdown's words are not on the page`];
  if (lostPassages.length > 0) yield ['B', `${counted(lostPassages.length, 'passage')} did not reach the Markdown`];
  if (shiftedCells.length > 0) yield ['B', `${counted(shiftedCells.length, 'table cell')} changed column`];
  for (const kind of Object.keys(STRUCTURE_LOSS) as (keyof typeof STRUCTURE_LOSS)[])
    if (after[kind] < before[kind] * (1 - STRUCTURE_LOSS[kind]))
      yield ['B', `${STRUCTURE_NAMES[kind]} fell from ${before[kind]} to ${after[kind]}`];
}

function* captureFindings({ doubt, attempts, isPartial }: Evidence): Generator<Finding> {
  if (isPartial) yield ['C', 'part of the content is known to be missing'];
  yield [gradeFor(doubt.share, DOUBT), `extraction may have left out about ${percent(doubt.share)} of the content`];
  if (doubt.gaps.length > 0)
    yield ['B', `extraction left out ${counted(doubt.gaps.length, 'passage')} from inside the content`];
  const step = attempts.at(-1)?.step;
  if (step === 'plain-text') yield ['B', 'only plain text could be made, without structure'];
  if (step === 'whole-page' && attempts.length > 1)
    yield ['B', 'no main content was found, so the whole page was kept'];
}

/** The worst finding decides the grade. Its reasons come first. */
export function gradeOf(evidence: Evidence): { grade: Grade; reasons: string[] } {
  const findings = [...captureFindings(evidence), ...conversionFindings(evidence)]
    .filter(([grade]) => grade !== 'A')
    .sort(([a], [b]) => Number(b === 'C') - Number(a === 'C'));
  return { grade: findings[0]?.[0] ?? 'A', reasons: findings.map(([, reason]) => reason) };
}
