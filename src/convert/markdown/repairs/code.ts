import { isTag, isText, type Element } from 'domhandler';
import { isListingChrome } from '../../html/ui-controls.js';
import { gutterOf, isCodeBlock, isCodeLine, isSignature } from '../../html/code.js';
import { findNear, HEADING_TAGS, UNSEEN_TAGS, withoutControls } from '../../html/markup.js';
import { traverse } from '../../html/traverse.js';
import { oneLine } from '../../text/spaces.js';
import { create, erase, labelLine, rewrite } from './edit.js';
import { languageOf } from './languages.js';

/** The text of a listing, with one line end for each line, whether the page made it by text, `<br>` or a box. */
function codeOf(listing: Element): string {
  const parts: string[] = [];
  let atLineStart = true;
  let owesLineEnd = false;
  const write = (text: string): void => {
    if (!text) return;
    if (owesLineEnd && !text.startsWith('\n')) parts.push('\n');
    parts.push(text);
    owesLineEnd = false;
    atLineStart = text.endsWith('\n');
  };
  const gutter = listing.name === 'table' ? gutterOf(listing) : undefined;
  // Outside <pre>, white space between the boxes only lays out the HTML.
  let preformatted = listing.name === 'table' || listing.name === 'div' ? 0 : 1;
  traverse(listing, (node) => {
    if (isText(node)) {
      const afterBreak = listing.name === 'code' && node.prev && isTag(node.prev) && node.prev.name === 'br';
      if (afterBreak) write(node.data.replace(/^\n/, ''));
      else if (preformatted || node.data.trim() || !node.data.includes('\n')) write(node.data);
    }
    if (!isTag(node)) return false;
    if (node === listing) return undefined;
    if (node === gutter || node.name === 'svg' || UNSEEN_TAGS.has(node.name) || isListingChrome(node)) return false;
    if (node.name === 'br') write('\n');
    if (node.name === 'sup') write('^');
    if (!isCodeLine(node)) return undefined;
    if (owesLineEnd || !atLineStart) write('\n');
    const start = parts.length;
    const isPre = node.name === 'pre';
    if (isPre) preformatted++;
    return () => {
      if (isPre) preformatted--;
      owesLineEnd = !atLineStart || parts.length === start;
    };
  });
  return withoutControls(parts.join(''))
    .replace(/\r\n?/g, '\n')
    .replace(/\n[ \t]*$/, '');
}

/** Reduces a listing to its text and language. */
export function repairCodeBlock(element: Element): boolean {
  if (!isCodeBlock(element)) return false;
  const code = codeOf(element);
  const isMeant = code.trim() || findNear(element, 1, ({ name }) => name === 'code');
  if (isMeant) rewrite(element, '#code', [], { code, language: languageOf(element) });
  else erase(element);
  return true;
}

/** An API entry's declaration becomes one code span, so that its `*`, `_` and brackets read as they were typed. */
export function repairSignature(element: Element): boolean {
  if (!isSignature(element)) return false;
  const declaration = oneLine(codeOf(element));
  const code = [create('code', [declaration])];
  if (HEADING_TAGS.has(element.name)) rewrite(element, element.name, code);
  else rewrite(element, 'div', [labelLine(code)]);
  return true;
}
