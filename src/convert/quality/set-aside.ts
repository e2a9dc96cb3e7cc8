import { isTag, isText, type Element } from 'domhandler';
import { parentOf, UNSEEN_TAGS } from '../html/markup.js';
import { traverse } from '../html/traverse.js';
import { textOf } from '../html/walk.js';
import { wordsOf } from '../text/words.js';
import { PROSE } from './thresholds.js';

const lettersOf = (text: string): string[] => wordsOf(text.toLowerCase().replace(/[\d_]/g, ' '));
const pairsOf = (words: readonly string[]): string[] => words.slice(1).map((word, at) => `${words[at]} ${word}`);
/** A lone letter is a sign, unless its script has no case: then it is part of a word. */
const weightOf = (word: string): number => (word.length > 1 ? 1 : /\p{Lo}/u.test(word) ? PROSE.wordsPerCharacter : 0);
const lengthOf = (words: readonly string[]): number => words.reduce((sum, word) => sum + weightOf(word), 0);
const isPressable = (element: Element | undefined): boolean => element?.name === 'a' || element?.name === 'button';

/**
 * The text that the writer drops on purpose: controls, line numbers, the typeset copy of a formula. It is judged again
 * here by its words alone, with none of the class names and labels that it was dropped for.
 */
export class SetAside {
  readonly #passages: { text: string; words: string[]; minWords: number }[] = [];
  #tex = '';

  add(element: Element, tex = ''): void {
    if (tex) this.#tex += ` ${tex}`;
    let loose = '';
    traverse(element, (node) => {
      if (isText(node)) loose += `${node.data} `;
      if (!isTag(node) || UNSEEN_TAGS.has(node.name) || node.name === 'svg' || node.name === 'math') return false;
      if (!isPressable(node)) return undefined;
      this.#keep(textOf(node), PROSE.minLabelWords);
      return false;
    });
    // As in "(opens in a new tab)", which only a screen reader says.
    const isInLabel = isPressable(parentOf(element)) || isPressable(parentOf(parentOf(element) ?? element));
    this.#keep(loose, isInLabel ? PROSE.minLabelWords : PROSE.minWords);
  }

  /** The passages that are too long for a label, are no part of a formula, and do not stand in `written`. */
  proseMissingFrom(written: string): string[] {
    if (this.#passages.length === 0) return [];
    const inTex = new Set(lettersOf(this.#tex));
    const pairs = new Set(pairsOf(lettersOf(written)));
    return this.#passages.flatMap(({ text, words, minWords }) => {
      const isProse = lengthOf(words.filter((word) => !inTex.has(word))) >= minWords;
      return isProse && pairsOf(words).filter((pair) => pairs.has(pair)).length < (words.length - 1) * PROSE.twinShare
        ? text
        : [];
    });
  }

  #keep(text: string, minWords: number): void {
    if (text.length < minWords) return;
    const words = lettersOf(text);
    if (lengthOf(words) >= minWords) this.#passages.push({ text, words, minWords });
  }
}
