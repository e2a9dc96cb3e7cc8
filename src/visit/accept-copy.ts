import type { ConversionJob } from '../convert/pool/index.js';
import type { Conversion, Warning } from '../model.js';
import { wordsOf } from '../convert/text/words.js';
import { wallProblem, type ConvertedCopy } from './converted-copy.js';
import type { NoPage, ConvertedResponse, Rendering } from './types.js';

const MAX_PLACEHOLDER_WORDS = 4;
const UNFILLED: Warning = {
  message: 'The page looks like an empty shell that its scripts did not fill',
  partial: true,
};

/** A page, with the job that would convert it again. */
export type AcceptedCopy = ConvertedResponse & { readonly job: ConversionJob };

/** Decides whether a reading is a page, and says why not otherwise. */
export function acceptCopy(
  { job, result, signals, links }: ConvertedCopy,
  rendering: Rendering,
  warning?: Warning,
): AcceptedCopy | NoPage {
  if (result.kind === 'failed') return result;
  if (result.kind === 'unsupported') return { kind: 'skipped', reason: 'unsupported-type', detail: result.detail };
  if (signals?.wall) return wallProblem(signals.wall);
  const isScripted = rendering.scripts.length > 0 || (signals?.scripts.length ?? 0) > 0;
  const isUnfilledShell = isScripted && signals?.shell !== undefined;
  if (
    result.kind === 'empty' ||
    (isUnfilledShell && wordsOf(result.conversion.markdown).length <= MAX_PLACEHOLDER_WORDS)
  ) {
    if (!isScripted) return { kind: 'skipped', reason: 'empty', detail: 'the page has no text or image', links };
    const detail = rendering.rendered
      ? 'the page has no content even in the browser; `sitemill debug` shows why'
      : 'the page has no content without its scripts; use --render auto';
    return { kind: 'failed', reason: 'empty', detail, links };
  }
  const added = isUnfilledShell ? UNFILLED : warning;
  const conversion = { ...warned(result.conversion, added), links };
  const warnings = [...(job.warnings ?? []), ...(added ? [added] : [])];
  const isSelfContained = !rendering.rendered && job.frames === undefined;
  return { kind: 'converted', conversion, rendering, isUnfilledShell, isSelfContained, job: { ...job, warnings } };
}

function warned(conversion: Conversion, warning: Warning | undefined): Conversion {
  if (!warning) return conversion;
  const { quality } = conversion;
  const loss = warning.partial && {
    partial: true,
    grade: 'C' as const,
    reasons: [...quality.reasons, warning.message],
  };
  return { ...conversion, quality: { ...quality, ...loss, warnings: [...quality.warnings, warning.message] } };
}
