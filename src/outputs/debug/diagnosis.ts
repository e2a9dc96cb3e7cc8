import type { Hop } from '../../visit/fetch/follow.js';
import type { Quality } from '../../model.js';
import type { RenderResult } from '../../visit/render/index.js';
import { isGain } from '../../visit/render-gain.js';
import type { Examination } from './examine.js';
import type { MarkedPage } from './marks.js';
import type { DebugOptions } from './options.js';
import type { ContentRequest, FailedRequest } from './requests.js';
import type { Subject } from './subject.js';
import type { Suggestions } from './suggestions.js';

/** The findings on one page, as `debug.json` holds them. */
export interface Diagnosis {
  /** The URL at which the redirects ended, or the file's path. */
  readonly page: string;
  readonly redirects: readonly Hop[];
  readonly httpStatus?: number;
  readonly robots: string;
  /** What a crawl's manifest would say. */
  readonly status: 'ok' | 'skipped' | 'broken' | 'failed';
  readonly reason?: string;
  readonly detail?: string;
  readonly quality?: Quality;
  readonly words: { readonly sent?: number; readonly rendered?: number; readonly kept?: number };
  readonly dropped: MarkedPage['dropped'];
  /** Absent when nothing was extracted. */
  readonly selectors?: Suggestions;
  /** `needed` is absent when no comparison could be made. */
  readonly browser: { readonly needed?: boolean; readonly why: string };
  readonly consoleErrors: readonly string[];
  readonly failedRequests: readonly FailedRequest[];
  readonly refusedFrames: readonly string[];
  readonly contentRequests: readonly ContentRequest[];
  readonly next: { readonly why: string; readonly command: string };
}

export function robotsVerdict({ ending, fetched }: Examination, subject: Subject, options: DebugOptions): string {
  if (subject.saved) return 'not asked about a saved file';
  if (options.ignoreRobots) return 'ignored, as asked';
  if (ending.kind !== 'converted' && ending.reason.startsWith('robots')) return ending.detail;
  return fetched ? 'allows the page' : 'no verdict, as the page was not reached';
}

export function browserVerdict(
  examination: Examination,
  result: RenderResult | undefined,
  options: DebugOptions,
): Diagnosis['browser'] {
  const { ending, isHtml, addedWords } = examination;
  if (examination.fetched && !isHtml) return { needed: false, why: 'it is not an HTML page' };
  if (options.render === 'never') return { why: '--render never was given' };
  if (result?.kind === 'failed') return { why: result.detail };
  if (result?.kind === 'navigated') return { why: `a script sends the page on to ${result.to}` };
  if (ending.kind !== 'converted')
    return { why: result ? 'the page has no usable content in it either' : 'the page was not opened in it' };
  const { rendered, reason = '', scripts, scriptLinks = [] } = ending.rendering;
  const wasAskedFor = reason.startsWith('--');
  if (rendered && !wasAskedFor) return { needed: true, why: reason };
  if (wasAskedFor)
    return { needed: isGain(addedWords), why: `${reason} was given, and scripts add ${addedWords.length} words` };
  if (scriptLinks.length > 0)
    return { needed: true, why: `its scripts add no content, but ${scriptLinks.length} of its links` };
  return {
    needed: false,
    why: scripts.length > 0 ? 'its scripts add nothing to the content' : 'the page has no script',
  };
}
