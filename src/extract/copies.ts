import { oneLine } from '../text/spaces.js';
import type { Choice } from './choice.js';
import { Role } from './roles.js';

const MIN_PASSAGE_SIZE = 10;
/** A copy that scores this much is content in its own right. */
const OWN_RIGHT_SCORE = 0.9;
/** Where authors say the same thing twice on purpose. */
const MAY_REPEAT = Role.heading | Role.table | Role.code | Role.quote | Role.panel;

/**
 * Drops the weaker copy of a passage that two parts of the template both show, such as one for phones and one for wide
 * screens. Entries of one listing come from the same part, and keep the text that they share.
 */
export function dropCopies(choice: Choice, title: number): void {
  const { blocks, boxes } = choice.layout;
  const originals = new Map<number, number>();
  blocks.forEach(({ box, hash, size, text }, at) => {
    const { roles, context, path } = boxes[box]!;
    if (!choice.keep[at] || at === title || size < MIN_PASSAGE_SIZE || context & MAY_REPEAT || roles & Role.item)
      return;
    const earlier = originals.get(hash);
    if (earlier === undefined) return void originals.set(hash, at);
    const other = blocks[earlier]!;
    if (boxes[other.box]!.path === path || oneLine(other.text) !== oneLine(text)) return;
    const [original, copy] = choice.scores[at]! > choice.scores[earlier]! ? [at, earlier] : [earlier, at];
    if (choice.scores[copy]! >= OWN_RIGHT_SCORE) return;
    originals.set(hash, original);
    choice.bar(copy, copy + 1);
    choice.isCopy[copy] = 1;
  });
}
