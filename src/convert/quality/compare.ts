import { oneLine } from '../text/spaces.js';
import { hasWords, wordsOf } from '../text/words.js';
import type { WordLosses } from './grade.js';
import type { Survey } from './survey.js';
import { ALERT_NAMES, BLOCK_END, type Tally } from './tally.js';
import { LOST_PASSAGE } from './thresholds.js';

interface Comparison extends WordLosses {
  /** Blocks of text that are gone, the longest first. */
  readonly lostPassages: readonly string[];
  /** Table cells that stand in another column than they did. */
  readonly shiftedCells: readonly string[];
}

const NO_LOSS: Comparison = { recall: 1, noise: 0, lostWords: 0, addedWords: 0, lostPassages: [], shiftedCells: [] };

const lowerWordsOf = (text: string): string[] => wordsOf(text.toLowerCase());

/** For each key, how many more times it stands in `before` than in `after`. */
function balanceOf(before: readonly string[], after: readonly string[]): Map<string, number> {
  const balance = new Map<string, number>();
  // What both start and end with need not be counted.
  let [start, beforeEnd, afterEnd] = [0, before.length, after.length];
  while (start < beforeEnd && before[start] === after[start]) start++;
  while (beforeEnd > start && afterEnd > start && before[beforeEnd - 1] === after[afterEnd - 1]) {
    beforeEnd--;
    afterEnd--;
  }
  for (const key of before.slice(start, beforeEnd)) balance.set(key, (balance.get(key) ?? 0) + 1);
  for (const key of after.slice(start, afterEnd)) balance.set(key, (balance.get(key) ?? 0) - 1);
  return balance;
}

function findShiftedCells(before: Tally, after: Tally): string[] {
  const stays = ({ column, text }: Tally['cells'][number], at: number): boolean =>
    after.cells[at]?.column === column && after.cells[at].text === text;
  if (before.cells.every(stays)) return [];
  const keysOf = ({ cells }: Tally): string[] => cells.map(({ column, text }) => `${column} ${text}`);
  const textOf = (key: string): string => key.slice(key.indexOf(' ') + 1);
  const balance = [...balanceOf(keysOf(before), keysOf(after))];
  const arrived = new Set(balance.filter(([, count]) => count < 0).map(([key]) => textOf(key)));
  for (const text of before.spanningCells) arrived.delete(text);
  return balance.flatMap(([key, count]) =>
    count > 0 && arrived.has(textOf(key)) ? Array<string>(count).fill(textOf(key)) : [],
  );
}

function findLostPassages(text: string, balance: ReadonlyMap<string, number>): string[] {
  const isLost = (block: string): boolean => {
    const words = lowerWordsOf(block);
    if (words.length < LOST_PASSAGE.minWords) return false;
    const taken = new Map<string, number>();
    for (const word of words)
      if ((taken.get(word) ?? 0) < (balance.get(word) ?? 0)) taken.set(word, (taken.get(word) ?? 0) + 1);
    return [...taken.values()].reduce((sum, count) => sum + count, 0) >= words.length * LOST_PASSAGE.minShare;
  };
  return text
    .split(BLOCK_END)
    .filter(isLost)
    .sort((a, b) => b.length - a.length);
}

/** Compares two surveys as bags of words. A word in the wrong column has not arrived. */
export function compare(before: Survey, after: Tally): Comparison {
  const written = after.text();
  const shown = [before.text(), ...before.setAside.proseMissingFrom(written)].join(BLOCK_END);
  const shiftedCells = findShiftedCells(before, after);
  // Most pages come through letter for letter, and need not be split into words.
  if (shiftedCells.length === 0 && hasWords(shown) && oneLine(shown) === oneLine(written)) return NO_LOSS;
  const [wordsBefore, wordsAfter] = [lowerWordsOf(shown), lowerWordsOf(written)];
  const balance = balanceOf(wordsBefore, wordsAfter);
  let optional: Set<string> | undefined;
  let [lostWords, addedWords] = [0, 0];
  for (const [word, count] of balance) {
    if (count > 0) lostWords += count;
    if (count >= 0) continue;
    optional ??= new Set(lowerWordsOf([...before.optional, ...before.spanningCells, ALERT_NAMES].join(' ')));
    if (!optional.has(word)) addedWords -= count;
  }
  const lostPassages = lostWords >= LOST_PASSAGE.minWords ? findLostPassages(shown, balance) : [];
  lostWords = Math.min(lostWords + wordsOf(shiftedCells.join(' ')).length, wordsBefore.length);
  return {
    recall: wordsBefore.length > 0 ? 1 - lostWords / wordsBefore.length : null,
    noise: wordsAfter.length > 0 ? addedWords / wordsAfter.length : null,
    lostWords,
    addedWords,
    lostPassages,
    shiftedCells,
  };
}
