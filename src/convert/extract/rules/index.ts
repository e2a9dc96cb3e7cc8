import type { PageStatistics } from '../page-statistics.js';
import type { Verdicts } from '../verdicts.js';
import { dropCopies, dropRepeatedRuns, dropTitleCopies } from './copies.js';
import { keepSetPieces } from './flow.js';
import * as inset from './insets.js';
import * as manual from './manual.js';
import * as kind from './page-kind.js';
import { barDialogs, barHidden, followModel, lowerThreshold } from './scores.js';
import { followSections, followText, keepCodeBetween, keepStructuresWhole } from './structures.js';
import { dropTeaserBoxes, dropTeaserLines } from './teasers.js';

/** The trace tells a rule by its name, and `npm run bench:quality -- --without NAME` shows what it buys. */
export type Rule = { readonly name: string; readonly kind?: Verdicts['kind'] } & (
  { apply(verdicts: Verdicts, page: PageStatistics): void } | inset.InsetRule
);

/** Turn the model's scores into verdicts, in this order. */
export const RULES: readonly Rule[] = [
  { name: 'hidden', apply: barHidden },
  { name: 'dialog', apply: barDialogs },
  { name: 'doubt', apply: lowerThreshold },
  { name: 'model', apply: followModel },
  { name: 'whole-structures', apply: keepStructuresWhole },
  { name: 'code-between', apply: keepCodeBetween },
  { name: 'small-page', apply: kind.manualIf(kind.isSmall) },
  { name: 'manual-generator', apply: kind.manualIf(kind.namesGenerator) },
  { name: 'plain-markup', apply: kind.manualIf(kind.withoutAudience(kind.isPlain)) },
  { name: 'holds-code', apply: kind.manualIf(kind.withoutAudience(kind.holdsCode)) },
  { name: 'permalinks', apply: kind.manualIf(kind.withoutAudience(kind.hasPermalinks)) },
  { name: 'outside-landmarks', kind: 'manual', apply: manual.barOutsideLandmarks },
  { name: 'inner-boilerplate', kind: 'manual', apply: manual.barInnerBoilerplate },
  { name: 'marked-core', kind: 'manual', apply: manual.keepMarkedCore },
  { name: 'unmarked-core', kind: 'manual', apply: manual.keepUnmarkedCore },
  { name: 'likely-text', kind: 'manual', apply: manual.keepLikelyText },
  { name: 'unnamed-parts', kind: 'manual', apply: manual.keepUnnamed },
  { name: 'lone-index', kind: 'manual', apply: manual.keepLoneIndex },
  { name: 'outer-boilerplate', kind: 'manual', apply: manual.barOuterBoilerplate },
  { name: 'set-pieces', kind: 'other', apply: keepSetPieces },
  { name: 'teaser-line', kind: 'other', apply: dropTeaserLines },
  { name: 'teaser-box', kind: 'other', apply: dropTeaserBoxes },
  { name: 'headings', kind: 'other', apply: followSections },
  { name: 'title', apply: (verdicts, { title }) => title >= 0 && verdicts.set(title, true) },
  { name: 'inset-form', judge: inset.judgeForm },
  { name: 'inset-grid', judge: inset.judgeGrid },
  { name: 'inset-address', judge: inset.judgeAddress },
  { name: 'inset-card', judge: inset.judgeCard },
  { name: 'inset-list', judge: inset.judgeList },
  { name: 'inset-line', judge: inset.judgeLine },
  { name: 'repeated-title', kind: 'other', apply: dropTitleCopies },
  { name: 'repeated', kind: 'other', apply: dropCopies },
  { name: 'repeated-run', kind: 'other', apply: dropRepeatedRuns },
  { name: 'wordless', apply: followText },
];

export function applyRules(rules: readonly Rule[], verdicts: Verdicts, page: PageStatistics): void {
  // One kept inset brings the next within reach, so the rules for them share a pass.
  const insetRules = rules.filter((rule) => 'judge' in rule);
  for (const rule of rules) {
    if (rule.kind && rule.kind !== verdicts.kind) continue;
    verdicts.rule = rule.name;
    if ('apply' in rule) rule.apply(verdicts, page);
    else if (rule === insetRules[0]) inset.judgeInsets(insetRules, verdicts, page);
  }
}
