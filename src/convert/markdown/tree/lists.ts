import type { Element } from 'domhandler';
import { parentOf } from '../../html/markup.js';
import type { Blocks } from './blocks.js';
import { Node } from './node.js';

/** CommonMark reads at most nine digits as an item's number. */
const MAX_NUMBER = 999_999_999;

function integer(text: string | undefined): number | undefined {
  const number = parseInt(text ?? '');
  return Number.isNaN(number) ? undefined : number;
}

const countItems = (list: Element): number =>
  list.children.filter((child) => 'name' in child && child.name === 'li').length;

/** Builds lists, numbering their items as a browser does. */
export class Lists {
  readonly #counters = new Map<Node, { next: number; step: number }>();
  /** The lists made for items that the page left outside any. */
  readonly #supplied = new Set<Node>();

  constructor(private readonly blocks: Blocks) {}

  openList(element: Element): () => void {
    const list = this.blocks.add(new Node(element.name === 'ol' ? 'OL' : 'UL'));
    const step = element.attribs.reversed === undefined ? 1 : -1;
    this.#counters.set(list, { next: integer(element.attribs.start) ?? (step < 0 ? countItems(element) : 1), step });
    return this.blocks.enter(list);
  }

  openItem(element: Element): () => void {
    const list = this.#currentList();
    const number = this.#takeNumber(list, element);
    // An item that the author left empty keeps its place; one that held only an icon does not.
    const keepIfEmpty = element.children.length === 0 && this.#counters.has(list) && !list.within('LI');
    const close = this.blocks.enter(list.append(new Node('LI', '', { number })), keepIfEmpty);
    return () => {
      close();
      if (this.#supplied.has(list) && list.childNodes.length === 0) list.parentNode?.removeLast();
    };
  }

  /** A paragraph of an item's own asks for blank lines between the items. A styled list may have them for margins only. */
  noteParagraph(paragraph: Element): void {
    const { container } = this.blocks;
    const item = parentOf(paragraph);
    if (item?.name !== 'li' || !container.is('LI') || !container.parentNode) return;
    const isStyled = parentOf(item)?.attribs.class !== undefined;
    if (!isStyled || container.childNodes.some((block) => block.is('P'))) container.parentNode.isLoose = true;
  }

  addCheckbox(checked: boolean): void {
    const { container, flow } = this.blocks;
    if (container.is('TD', 'TH')) flow.addText(checked ? '☑' : '☐');
    else if (container.is('LI') && container.childNodes.length === 0)
      container.append(new Node('INPUT', '', { checked }));
  }

  #takeNumber(list: Node, item: Element): number {
    const counter = this.#counters.get(list) ?? { next: 1, step: 1 };
    const number = integer(item.attribs.value) ?? counter.next;
    counter.next = number + counter.step;
    return Math.min(Math.max(number, 0), MAX_NUMBER);
  }

  #currentList(): Node {
    const { container } = this.blocks;
    if (container.is('UL', 'OL')) return container;
    this.blocks.endHeading();
    const last = container.childNodes.at(-1);
    if (last && this.#supplied.has(last)) return last;
    const list = this.blocks.add(new Node('UL'));
    this.#supplied.add(list);
    return list;
  }
}
