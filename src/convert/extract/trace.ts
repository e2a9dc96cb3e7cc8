import { isTag, isText, type AnyNode } from 'domhandler';
import { walk } from '../html/walk.js';
import { oneLine } from '../text/spaces.js';
import { wordsOf } from '../text/words.js';
import type { Choice } from './choice.js';
import { isUnseen, Role, rolesOf } from './roles.js';

export interface DroppedBlock {
  readonly text: string;
  readonly words: number;
  readonly reason: string;
  /** The chance that it was content; absent when a selector or the page's own markup settled that. */
  readonly score?: number;
  /** It is a sentence that leaves a gap inside the content. */
  readonly leavesGap?: true;
}

const REASONS: readonly (readonly [roles: number, reason: string])[] = [
  [Role.hidden, 'hidden'],
  [Role.dialog, 'dialog'],
  [Role.navigation, 'navigation'],
  [Role.namedComments, 'comments'],
  [Role.footer, 'footer'],
  [Role.aside, 'sidebar'],
  [Role.header, 'header'],
  [Role.form, 'form'],
];

/** Markup can be wrong about a passage this long, so the model's opinion of it is reported all the same. */
const PASSAGE_WORDS = 20;

/** Names the plainest sign that a block is not content. */
export function reasonFor(choice: Choice, at: number): string {
  const { size, linkSize } = choice.layout.blocks[at]!;
  const context = choice.contextOf(at);
  if (choice.isCopy[at]) return 'repeated';
  for (const [roles, reason] of REASONS) if (context & roles) return reason;
  if (size === 0) return 'beside dropped text';
  return linkSize > size / 2 ? 'links' : 'unlike the content';
}

export function traceChoice(choice: Choice): DroppedBlock[] {
  const dropped: DroppedBlock[] = [];
  choice.layout.blocks.forEach(({ text, words }, at) => {
    if (choice.keep[at] || words === 0) return;
    const block = { text: oneLine(text), words, reason: reasonFor(choice, at) };
    const isSettled =
      choice.isCopy[at] ||
      (choice.barred[at] && (words < PASSAGE_WORDS || choice.contextOf(at) & (Role.hidden | Role.dialog)));
    const score = Math.round(choice.scores[at]! * 1000) / 1000;
    if (choice.inGap[at]) dropped.push({ ...block, score, leavesGap: true });
    else dropped.push(isSettled ? block : { ...block, score });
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
