import { isText, type Element, type Text } from 'domhandler';
import { elementAfter, withClass } from '../../html/markup.js';
import { walk } from '../../html/walk.js';
import { wordItemOf } from '../../html/word-lists.js';
import { create, erase, rewrite, setChildren } from './edit.js';

const hasTitleClass = withClass('MsoTitle');

function cutLeadingText(paragraph: Element, length: number): void {
  const texts: Text[] = [];
  walk(paragraph, (node) => void (isText(node) && texts.push(node)));
  let left = length;
  for (const text of texts) {
    const cut = Math.min(left, text.data.length);
    text.data = text.data.slice(cut);
    left -= cut;
  }
}

/** Word exports a list as a run of indented paragraphs. This gathers the run that starts at `first`. */
function gatherList(first: Element): void {
  const lists: Element[] = [];
  const open: { depth: number; list: Element }[] = [];
  const itemsOf = new Map<Element, Element[]>();
  for (let paragraph: Element | undefined = first; paragraph; paragraph = elementAfter(paragraph)) {
    const item = wordItemOf(paragraph);
    if (!item) break;
    const name = item.isNumbered ? 'ol' : 'ul';
    const ends = ({ depth, list }: (typeof open)[number]): boolean =>
      depth > item.depth || (depth === item.depth && list.name !== name);
    while (open.slice(-1).some(ends)) open.pop();
    let current = open.at(-1);
    if (current?.depth !== item.depth) {
      const list = create(name, [], { start: /(\d+)\D*$/.exec(item.marker)?.[1] ?? '1' });
      (current ? itemsOf.get(current.list) : lists)?.push(list);
      itemsOf.set(list, []);
      open.push((current = { depth: item.depth, list }));
    }
    cutLeadingText(paragraph, item.marker.length);
    itemsOf.get(current.list)?.push(create('li', paragraph.children));
    erase(paragraph);
  }
  for (const [list, items] of itemsOf) setChildren(list, items);
  rewrite(first, 'div', lists);
}

export function repairWordParagraph(element: Element): void {
  if (element.name !== 'p') return;
  if (hasTitleClass(element)) element.name = 'h1';
  else if (wordItemOf(element)) gatherList(element);
}
