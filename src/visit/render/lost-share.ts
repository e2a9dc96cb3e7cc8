import { wordsOf } from '../../convert/text/words.js';

const LONGEST_LABEL_WORDS = 4;

/** For the agent's own HTML, in which every `<` opens a tag. */
export function wordsInHtml(html: string): string[] {
  return wordsOf(html.replace(/<[^<>]*>/g, ' '));
}

/** The share of one copy's words that a later copy lacks. */
export function lostShare(before: string, after: string): number {
  const remaining = new Set(wordsInHtml(after));
  const words = wordsInHtml(before);
  const lost = words.filter((word) => !remaining.has(word)).length;
  // The label of the pressed button goes with it, which on a short page is a large share.
  return lost <= LONGEST_LABEL_WORDS ? 0 : lost / words.length;
}
