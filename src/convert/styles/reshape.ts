import { isTag, isText, type AnyNode, type ChildNode, type Element } from 'domhandler';
import { BLOCK_TAGS, INLINE_CODE_TAGS, labelOf, LAYOUT, tagSet } from '../html/markup.js';
import { adopt, createElement, createText } from '../html/node.js';
import type { Leave } from '../html/traverse.js';
import { ariaItemsOf, isItem, makeList } from './box-lists.js';
import { planListing } from './box-listings.js';
import { planTable } from './box-tables.js';
import { NO_STYLE, type Cascade } from './cascade.js';
import type { Style } from './rule.js';

const BLOCK_DISPLAY = /^(?:block|flex|grid|flow-root|list-item|table|table-row|-webkit-box)\b(?!-)/;
const KEEPS_LINES = /^(?:pre|break-spaces)/;
const CODE_TAGS = tagSet('pre xmp listing plaintext');
/** These may bear on the layout though they have no style. */
const SHAPED_TAGS = new Set(['div', ...CODE_TAGS, ...INLINE_CODE_TAGS]);
/** Their own rules say where they stand. */
const UNMOVED_TAGS = tagSet('br img picture input source rt sub sup');

const isInline = ({ name }: Element): boolean => !BLOCK_TAGS.has(name) && !UNMOVED_TAGS.has(name);

/** A first letter, a currency's sign or a letter of an animated word belongs to what it touches. */
function isFragment(node: AnyNode): boolean {
  const text = isText(node) ? node.data.trim() : isTag(node) ? labelOf(node) : '';
  return text?.length === 1 && !/\d/.test(text);
}

/** Notes on one walk how elements are laid out, and then says so in the markup. */
export class Reshaper {
  readonly #edits: (() => void)[] = [];
  /** Those that need a space on each side. */
  readonly #apart = new Set<ChildNode>();
  /** Those that need one before them. */
  readonly #spaced = new Set<ChildNode>();
  readonly #listParents = new Map<Element, Set<Element>>();
  #keepsLines = false;
  #inCode: 'block' | 'line' | undefined;

  constructor(private readonly cascade: Cascade) {}

  enter(element: Element, style: Style): Leave {
    const { name, attribs } = element;
    if (this.#inCode) {
      // A line number is a block of its own too, but it has the line's text beside it.
      if (this.#inCode === 'block' && name === 'span' && style.display === 'block') attribs[LAYOUT] = 'block';
      return undefined;
    }
    const keptLines = this.#keepsLines;
    if (style === NO_STYLE && !keptLines && !SHAPED_TAGS.has(name) && !(name === 'span' && attribs['data-as']))
      return undefined;
    const keepsLines = style.whiteSpace ? KEEPS_LINES.test(style.whiteSpace) : keptLines;
    const listing = CODE_TAGS.has(name) ? undefined : planListing(element, style, this.cascade);
    if (listing) this.#edits.push(listing);
    else this.#place(element, style);
    if (listing || CODE_TAGS.has(name) || INLINE_CODE_TAGS.has(name)) {
      this.#inCode = listing || CODE_TAGS.has(name) ? 'block' : 'line';
      return () => (this.#inCode = undefined);
    }
    if (keepsLines && element.children.some(hasLineEnd)) this.#edits.push(() => breakLines(element));
    if (keepsLines === keptLines) return undefined;
    this.#keepsLines = keepsLines;
    return () => (this.#keepsLines = keptLines);
  }

  spaceBefore(element: Element): void {
    this.#spaced.add(element);
  }

  /** Returns whether the page has new elements. */
  finish(): boolean {
    for (const parent of new Set(Array.from([...this.#apart, ...this.#spaced], (node) => node.parent!)))
      adopt(
        parent,
        parent.children.flatMap((node) =>
          this.#apart.has(node) ? spaced(node) : this.#spaced.has(node) ? [createText(' '), node] : node,
        ),
      );
    for (const edit of this.#edits) edit();
    for (const [parent, items] of this.#listParents) makeList(parent, items);
    return this.#edits.length + this.#listParents.size > 0;
  }

  #place(element: Element, style: Style): void {
    const { name, attribs, children } = element;
    const { display = '', marker } = style;
    if (name === 'ol' && marker) attribs[LAYOUT] = marker;
    if (name === 'span' && attribs['data-as'] === 'p') this.#edits.push(() => (element.name = 'p'));
    if (isItem(element, style)) {
      const parent = element.parent as Element;
      this.#listParents.set(parent, (this.#listParents.get(parent) ?? new Set<Element>()).add(element));
    }
    const items = attribs.role ? ariaItemsOf(element) : [];
    if (items.length > 1) this.#listParents.set(element, new Set(items));
    if (!display) return;
    const table = display.endsWith('table') && name !== 'table' && planTable(element, this.cascade);
    if (table) this.#edits.push(table);
    if (isInline(element) && (BLOCK_DISPLAY.test(display) || display === 'table-cell')) {
      this.#apart.add(element);
      if (display !== 'table-cell' && !this.#isInRow(element)) attribs[LAYOUT] = 'block';
    }
    if (display.startsWith('inline-') && this.#followsBox(element)) this.#spaced.add(element);
    if (children.length < 2 || !/flex$|grid$/.test(display)) return;
    for (const child of children) {
      if (!isTag(child) || !isInline(child) || labelOf(child) === '') continue;
      const isColumn = display === 'flex' && style.direction === 'column';
      if (isColumn) child.attribs[LAYOUT] = 'block';
      if (isColumn || ![child.prev, child, child.next].some((node) => node && isFragment(node))) this.#apart.add(child);
    }
  }

  /** Tags and badges touch in the markup, and their margins part them. */
  #followsBox(element: Element): boolean {
    const { prev } = element;
    if (!prev || !isTag(prev) || !this.cascade.styleOf(prev).display?.startsWith('inline-')) return false;
    return [prev, element].every((box) => isInline(box) && (labelOf(box)?.length ?? 2) > 1);
  }

  /** Whether what holds the element keeps it on a line with its neighbours. */
  #isInRow(element: Element): boolean {
    for (let at = element.parent; at && isTag(at); at = at.parent) {
      const { display = '', direction } = this.cascade.styleOf(at);
      if (display.startsWith('inline-') || (display === 'flex' && direction !== 'column')) return true;
      if (display || at.children.length > 1 || !isInline(at)) break;
    }
    return false;
  }
}

const spaced = (node: ChildNode): ChildNode[] => [createText(' '), node, createText(' ')];

const hasLineEnd = (node: AnyNode): boolean => isText(node) && node.data.includes('\n') && /\S/.test(node.data);

function breakLines(element: Element): void {
  const linesOf = (text: string): ChildNode[] =>
    text.split('\n').flatMap((line, at) => (at > 0 ? [createElement('br'), createText(line)] : [createText(line)]));
  adopt(
    element,
    element.children.flatMap((node) => (isText(node) && hasLineEnd(node) ? linesOf(node.data) : node)),
  );
}
