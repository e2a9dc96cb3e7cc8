import { isTag, isText, type Element } from 'domhandler';
import { isCodeLine } from '../../html/code.js';
import type { ContentIndex } from '../../html/content-index.js';
import { HEADING_TAGS, UNSEEN_TAGS, withoutControls } from '../../html/markup.js';
import { traverse } from '../../html/traverse.js';
import { oneLine } from '../../text/spaces.js';
import { create, labelLine, rewrite } from './edit.js';

/** The text of a listing, with one line end for each line, whether the page made it by text, `<br>` or a box. */
export function codeOf(listing: Element, index: ContentIndex): string {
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
    if (node.name === 'svg' || UNSEEN_TAGS.has(node.name) || index.kindOf(node)?.type === 'control') return false;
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

/** An API entry's declaration becomes one code span, so that its `*`, `_` and brackets read as they were typed. */
export function repairSignature(element: Element, index: ContentIndex): void {
  const code = [create('code', [oneLine(codeOf(element, index))])];
  if (HEADING_TAGS.has(element.name)) rewrite(element, element.name, code);
  else rewrite(element, 'div', [labelLine(code)]);
}
