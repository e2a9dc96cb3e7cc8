import type { Conversion } from '../model.js';
import { wordsOf } from '../convert/text/words.js';

/** Fewer new words than this are a label or a button, unless one of them is a number, such as a price. */
const MIN_ADDED_WORDS = 3;
/** A page the length of a book is dear to render, and it takes a sentence to earn that. */
const BOOK = { characters: 200_000, minAddedWords: 10 };
/** On a page this short, or in a heading or a table, one word is content unless it names a control. */
const SHORT_PAGE_CHARACTERS = 2000;
const HEADING_OR_ROW = /^(#+ |\|).*/gm;
const HEADING_OR_LINK = /^#+ |^\s*(- |\d+\. )?\[[^\]]*\]\(#/;
const WORDS_OF_A_PASSAGE = 8;
const CONTROL_WORD =
  /^(copy|copied|code|run|edit|share|print|show|hide|toggle|expand|collapse|all|more|top|link|permalink|anchor)$/;
const LINK_TARGET = /\]\([^)\s]*( "[^"]*")?\)/g;
const MARKUP = /^\s*(`{3,}\w*|\d+\.)|<\/?[a-z][^>]*>/gm;

/**
 * The words of `rendered` that `sent` and the plain text `leftOut` lack, each as often as it is lacking. A heading, a link
 * or a passage that only repeats a line of `sent` adds none, as in a table of contents or a carousel.
 */
export function addedWords(sent: string, rendered: string, leftOut = ''): string[] {
  if (sent === rendered) return [];
  const sentLines = sent.split('\n');
  const unmatched = countsOf(sentLines);
  const newLines = rendered.split('\n').filter((line) => !take(unmatched, line));
  if (newLines.length === 0) return [];
  const lostLines = sentLines.filter((line) => take(unmatched, line));
  const wordings = new Set(sentLines.filter(Boolean).map((line) => wordsIn(line).join(' ')));
  const isEcho = (line: string): boolean => {
    const words = wordsIn(line);
    return (HEADING_OR_LINK.test(line) || words.length >= WORDS_OF_A_PASSAGE) && wordings.has(words.join(' '));
  };
  const available = countsOf(wordsIn(lostLines.join('\n')).concat(wordsOf(leftOut.replaceAll('_', ' ').toLowerCase())));
  return wordsIn(newLines.filter((line) => !isEcho(line)).join('\n')).filter((word) => !take(available, word));
}

function countsOf(texts: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return counts;
}

/** Uses up one of `text`, if any is left. */
function take(counts: Map<string, number>, text: string): boolean {
  const count = counts.get(text) ?? 0;
  if (count > 0) counts.set(text, count - 1);
  return count > 0;
}

export function isGain(added: readonly string[], rendered = ''): boolean {
  const isBook = rendered.length > BOOK.characters;
  if (new Set(added).size >= (isBook ? BOOK.minAddedWords : MIN_ADDED_WORDS)) return true;
  if (added.some((word) => /\d/.test(word))) return true;
  const telling = added.filter((word) => !CONTROL_WORD.test(word));
  if (isBook || telling.length === 0) return false;
  if (rendered.length <= SHORT_PAGE_CHARACTERS) return true;
  const elsewhere = new Set(wordsIn(rendered.replace(HEADING_OR_ROW, '')));
  return telling.some((word) => !elsewhere.has(word));
}

/** Whether a script has cut a table into pages, taking away more than the pager that it added. */
export function isPagedDown(sent: Conversion, rendered: Conversion): boolean {
  if (rendered.quality.structure.after.rows >= sent.quality.structure.after.rows) return false;
  return addedWords(rendered.markdown, sent.markdown).length > addedWords(sent.markdown, rendered.markdown).length;
}

function wordsIn(markdown: string): string[] {
  return wordsOf(markdown.replace(LINK_TARGET, ' ').replace(MARKUP, ' ').replaceAll(/[\\_]/g, ' ').toLowerCase());
}
