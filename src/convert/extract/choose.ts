import { holds } from './box.js';
import { Choice } from './choice.js';
import { dropCopies } from './copies.js';
import { settleFlow } from './flow.js';
import { settleInsets } from './insets.js';
import type { Layout } from './layout.js';
import { keepManualWhole } from './manual.js';
import { isManual } from './page-kind.js';
import type { PageStatistics } from './page-statistics.js';
import { FRAME, Role } from './roles.js';
import { settleHeadings, settleStructures, settleWordless } from './structures.js';

/** The score to pass, were the model sure of the whole page. Its doubt lowers the bar: noise is better than loss. */
const KEEP_SCORE = 0.63;
const MAX_KEEP_SCORE = 0.5;
const SCORE_STEPS = 50;
/** Hidden text stays when it is this long and outweighs the visible by this much: a script was going to show it. */
const MIN_VEILED_SIZE = 50;
const VEILED_FACTOR = 2;

function barHidden(choice: Choice): void {
  let [hidden, visible] = [0, 0];
  choice.layout.blocks.forEach(({ size }, at) => {
    if (choice.contextOf(at) & Role.hidden) hidden += size * choice.scores[at]!;
    else visible += size * choice.scores[at]!;
  });
  if (hidden >= MIN_VEILED_SIZE && hidden > visible * VEILED_FACTOR) return;
  for (const box of choice.outermost(({ roles }) => (roles & Role.hidden) !== 0)) choice.bar(box.start, box.end);
}

/** A dialog stands over the content, unless the page has nothing else. */
function barDialogs(choice: Choice, page: PageStatistics): void {
  if (page.shareUnder(FRAME | Role.hidden) === 1) return;
  for (const box of choice.outermost(({ roles }) => (roles & Role.dialog) !== 0))
    if (!holds(box, page.title) || page.shareUnder(Role.main) > 0) choice.bar(box.start, box.end);
}

/** The best F1 that any threshold can be expected to reach. The less sure the model is, the more should stay. */
function expectedF1({ layout, scores, barred }: Choice): number {
  const sizes = new Float64Array(SCORE_STEPS + 1);
  const gains = new Float64Array(SCORE_STEPS + 1);
  layout.blocks.forEach(({ size }, at) => {
    if (barred[at]) return;
    const step = Math.floor(scores[at]! * SCORE_STEPS);
    sizes[step]! += size;
    gains[step]! += size * scores[at]!;
  });
  const truth = gains.reduce((sum, gain) => sum + gain);
  let [size, gain, best] = [0, 0, 0];
  for (let step = SCORE_STEPS; step >= 0; step--) {
    size += sizes[step]!;
    gain += gains[step]!;
    best = Math.max(best, (2 * gain) / (size + truth) || 0);
  }
  return best;
}

/** Everything that a reader can see or open. */
export function chooseVisible(layout: Layout): Choice {
  const choice = new Choice(layout, new Float32Array(layout.blocks.length).fill(1));
  barHidden(choice);
  choice.set(0, layout.blocks.length, true);
  return choice;
}

/** Turns the model's scores into verdicts that leave the page's structures whole. */
export function chooseContent(page: PageStatistics, scores: Float32Array): Choice {
  const { blocks } = page.layout;
  const choice = new Choice(page.layout, scores);
  barHidden(choice);
  barDialogs(choice, page);
  // Under an article, what the model is unsure of is mostly readers' comments. Elsewhere it may be the whole listing.
  const confidence = expectedF1(choice) ** (page.head.type === 'article' ? 1 : 2);
  const threshold = Math.min(KEEP_SCORE * confidence, MAX_KEEP_SCORE);
  for (let at = 0; at < blocks.length; at++) choice.set(at, at + 1, scores[at]! > threshold);
  settleStructures(choice, page, threshold);
  const isManualPage = isManual(choice, page);
  if (isManualPage) keepManualWhole(choice, page);
  else {
    settleFlow(choice, page);
    settleHeadings(choice, page);
  }
  if (page.title >= 0) choice.set(page.title, page.title + 1, true);
  settleInsets(choice, page);
  if (!isManualPage) dropCopies(choice, page.title);
  if (choice.keptSize().all > 0) settleWordless(choice, page);
  return choice;
}
