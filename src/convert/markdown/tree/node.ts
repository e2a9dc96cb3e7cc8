import type { Span } from '../../html/tables.js';

export type NodeName =
  | 'DIV'
  | 'P'
  | `H${number}`
  | 'HR'
  | 'PRE'
  | 'BLOCKQUOTE'
  | 'UL'
  | 'OL'
  | 'LI'
  | 'INPUT'
  | 'NOTE'
  | 'TABLE'
  | 'THEAD'
  | 'TBODY'
  | 'TR'
  | 'TH'
  | 'TD'
  | 'HTML-TABLE'
  | 'TEXT'
  | 'BR'
  | 'CODE'
  | 'IMG'
  | 'MATH'
  | 'NOTE-REFERENCE'
  | 'A'
  | 'EM'
  | 'STRONG'
  | 'DEL'
  | 'SUP'
  | 'SUB';

export interface Details {
  /** Of a link or an image. */
  readonly url?: string;
  readonly title?: string;
  /** A listing's language, an alert's kind, or a footnote's label. */
  readonly label?: string;
  /** Of an item in an ordered list. */
  readonly number?: number;
  readonly display?: boolean;
  readonly checked?: boolean;
  readonly span?: Span;
  readonly align?: string;
  /** The table that stays HTML. It is no child, so that Turndown does not write it as Markdown too. */
  readonly table?: Node;
}

const NO_DETAILS: Details = {};

/**
 * A node of the tree that Turndown writes, with just as much of the DOM as Turndown and its GFM plugin ask for.
 * The tree is built with its white space settled and without blank nodes. It has no `firstChild`, which is how
 * Turndown knows that there is no white space to collapse.
 */
export class Node {
  readonly nodeType = 1;
  parentNode: Node | undefined;
  previousSibling: Node | undefined;
  nextSibling: Node | undefined;
  childNodes: Node[] = [];
  /** On a list: its items are parted by blank lines. */
  isLoose = false;

  constructor(
    public nodeName: NodeName,
    /** What a leaf holds, not yet escaped. */
    public text = '',
    readonly details = NO_DETAILS,
  ) {}

  append(child: Node): Node {
    const last = this.childNodes.at(-1);
    if (last) last.nextSibling = child;
    child.parentNode = this;
    child.previousSibling = last;
    child.nextSibling = undefined;
    this.childNodes.push(child);
    return child;
  }

  removeLast(): void {
    const last = this.childNodes.pop()?.previousSibling;
    if (last) last.nextSibling = undefined;
  }

  is(...names: NodeName[]): boolean {
    return names.includes(this.nodeName);
  }

  /** The nearest ancestor with one of the names. */
  within(...names: NodeName[]): Node | undefined {
    let ancestor = this.parentNode;
    while (ancestor && !names.includes(ancestor.nodeName)) ancestor = ancestor.parentNode;
    return ancestor;
  }

  /** In document order. The tree's depth is bounded, so this may recurse. */
  *descendants(): Generator<Node> {
    for (const child of this.childNodes) {
      yield child;
      if (child.childNodes.length > 0) yield* child.descendants();
    }
  }

  /** Turndown reads this of every node to find blank ones and edge spaces. There are none, so spare it the subtree. */
  get textContent(): string {
    return 'x';
  }

  /** Turndown copies its input so as to change it freely; this tree is made for it alone. */
  cloneNode(): this {
    return this;
  }

  /** The table plugin reads the heading row from here, and a column's alignment from its only attribute. */
  get rows(): Node[] {
    return this.childNodes[0]?.childNodes ?? [];
  }

  getAttribute(): string | undefined {
    return this.details.align;
  }

  /** The task list plugin reads these two. */
  get type(): string | undefined {
    return this.nodeName === 'INPUT' ? 'checkbox' : undefined;
  }

  get checked(): boolean | undefined {
    return this.details.checked;
  }
}
