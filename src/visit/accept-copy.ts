import type { AuditedConversion } from '../convert/job.js';
import { withWarning } from '../convert/quality/with-warning.js';
import type { Warning } from '../model.js';
import { wordsOf } from '../convert/text/words.js';
import { wallProblem, type ConvertedCopy } from './converted-copy.js';
import type { NoPage, ConvertedResponse, Rendering } from './types.js';

const MAX_PLACEHOLDER_WORDS = 4;
const UNFILLED: Warning = {
  message: 'The page looks like an empty shell that its scripts did not fill',
  partial: true,
};
const UNTURNED: Warning = {
  message: 'More content lies behind a pager that needs the browser',
  partial: true,
};

export type AcceptedCopy = ConvertedResponse & { readonly conversion: AuditedConversion };

/** Decides whether a copy is a page, and says why not otherwise. */
export function acceptCopy(
  { result, conversion, signals, links, hasFrames }: ConvertedCopy,
  rendering: Rendering,
  warning?: Warning,
): AcceptedCopy | NoPage {
  if (result.kind === 'failed') return result;
  if (result.kind === 'unsupported') return { kind: 'skipped', reason: 'unsupported-type', detail: result.detail };
  if (signals?.wall) return wallProblem(signals.wall);
  const isScripted = rendering.scripts.length > 0 || (signals?.scripts.length ?? 0) > 0;
  const isUnfilledShell = isScripted && signals?.shell !== undefined;
  if (!conversion || (isUnfilledShell && wordsOf(conversion.markdown).length <= MAX_PLACEHOLDER_WORDS)) {
    if (!isScripted) return { kind: 'skipped', reason: 'empty', detail: 'the page has no text or image', links };
    const detail = rendering.rendered
      ? 'the page has no content even in the browser; `sitemill debug` shows why'
      : 'the page has no content without its scripts; use --render auto';
    return { kind: 'failed', reason: 'empty', detail, links };
  }
  const isUnturned = signals?.hasButtonPager && !rendering.rendered && !rendering.scriptLinks;
  const added = isUnfilledShell ? UNFILLED : isUnturned ? UNTURNED : warning;
  const page = { ...(added ? withWarning(conversion, added) : conversion), links };
  const isSelfContained = !rendering.rendered && !hasFrames && !signals?.hasButtonPager;
  return { kind: 'converted', conversion: page, rendering, isUnfilledShell, isSelfContained };
}
