import type { Conversion } from '../model.js';
import { wordsOf } from '../convert/text/words.js';
import { without } from './render/without.js';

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
  const [sentLines, renderedLines] = [sent.split('\n'), rendered.split('\n')];
  const newLines = without(renderedLines, sentLines);
  if (newLines.length === 0) return [];
  const lostLines = without(sentLines, renderedLines);
  const wordings = new Set(sentLines.filter(Boolean).map((line) => wordsInMarkdown(line).join(' ')));
  const isRepeat = (line: string): boolean => {
    const words = wordsInMarkdown(line);
    return (HEADING_OR_LINK.test(line) || words.length >= WORDS_OF_A_PASSAGE) && wordings.has(words.join(' '));
  };
  const available = wordsInMarkdown(lostLines.join('\n')).concat(wordsOf(leftOut.replaceAll('_', ' ').toLowerCase()));
  return without(wordsInMarkdown(newLines.filter((line) => !isRepeat(line)).join('\n')), available);
}

export function isGain(added: readonly string[], rendered = ''): boolean {
  const isBook = rendered.length > BOOK.characters;
  if (new Set(added).size >= (isBook ? BOOK.minAddedWords : MIN_ADDED_WORDS)) return true;
  if (added.some((word) => /\d/.test(word))) return true;
  const telling = added.filter((word) => !CONTROL_WORD.test(word));
  if (isBook || telling.length === 0) return false;
  if (rendered.length <= SHORT_PAGE_CHARACTERS) return true;
  const elsewhere = new Set(wordsInMarkdown(rendered.replace(HEADING_OR_ROW, '')));
  return telling.some((word) => !elsewhere.has(word));
}

/** Whether a script has cut a table into pages, taking away more than the pager that it added. */
export function isPagedDown(sent: Conversion, rendered: Conversion): boolean {
  if (rendered.quality.structure.after.rows >= sent.quality.structure.after.rows) return false;
  return addedWords(rendered.markdown, sent.markdown).length > addedWords(sent.markdown, rendered.markdown).length;
}

function wordsInMarkdown(markdown: string): string[] {
  return wordsOf(markdown.replace(LINK_TARGET, ' ').replace(MARKUP, ' ').replaceAll(/[\\_]/g, ' ').toLowerCase());
}
