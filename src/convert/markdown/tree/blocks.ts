import { Flow } from './flow.js';
import { Node, type NodeName } from './node.js';

/** Deeper quotes, lists and tables are flattened: Turndown recurses, and Markdown parsers stop near 100 levels. */
const MAX_DEPTH = 48;

/** Sets blocks into their containers, and supplies the item, row or cell that bad markup leaves out. */
export class Blocks {
  readonly root = new Node('DIV');
  readonly flow = new Flow(() => this.#host().append(new Node(this.heading ?? 'P')));
  /** While this is set, lines become headings. */
  heading: NodeName | undefined;
  container = this.root;
  #depth = 0;

  get isFull(): boolean {
    return this.#depth >= MAX_DEPTH;
  }

  /** Where the page starts or ends a block. A heading stays on one line. */
  readonly part = (): void => {
    if (this.heading) this.flow.addSpace();
    else this.flow.endLine();
  };

  readonly endHeading = (): void => {
    this.flow.endLine();
    this.heading = undefined;
  };

  add(block: Node): Node {
    this.endHeading();
    return this.#host().append(block);
  }

  /** Makes `node`, already in the tree, the container until the returned function is called. */
  enter(node: Node, keepIfEmpty = false): () => void {
    const outer = this.container;
    this.endHeading();
    this.container = node;
    this.#depth++;
    return () => {
      this.endHeading();
      this.container = outer;
      this.#depth--;
      if (keepIfEmpty || node.childNodes.some(hasContent) || node.nextSibling) return;
      node.parentNode?.removeLast();
    };
  }

  #host(): Node {
    let host = this.container;
    // What stands between items belongs to the item before it.
    if (host.is('UL', 'OL')) return host.childNodes.at(-1) ?? host.append(new Node('LI'));
    if (host.is('TABLE')) host = host.append(new Node('TBODY'));
    if (host.is('THEAD', 'TBODY')) host = host.append(new Node('TR'));
    return host.is('TR') ? host.append(new Node('TD')) : host;
  }
}

function hasContent(node: Node): boolean {
  return node.is('LI', 'THEAD', 'TBODY', 'TR', 'TH', 'TD') ? node.childNodes.some(hasContent) : !node.is('INPUT');
}
