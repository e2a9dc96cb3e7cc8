import { isTag, isText, type AnyNode } from 'domhandler';
import { walk } from '../html/walk.js';
import { oneLine } from '../text/spaces.js';
import { wordsOf } from '../text/words.js';
import { isUnseen, Role, rolesOf } from './roles.js';
import type { Verdicts } from './verdicts.js';

export interface DroppedBlock {
  readonly text: string;
  readonly words: number;
  /** The name of the rule that dropped it. */
  readonly reason: string;
  /** The chance that it was content; absent when a selector or the page's own markup decided. */
  readonly score?: number;
  /** It is a sentence that leaves a gap inside the content. */
  readonly leavesGap?: true;
}

/** Markup can be wrong about a passage this long, so the model's opinion of it is reported all the same. */
const PASSAGE_WORDS = 20;

export function traceVerdicts({ layout, keep, barred, inGap, scores, decidedBy }: Verdicts): DroppedBlock[] {
  const dropped: DroppedBlock[] = [];
  layout.blocks.forEach((block, at) => {
    const { words, context } = block;
    if (keep[at] || words === 0) return;
    const text = oneLine(block.text);
    const reason = decidedBy[at]!;
    const score = Math.round(scores[at]! * 1000) / 1000;
    const isSure = words < PASSAGE_WORDS || reason.startsWith('repeated') || context & (Role.hidden | Role.dialog);
    if (inGap[at]) dropped.push({ text, words, reason, score, leavesGap: true });
    else dropped.push(barred[at] && isSure ? { text, words, reason } : { text, words, reason, score });
  });
  return dropped;
}

/** The trace of a node that the user's selectors dropped. */
export function traceNode(root: AnyNode, reason: string): DroppedBlock {
  let text = '';
  const read = (node: AnyNode): boolean => {
    if (isText(node)) text += node.data;
    if (!isTag(node) || isUnseen(node)) return false;
    const roles = rolesOf(node);
    if (roles & Role.block) text += ' ';
    return !(roles & (Role.hidden | Role.media));
  };
  if (read(root)) walk(root, read);
  return { text: oneLine(text), words: wordsOf(text).length, reason };
}
