import { isTag, isText, type ChildNode, type Element, type Text } from 'domhandler';
import type { Selection } from '../extract/index.js';
import { isUnseen, Role, rolesOf } from '../extract/roles.js';
import { oneLine } from '../text/spaces.js';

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

/** Where the first item numbered `at` or more stands, in a list in document order. */
export function firstFrom<Item>(items: readonly Item[], at: number, numberOf: (item: Item) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numberOf(items[middle]!) < at) low = middle + 1;
    else high = middle;
  }
  return low;
}

function partOf(element: Element, roles: number, parent: Part | undefined, at: number, isCut: boolean): Part {
  const { class: classes, id, itemprop } = element.attribs;
  const names = (classes ?? '') + (id ? ` ${id}` : '') + (itemprop ? ` ${itemprop}` : '');
  // In a listing of code, such names are a highlighter's.
  const context = (parent?.context ?? 0) | roles;
  const isNamed = parent && !(context & Role.code) && MAY_BE_TRIMMING.test(names) && TRIMMING.test(names);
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
      [node, part] = [part.element.next, parent];
      continue;
    }
    if (isText(node)) {
      const text = node.data.trim();
      const size =
        text && !unwanted.has(node) ? text.length / CHARACTERS_PER_WORD[WIDE.test(text) ? 'wide' : 'narrow'] : 0;
      const prose = part.link || part.isTrimming ? 0 : size;
      part.size += size;
      part.prose += prose;
      if (prose && !part.isCut && !cuts.has(node)) part.kept += prose;
      const isShort =
        text.length <= MAX_LABEL_LENGTH || (text.includes('  ') && oneLine(text).length <= MAX_LABEL_LENGTH);
      if (size && isShort) labels.push({ node, text, before: labels.at(-1)?.text ?? '', part });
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
  return { all, labels: labels.sort((a, b) => a.part.at - b.part.at) };
}

const partsBySelection = new WeakMap<Selection, Parts>();

export function partsOf(selection: Selection): Parts {
  if (!partsBySelection.has(selection)) partsBySelection.set(selection, readParts(selection));
  return partsBySelection.get(selection)!;
}

const withoutNumbers = (name: string): string => name.replace(/\d+/g, '');
const classesOf = ({ element }: Part): string[] => element.attribs.class?.match(/\S+/g) ?? [];

/** Equal for the parts that one line of a template made. Later class names tell odd from even, or new from old. */
export const shapeOf = (part: Part | undefined): string =>
  part ? `${part.element.name}.${withoutNumbers(classesOf(part)[0] ?? '')}` : '';

const MAX_CLASSES = 4;

/** Groups parts by each thing that they have in common: a class, an id but for its number, a place in the template. */
export function familiesOf(parts: readonly Part[]): Part[][] {
  const families = new Map<string, Part[]>();
  const join = (key: string, part: Part): void => {
    const family = families.get(key);
    if (!family) families.set(key, [part]);
    else if (family.at(-1) !== part) family.push(part);
  };
  for (const part of parts) {
    const { name, attribs } = part.element;
    for (const one of classesOf(part).slice(0, MAX_CLASSES)) join(`${name}.${one}`, part);
    if (attribs.id && /\d/.test(attribs.id)) join(`${name}#${attribs.id.replace(/\d.*/, '')}`, part);
    if (attribs.itemprop) join(`@${attribs.itemprop}`, part);
    const column = name === 'td' ? part.parent!.children.indexOf(part) : '';
    join(`${shapeOf(part.parent?.parent)}>${shapeOf(part.parent)}>${shapeOf(part)}${column}`, part);
    if (name === 'li' || name === 'article' || name === 'pre') join(name, part);
  }
  const distinct = new Map<string, Part[]>();
  for (const family of families.values())
    distinct.set(`${family.length} ${family[0]!.at} ${family.at(-1)!.at}`, family);
  return [...distinct.values()];
}

export const sumOf = <Item>(items: readonly Item[], amountOf: (item: Item) => number | boolean): number =>
  items.reduce((sum, item) => sum + Number(amountOf(item)), 0);

export function groupsOf<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    (groups.get(key) ?? groups.set(key, []).get(key)!).push(item);
  }
  return groups;
}

/** The first item with the highest score. */
export function bestOf<Item>(items: readonly Item[], scoreOf: (item: Item) => number): Item | undefined {
  const scores = items.map(scoreOf);
  return items[scores.reduce((best, score, at) => (score > scores[best]! ? at : best), 0)];
}

export const isMost = (count: number, items: readonly unknown[]): boolean => count > items.length / 2;

/** The items that stand in a part, from a list in document order. */
export const within = <Item>(items: readonly Item[], { at, end }: Part, numberOf: (item: Item) => number): Item[] =>
  items.slice(firstFrom(items, at, numberOf), firstFrom(items, end, numberOf));

export const hrefOf = ({ element }: Part): string => element.attribs.href ?? '';
