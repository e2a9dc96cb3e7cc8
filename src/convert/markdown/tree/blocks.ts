import { Flow } from './flow.js';
import { childrenOf, type Block, type Line, type Node, type NodeOf, type Phrasing } from './node.js';

/** Deeper quotes, lists and tables are flattened: Turndown recurses, and Markdown parsers stop near 100 levels. */
const MAX_DEPTH = 48;
const PARTS: readonly Node['type'][] = ['listItem', 'rowGroup', 'tableRow', 'tableCell'];

type Container = Exclude<Extract<Node, { children: unknown }>, Line | Phrasing | NodeOf<'table'>>;

/** Sets blocks into their containers, and supplies the item, row or cell that bad markup leaves out. */
export class Blocks {
  readonly root: NodeOf<'root'> = { type: 'root', children: [] };
  readonly flow = new Flow(() => {
    const depth = this.headingDepth;
    const line: Line = depth ? { type: 'heading', depth, children: [] } : { type: 'paragraph', children: [] };
    return append(hostIn(this.container), line);
  });
  /** While this is not 0, lines become headings. */
  headingDepth = 0;
  container: Container = this.root;
  /** What is open around `container`. */
  readonly outer: Container[] = [];

  get isFull(): boolean {
    return this.outer.length >= MAX_DEPTH;
  }

  /** Where the page starts or ends a block. A heading stays on one line. */
  readonly part = (): void => {
    if (this.headingDepth) this.flow.addSpace();
    else this.flow.endLine();
  };

  readonly endHeading = (): void => {
    this.flow.endLine();
    this.headingDepth = 0;
  };

  /** Returns the blocks that this one now ends. */
  add(block: Block): Block[] {
    this.endHeading();
    const siblings = hostIn(this.container);
    siblings.push(block);
    return siblings;
  }

  /** Makes `node` the container until the returned function is called. If still empty then, it leaves `siblings`. */
  enter(node: Container, siblings?: Node[]): () => void {
    this.endHeading();
    this.outer.push(this.container);
    this.container = node;
    return () => {
      this.endHeading();
      this.container = this.outer.pop() ?? this.root;
      if (siblings?.at(-1) === node && !node.children.some(hasContent)) siblings?.pop();
    };
  }
}

export function append<Child, Added extends Child>(children: Child[], child: Added): Added {
  children.push(child);
  return child;
}

function hostIn(container: Container): Block[] {
  switch (container.type) {
    case 'list':
      // What stands between items belongs to the item before it.
      return hostIn(
        container.children.at(-1) ?? append(container.children, { type: 'listItem', number: 1, children: [] }),
      );
    case 'htmlTable':
      return hostIn(append(container.children, { type: 'rowGroup', isHeader: false, children: [] }));
    case 'rowGroup':
      return hostIn(append(container.children, { type: 'tableRow', children: [] }));
    case 'tableRow':
      return hostIn(append(container.children, { type: 'tableCell', isHeader: false, children: [] }));
    default:
      return container.children;
  }
}

const hasContent = (node: Node): boolean => !PARTS.includes(node.type) || childrenOf(node).some(hasContent);
