// Reads a small box as a row of controls and texts.
import { oneLine } from '../../text/spaces.js';
import { isLink, namesOf, walkWithin, type Tree } from './tree.js';

export interface Cell<Node> {
  /** The control or link, or the element that holds the text. */
  readonly element: Node;
  readonly kind: 'control' | 'link' | 'text';
  readonly label: string;
  readonly number?: number;
  /** Of the element, its icon, and a wrapper that holds nothing else. */
  readonly names: string;
  /** Cells that are styled alike share it. */
  readonly style: string;
  readonly isDisabled: boolean;
  readonly isCurrent: boolean;
}

const MAX_NODES = 250;
const MAX_CHARACTERS = 200;
/** A box with one of these holds more than a pager, or sets a choice. */
const FOREIGN_TAG = /^(h[1-6]|pre|textarea|th)$/;
const CHOICE_ROLE = /^(radio|checkbox|switch|option|tab|gridcell|menuitem\w*)$/;
const CURRENT_NAME = /(?<![a-z:]|no[nt]-)(active|current|selected)(?![a-z:])/i;
const DISABLED_NAME = /(?<![a-z:])disabled(?![a-z:])/i;
const DIGIT = /\p{Nd}/u;

/** The value of digits in any script. Unicode has each set in a row, from zero. */
export function numberOf(digits: string): number {
  let value = 0;
  for (const digit of digits) {
    const code = digit.codePointAt(0)!;
    let below = 0;
    while (DIGIT.test(String.fromCodePoint(code - below - 1))) below++;
    value = value * 10 + (below % 10);
  }
  return value;
}

function isControl<Node>(element: Node, tag: string, tree: Tree<Node>): boolean {
  if (/^(a|(.+-)?button)$/.test(tag) || tree.attributeOf(element, 'role') === 'button') return true;
  return tree.attributeOf(element, 'onclick') !== undefined;
}

/** Undefined when the box is too large to be a pager. */
export function readCells<Node>(box: Node, tree: Tree<Node>): Cell<Node>[] | undefined {
  const found: { element: Node; kind: Cell<Node>['kind']; texts: Map<Node, string>; parts: Node[] }[] = [];
  let characters = 0;
  let isForeign = false;
  const read = (node: Node, tag: string | undefined, cell?: (typeof found)[number]): boolean => {
    if (tag !== undefined) {
      isForeign ||= FOREIGN_TAG.test(tag) || CHOICE_ROLE.test(tree.attributeOf(node, 'role') ?? '');
      cell?.parts.push(node);
      if (cell || node === box || !isControl(node, tag, tree)) return !isForeign;
      found.push({ element: node, kind: isLink(node, tree) ? 'link' : 'control', texts: new Map(), parts: [] });
      walkWithin(node, MAX_NODES, tree, (inner, innerTag) => read(inner, innerTag, found.at(-1)));
      return false;
    }
    const data = tree.dataOf(node);
    if (!data?.trim()) return false;
    isForeign ||= (characters += data.trim().length) > MAX_CHARACTERS;
    const element = tree.parentOf(node)!;
    if (!cell && found.at(-1)?.element !== element)
      found.push({ element, kind: 'text', texts: new Map(), parts: [element] });
    const { texts } = cell ?? found.at(-1)!;
    texts.set(element, (texts.get(element) ?? '') + data);
    return false;
  };
  if (!walkWithin(box, MAX_NODES, tree, (node, tag) => !isForeign && read(node, tag)) || isForeign) return undefined;
  return found.map(({ element, kind, texts, parts }) => ({
    element,
    kind,
    ...readLabel([...texts.values()].map(oneLine)),
    ...stateOf(element === box ? [] : [...wrappersOf(element, box, tree), ...parts], tree),
  }));
}

/** A number may stand beside words for screen readers, each in its own element. */
function readLabel(texts: readonly string[]): { label: string; number?: number } {
  const [digits, other] = texts.filter((text) => DIGIT.test(text));
  const number = other === undefined ? /^[[(]?(\p{Nd}{1,6})[\])]?$/u.exec(digits ?? '')?.[1] : undefined;
  return { label: texts.join(' '), number: number === undefined ? undefined : numberOf(number) };
}

function wrappersOf<Node>(element: Node, box: Node, tree: Tree<Node>): Node[] {
  const parent = tree.parentOf(element);
  if (!parent || parent === box) return [];
  const isAlone = tree.childrenOf(parent).every((child) => child === element || !tree.tagOf(child));
  return isAlone ? [parent, ...wrappersOf(parent, box, tree)] : [];
}

function stateOf<Node>(
  elements: readonly Node[],
  tree: Tree<Node>,
): Pick<Cell<Node>, 'names' | 'style' | 'isDisabled' | 'isCurrent'> {
  const has = (name: string): boolean => elements.some((at) => (tree.attributeOf(at, name) ?? 'false') !== 'false');
  const classes = elements.map((at) => `${tree.tagOf(at)} ${tree.attributeOf(at, 'class') ?? ''}`).join(' ');
  const isDisabled = has('disabled') || has('aria-disabled') || DISABLED_NAME.test(classes);
  return {
    names: elements.map((at) => namesOf(at, tree)).join(' '),
    style: `${classes.replace(/\d+/g, '')} ${isDisabled} ${has('style')}`,
    isDisabled,
    isCurrent: has('aria-current') || CURRENT_NAME.test(classes),
  };
}
