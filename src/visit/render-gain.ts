import { wordsOf } from '../text/words.js';

/** Fewer new words than this are a label or a button, unless one of them is a number, such as a price. */
const MIN_ADDED_WORDS = 3;
/** A page the length of a book is dear to render, and it takes a sentence to earn that. */
const BOOK = { characters: 200_000, minAddedWords: 10 };
const LINK_TARGET = /\]\([^)\s]*( "[^"]*")?\)/g;
const MARKUP = /^\s*(`{3,}\w*|\d+\.)|<\/?[a-z][^>]*>/gm;

/** The words of `rendered` that `sent` lacks, each as often as it is lacking. Both are Markdown. */
export function addedWords(sent: string, rendered: string): string[] {
  if (sent === rendered) return [];
  const available = new Map<string, number>();
  for (const word of wordsIn(sent)) available.set(word, (available.get(word) ?? 0) + 1);
  return wordsIn(rendered).filter((word) => {
    const count = available.get(word) ?? 0;
    available.set(word, count - 1);
    return count <= 0;
  });
}

export function isGain(added: readonly string[], rendered = ''): boolean {
  const enough = rendered.length > BOOK.characters ? BOOK.minAddedWords : MIN_ADDED_WORDS;
  return new Set(added).size >= enough || added.some((word) => /\d/.test(word));
}

function wordsIn(markdown: string): string[] {
  return wordsOf(markdown.replace(LINK_TARGET, ' ').replace(MARKUP, ' ').replaceAll(/[\\_]/g, ' ').toLowerCase());
}
