import { isTag, isText, type ChildNode, type Element, type Text } from 'domhandler';
import type { Selection } from '../extract/index.js';
import { onceEach } from '../extract/once-each.js';
import { isUnseen, Role, rolesOf } from '../extract/roles.js';
import { oneLine } from '../text/spaces.js';
import { shapeOf } from './shapes.js';

/** A visible element and its measurements. Parts are numbered in document order. */
export interface Part {
  readonly element: Element;
  readonly parent: Part | undefined;
  readonly children: Part[];
  readonly depth: number;
  /** It and its descendants have the numbers from `at` up to, but not including, `end`. */
  readonly at: number;
  end: number;
  /** Its own roles, and those with its ancestors'. */
  readonly roles: number;
  readonly context: number;
  /** Its class, id and microdata property. */
  readonly names: string;
  /** Equal for the parts that one line of a template made. */
  readonly shape: number;
  /** The link that it is, or stands in. */
  link: Part | undefined;
  /** It is, or stands in, a signature, a row of reactions or a button. */
  readonly isTrimming: boolean;
  /** The selection leaves all of it out. */
  readonly isCut: boolean;
  /** The length of its text, in English words or their equivalent. */
  size: number;
  /** The same, without links and trimmings. */
  prose: number;
  /** The part of the prose that the selection keeps. */
  kept: number;
}

/** A text short enough to be a name, a date or a price. */
export interface Label {
  readonly node: Text;
  readonly text: string;
  /** The short text before it. */
  readonly before: string;
  readonly part: Part;
  /** The number of its part. */
  readonly at: number;
}

export interface Parts {
  readonly all: readonly Part[];
  /** In the order of their parts. */
  readonly labels: readonly Label[];
}

const TRIMMING =
  /(?:^|\s)(?!(?:has|no|with|is|show)[-_])\S*?(?:signature|(?:\b|_)sig(?:n|\d*)(?:\s|$)|reactions|likes-?(?:summary|bar)|last-?edit|expand-?link|quote-?expand|post\w*-?buttons|comment-?form(?:\s|$)|\brespond\b|sr-only|visually-?hidden|screen-?reader)/i;
const MAY_BE_TRIMMING = /sig|react|likes|edit|expand|buttons|form|respond|sr-only|hidden|reader/i;
const WIDE = /[\u2e80-\ud7ff]/;
const MAX_LABEL_LENGTH = 80;
const CHARACTERS_PER_WORD = { narrow: 6, wide: 2 };

export const contains = (outer: Part, { at }: Part): boolean => at >= outer.at && at < outer.end;

/** The lowest part that holds both. */
export function commonAncestor(a: Part, b: Part): Part {
  while (!contains(a, b)) a = a.parent!;
  return a;
}

/** The part and its ancestors, from the inside out, for as long as they pass the test. */
export function ancestry(part: Part | undefined, passes: (part: Part) => boolean = () => true): Part[] {
  const line = [];
  for (; part && passes(part); part = part.parent) line.push(part);
  return line;
}

/** The nearest of the part and its ancestors that passes the test. */
export function closest(part: Part | undefined, passes: (part: Part) => unknown): Part | undefined {
  while (part && !passes(part)) part = part.parent;
  return part;
}

/** A part, or something in it. */
interface Numbered {
  readonly at: number;
}

export const inOrder = (a: Numbered, b: Numbered): number => a.at - b.at;

/** Where the first item numbered `at` or more stands, in a list in document order. */
export function firstFrom(items: readonly Numbered[], at: number): number {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if (items[middle]!.at < at) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The items that stand in a part, from a list in document order. */
export const within = <Item extends Numbered>(items: readonly Item[], { at, end }: Part): Item[] =>
  items.slice(firstFrom(items, at), firstFrom(items, end));

export const countWithin = (items: readonly Numbered[], { at, end }: Part): number =>
  firstFrom(items, end) - firstFrom(items, at);

function partOf(element: Element, roles: number, parent: Part | undefined, at: number, isCut: boolean): Part {
  const { class: classes, id, itemprop } = element.attribs;
  const names = (classes ?? '') + (id ? ` ${id}` : '') + (itemprop ? ` ${itemprop}` : '');
  // In a listing of code, such names are a highlighter's.
  const context = (parent?.context ?? 0) | roles;
  const isNamed = names && parent && !(context & Role.code) && MAY_BE_TRIMMING.test(names) && TRIMMING.test(names);
  const part: Part = {
    element,
    parent,
    children: [],
    depth: parent ? parent.depth + 1 : 0,
    at,
    end: at + 1,
    roles,
    context,
    names,
    shape: shapeOf(element),
    link: parent?.link,
    isTrimming: !!(parent?.isTrimming || isNamed || element.name === 'button'),
    isCut,
    size: 0,
    prose: 0,
    kept: 0,
  };
  if (roles & Role.link) part.link = part;
  parent?.children.push(part);
  return part;
}

export const isLabel = (text: string): boolean =>
  text.length <= MAX_LABEL_LENGTH || (text.includes('  ') && oneLine(text).length <= MAX_LABEL_LENGTH);

function measureText(part: Part, node: Text, cuts: Selection['cuts'], labels: Label[]): void {
  const text = node.data.trim();
  if (!text) return;
  const size = text.length / (WIDE.test(text) ? CHARACTERS_PER_WORD.wide : CHARACTERS_PER_WORD.narrow);
  const prose = part.link || part.isTrimming ? 0 : size;
  part.size += size;
  part.prose += prose;
  if (prose && !part.isCut && !cuts.has(node)) part.kept += prose;
  if (isLabel(text)) labels.push({ node, text, before: labels.at(-1)?.text ?? '', part, at: part.at });
}

function readParts({ body, cuts, unwanted }: Selection): Parts {
  let part: Part | undefined = partOf(body, Role.block, undefined, 0, false);
  const all = [part];
  const labels: Label[] = [];
  let node: ChildNode | null = body.firstChild;
  while (part) {
    if (!node) {
      const parent: Part | undefined = part.parent;
      part.end = all.length;
      if (parent) {
        parent.size += part.size;
        parent.prose += part.prose;
        parent.kept += part.kept;
      }
      node = part.element.next;
      part = parent;
      continue;
    }
    if (isText(node)) {
      if (!unwanted.has(node)) measureText(part, node, cuts, labels);
    } else if (isTag(node) && !isUnseen(node) && !unwanted.has(node)) {
      const roles = rolesOf(node);
      if (!(roles & Role.hidden)) {
        part = partOf(node, roles, part, all.length, part.isCut || cuts.has(node));
        all.push(part);
        node = node.name === 'svg' || node.name === 'select' || node.name === 'textarea' ? null : node.firstChild;
        continue;
      }
    }
    node = node.next;
  }
  return { all, labels: labels.sort(inOrder) };
}

export const partsOf = onceEach(readParts);

/** The address of the link that it is, or stands in. */
export const hrefOf = ({ link }: Part): string => link?.element.attribs.href ?? '';
