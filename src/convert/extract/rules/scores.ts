import { holds } from '../box.js';
import type { PageStatistics } from '../page-statistics.js';
import { BOILERPLATE, Role } from '../roles.js';
import type { Verdicts } from '../verdicts.js';

/** The score to pass, were the model sure of the whole page. */
const KEEP_SCORE = 0.63;
const SCORE_STEPS = 50;
/** Hidden text stays when it is this long and outweighs the visible by this much: a script was going to show it. */
const MIN_VEILED_SIZE = 50;
const VEILED_FACTOR = 2;

export function barHidden(verdicts: Verdicts): void {
  const boxes = verdicts.outermost(({ roles }) => roles & Role.hidden);
  if (boxes.length === 0) return;
  let hidden = 0;
  let visible = 0;
  verdicts.layout.blocks.forEach(({ size, context }, at) => {
    if (context & Role.hidden) hidden += size * verdicts.scores[at]!;
    else visible += size * verdicts.scores[at]!;
  });
  if (hidden >= MIN_VEILED_SIZE && hidden > visible * VEILED_FACTOR) return;
  for (const box of boxes) verdicts.bar(box);
}

/** A dialog stands over the content, unless the page has nothing else. */
export function barDialogs(verdicts: Verdicts, page: PageStatistics): void {
  const dialogs = verdicts.outermost(({ roles }) => roles & Role.dialog);
  if (dialogs.length === 0 || page.shareUnder(BOILERPLATE | Role.hidden) === 1) return;
  for (const box of dialogs) if (!holds(box, page.title) || page.shareUnder(Role.main) > 0) verdicts.bar(box);
}

/** The best F1 that any threshold can be expected to reach. */
function expectedF1({ layout, scores, barred }: Verdicts): number {
  const sizes = new Float64Array(SCORE_STEPS + 1);
  const gains = new Float64Array(SCORE_STEPS + 1);
  for (let at = 0; at < scores.length; at++) {
    if (barred[at]) continue;
    const step = Math.floor(scores[at]! * SCORE_STEPS);
    sizes[step]! += layout.blocks[at]!.size;
    gains[step]! += layout.blocks[at]!.size * scores[at]!;
  }
  let truth = 0;
  for (let step = 0; step <= SCORE_STEPS; step++) truth += gains[step]!;
  let best = 0;
  for (let step = SCORE_STEPS, size = 0, gain = 0; step >= 0; step--) {
    size += sizes[step]!;
    gain += gains[step]!;
    best = Math.max(best, (2 * gain) / (size + truth) || 0);
  }
  return best;
}

/** The less sure the model is of a page, the more of it stays: noise is better than loss. */
export function lowerThreshold(verdicts: Verdicts, { head }: PageStatistics): void {
  // Under an article, what the model is unsure of is mostly readers' comments. Elsewhere it may be the whole listing.
  const confidence = expectedF1(verdicts) ** (head.type === 'article' ? 1 : 2);
  verdicts.threshold = Math.min(KEEP_SCORE * confidence, verdicts.threshold);
}

export function followModel(verdicts: Verdicts): void {
  for (let at = 0; at < verdicts.scores.length; at++) {
    if (!verdicts.barred[at]) verdicts.decidedBy[at] = verdicts.rule;
    verdicts.set(at, verdicts.scores[at]! > verdicts.threshold);
  }
}
