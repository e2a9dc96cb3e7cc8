import type { Element } from 'domhandler';
import { counterOf, letteringOf } from '../../html/list-markers.js';
import { parentOf } from '../../html/markup.js';
import type { Blocks } from './blocks.js';
import type { ListItem, Node, NodeOf } from './node.js';

type List = NodeOf<'list'>;

/** CommonMark reads at most nine digits as an item's number. */
const MAX_NUMBER = 999_999_999;

/** Builds lists, numbering their items as a browser does. */
export class Lists {
  readonly #counters = new Map<List, { count: (item: Element) => number; letter?: (number: number) => string }>();
  /** The lists made for items that the page left outside any, each with the blocks that it stands among. */
  readonly #supplied = new Map<List, Node[]>();
  /** The list of the innermost open item. */
  #list: List | undefined;

  constructor(private readonly blocks: Blocks) {}

  openList(element: Element): () => void {
    // Markdown counts only in digits, so letters open the items of a list with bullets.
    const letter = letteringOf(element);
    const list: List = { type: 'list', ordered: element.name === 'ol' && !letter, spread: false, children: [] };
    this.#counters.set(list, { count: counterOf(element), letter });
    return this.blocks.enter(list, this.blocks.add(list));
  }

  openItem(element: Element): () => void {
    const outerList = this.#list;
    const list = (this.#list = this.#currentList());
    const { count, letter } = this.#counters.get(list) ?? {};
    const number = Math.min(Math.max(count?.(element) ?? 1, 0), MAX_NUMBER);
    const item: ListItem = { type: 'listItem', number, children: [] };
    list.children.push(item);
    // An item that the author left empty keeps its place; one that held only an icon does not.
    const isKept = element.children.length === 0 && this.#counters.has(list) && !this.blocks.outer.some(isListPart);
    const close = this.blocks.enter(item, isKept ? undefined : list.children);
    return () => {
      close();
      if (letter) openWith(item, letter(number));
      else if (!list.ordered) joinSublist(list, item);
      this.#list = outerList;
      if (list.children.length === 0) this.#supplied.get(list)?.pop();
    };
  }

  /** A paragraph of an item's own asks for blank lines between the items. A styled list may have them for margins only. */
  noteParagraph(paragraph: Element): void {
    const { container } = this.blocks;
    const item = parentOf(paragraph);
    if (item?.name !== 'li' || container.type !== 'listItem' || !this.#list) return;
    const isStyled = parentOf(item)?.attribs.class !== undefined;
    if (!isStyled || container.children.some(({ type }) => type === 'paragraph')) this.#list.spread = true;
  }

  addCheckbox(checked: boolean): void {
    const { container, flow } = this.blocks;
    if (container.type === 'tableCell') flow.addText(checked ? '☑' : '☐');
    else if (container.type === 'listItem' && container.children.length === 0) container.checked ??= checked;
  }

  #currentList(): List {
    const { container } = this.blocks;
    if (container.type === 'list') return container;
    const last = container.children.at(-1);
    if (last?.type === 'list' && this.#supplied.has(last)) return last;
    const list: List = { type: 'list', ordered: false, spread: false, children: [] };
    this.#supplied.set(list, this.blocks.add(list));
    return list;
  }
}

const isListPart = ({ type }: Node): boolean => type === 'list' || type === 'listItem';

/** Editors wrap a sublist in an item of its own, which would show two bullets. It belongs to the item before. */
function joinSublist({ children: items }: List, item: ListItem): void {
  const [sublist] = item.children;
  const before = items.at(-2);
  if (sublist?.type !== 'list' || item.children.length > 1 || item.checked !== undefined) return;
  if (before?.children.at(-1)?.type !== 'paragraph') return;
  before.children.push(sublist);
  items.pop();
}

function openWith({ children }: ListItem, label: string): void {
  const [first] = children;
  if (first?.type !== 'paragraph') children.unshift({ type: 'paragraph', children: [{ type: 'text', value: label }] });
  else if (first.children[0]?.type === 'text') first.children[0].value = `${label} ${first.children[0].value}`;
  else first.children.unshift({ type: 'text', value: `${label} ` });
}
