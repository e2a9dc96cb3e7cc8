import { isTag, isText } from 'domhandler';
import { BLOCK_TAGS, labelOf, tagSet, UNSEEN_TAGS } from '../html/markup.js';
import { traverse } from '../html/traverse.js';
import { readBack } from './read-back.js';

const LINE_TAGS = tagSet('br li tr thead tbody');
/** Superscripts that mean the same on the line. Any other gets a caret, or 2⁷ would be 27. */
const READS_FLAT = /^(?:st|nd|rd|th|[®™©*†]|\[.*\])$/;
/** From the narrowest gap to the widest. */
const GAPS = ['', ' ', '\n', '\n\n'];
const [NONE, SPACE, LINE, PARAGRAPH] = [0, 1, 2, 3];

/** The text of the rendered Markdown: no link targets or image text. Tabs part a table's cells. */
export function plainTextOf(markdown: string): string {
  let text = '';
  let gap = NONE;
  let inPre = false;
  let inCell = false;
  let atCellStart = false;
  const widen = (to: number): void => void (gap = Math.max(gap, inCell && !inPre ? SPACE : to));
  const write = (words: string): void => {
    if (text && !(atCellStart && gap === SPACE)) text += GAPS[gap] ?? '';
    text += words;
    gap = NONE;
    atCellStart = false;
  };
  traverse(readBack(markdown), (node) => {
    if (isText(node)) {
      if (inPre) write(node.data.replace(/\n$/, ''));
      else {
        if (/^\s/.test(node.data)) widen(SPACE);
        if (node.data.trim()) write(node.data.trim());
        if (/\s$/.test(node.data)) widen(SPACE);
      }
    }
    if (!isTag(node)) return undefined;
    const { name } = node;
    if (UNSEEN_TAGS.has(name)) return false;
    if (name === 'sup' && !READS_FLAT.test(labelOf(node) ?? '')) write('^');
    if (name === 'img') widen(SPACE);
    if (name === 'td' || name === 'th') {
      const wasInCell = inCell;
      if (gap === SPACE) gap = NONE;
      if (node.prev && (isTag(node.prev) || node.prev.prev)) write('\t');
      inCell = atCellStart = true;
      return () => void (inCell = wasInCell);
    }
    if (!BLOCK_TAGS.has(name) && name !== 'br') return undefined;
    const isNestedList =
      (name === 'ul' || name === 'ol') && node.parent && isTag(node.parent) && node.parent.name === 'li';
    const around = LINE_TAGS.has(name) || isNestedList ? LINE : PARAGRAPH;
    inPre = name === 'pre';
    widen(around);
    return () => {
      widen(around);
      inPre = false;
    };
  });
  return text;
}
