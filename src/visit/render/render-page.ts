import { Capture, type CapturePlan } from './capture.js';
import { until } from '../../deadline.js';
import { SitemillError } from '../../errors.js';
import { NoBrowserError, plainMessageOf } from './launch.js';
import { PageClock } from './page-clock.js';
import type { Tab } from './tab.js';
import type { RenderRequest, RenderResult, RenderSettings } from './types.js';

/** The rest of a page's time is kept for taking the copy. */
const EXPLORING_SHARE = 0.85;

export interface RenderAttempt {
  readonly result: RenderResult;
  /** False when the page may still be running or its process has died. */
  readonly isSound: boolean;
}

/**
 * Renders one page in `tab`, within its deadline whatever the page or the browser does.
 * Rejects only on abort, and for a wrong `waitFor`.
 */
export async function renderPage(
  tab: Tab,
  request: RenderRequest,
  { recorder }: RenderSettings,
): Promise<RenderAttempt> {
  const clock = new PageClock();
  const deadline = clock.alarmAt(request.timeoutMs);
  const stopAt = request.timeoutMs * EXPLORING_SHARE;
  let draft: RenderResult | undefined;
  const plan: CapturePlan = {
    waitFor: request.waitFor,
    steer: request.steer,
    stopAt,
    onDraft: (copy) => (draft = copy),
    onCaptured: recorder && (() => recorder.captured(tab.page)),
  };
  const capture = async (): Promise<RenderResult> => {
    await recorder?.start(tab.page);
    return new Capture(await tab.load(request, clock), tab.page.mainFrame(), plan).run();
  };
  const capturing = until(tab.death, capture());
  try {
    const result = await until(deadline, request.signal ? until(request.signal, capturing) : capturing);
    return { result, isSound: true };
  } catch (error) {
    request.signal?.throwIfAborted();
    if (error instanceof SitemillError) throw error;
    if (deadline.aborted) {
      const detail = `The page did not finish in the browser within ${request.timeoutMs / 1000} s; a script may be stuck`;
      return { result: draft ?? { kind: 'failed', reason: 'timeout', detail }, isSound: false };
    }
    return { result: renderFailure(error), isSound: false };
  } finally {
    tab.stopRequests();
  }
}

export function renderFailure(error: unknown): RenderResult {
  const failure = { kind: 'failed', detail: plainMessageOf(error) } as const;
  if (error instanceof NoBrowserError) return { ...failure, reason: 'no-browser', isInstalled: error.isInstalled };
  return { ...failure, reason: 'render-failed' };
}
