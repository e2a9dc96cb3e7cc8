import { isTag, isText, type AnyNode, type Element, type ParentNode } from 'domhandler';
import { BLOCK_TAGS, UNSEEN_TAGS } from './html/markup.js';
import { createText, wrap } from './html/node.js';
import { walk } from './html/walk.js';
import { WIDGET } from './html/widgets.js';

const CELL = /^t[dh]$/;

const isBlock = (node: AnyNode | null): boolean =>
  node !== null && isTag(node) && (BLOCK_TAGS.has(node.name) || node.name === 'br') && !CELL.test(node.name);

/** The text of `root` as bare paragraphs, which no depth or oddity of markup can make hard to write. */
export function paragraphsOf(root: ParentNode, leftOut?: ReadonlySet<AnyNode>): Element {
  const lines = [''];
  walk(root, (node) => {
    if (leftOut?.has(node) || (isTag(node) && WIDGET in node.attribs)) return false;
    if (isBlock(node) || isBlock(node.prev)) lines.push('');
    if (isText(node)) lines[lines.length - 1] += node.data;
    if (!isTag(node)) return true;
    if (CELL.test(node.name)) lines[lines.length - 1] += ' ';
    // A lenient parser leaves the page inside a <head> that is never closed.
    return node.name === 'head' || !UNSEEN_TAGS.has(node.name);
  });
  const paragraphs = lines.filter((line) => /\S/.test(line)).map((line) => wrap('p', [createText(`${line}\n`)]));
  return wrap('body', paragraphs);
}
