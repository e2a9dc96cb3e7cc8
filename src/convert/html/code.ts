import { isTag, isText, type ChildNode, type Element } from 'domhandler';
import { isGutter } from './ui-controls.js';
import {
  BLOCK_TAGS,
  elementAfter,
  findNear,
  HEADING_TAGS,
  labelOf,
  LAYOUT,
  parentOf,
  tagSet,
  withClass,
} from './markup.js';
import { textOf } from './walk.js';

const PREFORMATTED_TAGS = tagSet('pre xmp listing plaintext');
const LISTING_PARENTS = tagSet('p div blockquote figure');
const BADGE_MAX_WRAPPERS = 4;
const linedListings = new WeakMap<Element, boolean>();
const hasEditorClass = withClass('cm-content CodeMirror-code w3-code');
const hasCodeCellClass = withClass(String.raw`\S*code\S* lntd`);
const hasLineClass = withClass('line token-line code-line ec-line cm-line giallo-l');
const hasSphinxClass = withClass('sig sig-object');
const hasRustdocClass = withClass('code-header');
const hasSignatureClass = withClass('member-signature type-signature memproto');
const hasSignaturePartClass = withClass('descname sig-name');
const hasDoxygenClass = withClass('fragment');

/** The cell of line numbers that opens a table made by a highlighter. */
export function gutterOf(table: Element): Element | undefined {
  const cell = findNear(table, 8, ({ name }) => name === 'td' || name === 'th');
  const beside = cell && elementAfter(cell);
  if (!cell || !beside || elementAfter(beside)) return undefined;
  const holdsPre = (element: Element): boolean => !!findNear(element, 6, ({ name }) => name === 'pre');
  if (!holdsPre(beside) && !hasCodeCellClass(beside)) return undefined;
  if (isGutter(cell) || findNear(cell, 6, isGutter)) return cell;
  const row = parentOf(cell);
  return row && !elementAfter(row) && holdsPre(cell) && /^[\d\s]+$/.test(textOf(cell)) ? cell : undefined;
}

/** A `<code>` of several lines that stands alone, as blogs write a listing without `<pre>`. */
function isBareListing(code: Element, isInLayoutTable: boolean): boolean {
  const parent = parentOf(code);
  if (!parent || parent.children.length > 3) return false;
  if (!LISTING_PARENTS.has(parent.name) && !(isInLayoutTable && parent.name === 'td')) return false;
  if (parent.children.some((child) => child !== code && (!isText(child) || child.data.trim()))) return false;
  const keepsLines = /white-space:\s*pre/.test(code.attribs.style ?? '');
  return code.children.some((child) => {
    if (isText(child)) return keepsLines && child.data.includes('\n');
    return isTag(child) && (child.name === 'br' ? !!child.prev && !!child.next : isCodeLine(child));
  });
}

/** A one-line `<pre>` inside a heading, as Swagger UI sets a version number. */
function isBadge(pre: Element): boolean {
  let outer = parentOf(pre);
  for (let up = 1; outer && up < BADGE_MAX_WRAPPERS && !BLOCK_TAGS.has(outer.name); up++) outer = parentOf(outer);
  return !!outer && HEADING_TAGS.has(outer.name) && labelOf(pre)?.includes('\n') === false;
}

/** Whether the element is one whole listing, however its highlighter marks it up. */
export function isCodeBlock(element: Element, isInLayoutTable = false): boolean {
  switch (element.name) {
    case 'table':
      return gutterOf(element) !== undefined;
    case 'code':
      return isBareListing(element, isInLayoutTable);
    case 'div':
      return hasEditorClass(element) || (hasDoxygenClass(element) && !!findNear(element, 2, hasLineClass));
    default:
      return PREFORMATTED_TAGS.has(element.name) && !isBadge(element);
  }
}

/** A `<pre>` of nothing but several `<code>`s has one for each line, unless it has line ends of its own. */
function isOneOfLines(code: Element): boolean {
  const pre = parentOf(code);
  if (pre?.name !== 'pre' || pre.children.length < 2) return false;
  let isLined = linedListings.get(pre);
  const isLine = (node: ChildNode): boolean => isTag(node) && node.name === 'code' && !/\n./s.test(textOf(node));
  if (isLined === undefined)
    linedListings.set(
      pre,
      (isLined = pre.children.every((node) => isLine(node) || (isText(node) && /^\n\s*$/.test(node.data)))),
    );
  return isLined;
}

/** Inside a listing, whether the element takes a line of its own. */
export function isCodeLine(element: Element): boolean {
  if (element.attribs[LAYOUT] === 'block') return true;
  if (element.name === 'code') return isOneOfLines(element);
  if (element.name === 'span') return element.attribs['data-line'] !== undefined || hasLineClass(element);
  return BLOCK_TAGS.has(element.name) && element.name !== 'td';
}

/** The declaration that heads an entry of an API reference, in Sphinx, Javadoc, Doxygen or rustdoc. */
export function isSignature(element: Element): boolean {
  if (element.name === 'dt') return hasSphinxClass(element) || !!findNear(element, 12, hasSignaturePartClass);
  return element.name === 'div'
    ? hasSignatureClass(element)
    : HEADING_TAGS.has(element.name) && hasRustdocClass(element);
}
