import { isTag, isText, type ChildNode, type Element } from 'domhandler';
import { findNear, labelOf, parentOf } from '../html/markup.js';
import { adopt, createElement, wrap } from '../html/node.js';
import type { Style } from './rule.js';

const NEAR = 12;
const CARD_NODES = 60;
const BULLET = /^[•◦▪‣●○■]$/;
const NUMBER = /^(\d{1,4})[.)]$/;
const ITEM_CLASS = /(?:(?:bulleted|numbered)[_-]list(?:[_-](?:block|item))?|to_do-block)(?!\S)/;

const hasItemClass = ({ attribs }: Element): boolean => ITEM_CLASS.test(attribs.class ?? '');

const isNumbered = ({ attribs }: Element): boolean => /numbered/.test(attribs.class ?? '');

/** The box that opens an item and holds only its bullet or number. */
function markerIn(item: Element): Element | undefined {
  let first = item.children.find(isTag);
  for (let depth = 0; first && depth < 4; depth++, first = first.children.find(isTag)) {
    const label = labelOf(first) ?? '';
    if (BULLET.test(label) || NUMBER.test(label)) return labelOf(item)?.startsWith(label) === false ? undefined : first;
  }
  return undefined;
}

/** Whether a box that is no `<li>` is an item of a list, as editors that build pages from blocks make them. */
export function isItem(element: Element, { display, marker }: Style): boolean {
  if (element.name !== 'div' && element.name !== 'p' && element.name !== 'span') return false;
  if (display === 'list-item') return marker !== 'none' && !/^(?:li|summary)$/.test(parentOf(element)?.name ?? '');
  if (element.name !== 'div') return false;
  if (hasItemClass(element)) return !findNear(element, 2, ({ name }) => name === 'li');
  const [first, second] = element.children;
  if (!second || hasItemClass(element.parent as Element)) return false;
  return isTag(first!) && first.children.length === 1 && BULLET.test(labelOf(first) ?? '');
}

/** The items of a list that only ARIA makes one. Cards, slides and comments have these roles too, and are left. */
export function ariaItemsOf(list: Element): Element[] {
  if (list.attribs.role !== 'list' || list.name !== 'div') return [];
  const items = list.children.filter(isTag);
  const isPlain = (item: Element): boolean =>
    item.attribs.role === 'listitem' &&
    item.name !== 'li' &&
    !!labelOf(item) &&
    !findNear(item, CARD_NODES, ({ name }) => /^(?:img|button|h\d)$/.test(name));
  return items.every(isPlain) ? items : [];
}

/** Gathers each run of `items` among the parent's children into a list. */
export function makeList(parent: Element, items: ReadonlySet<ChildNode>): void {
  const children: ChildNode[] = [];
  const lists = new Map<Element, Element[]>();
  let list: Element | undefined;
  for (const node of parent.children) {
    if (list && !isTag(node) && !(isText(node) && /\S/.test(node.data))) continue;
    if (!isTag(node) || !items.has(node)) {
      list = undefined;
      children.push(node);
      continue;
    }
    const marker = markerIn(node);
    const number = marker && NUMBER.exec(labelOf(marker)!)?.[1];
    const name = number || isNumbered(node) ? 'ol' : 'ul';
    if (marker) adopt(marker, []);
    if (list?.name !== name) {
      children.push((list = createElement(name)));
      if (number) list.attribs.start = number;
      lists.set(list, []);
    }
    lists.get(list)!.push(wrap('li', [node]));
    tickBox(node);
  }
  for (const [made, members] of lists) adopt(made, members);
  adopt(parent, children);
}

/** A task's box may be a drawing. */
function tickBox(item: Element): void {
  if (!item.attribs.class?.includes('to_do') || findNear(item, NEAR, ({ name }) => name === 'input')) return;
  const box = createElement('input');
  box.attribs.type = 'checkbox';
  const isTicked = ({ attribs }: Element): boolean =>
    attribs['aria-checked'] === 'true' || /(?:^|[\s-])check(?:ed)?(?:\s|$)/.test(attribs.class ?? '');
  if (findNear(item, NEAR, isTicked)) box.attribs.checked = '';
  adopt(item, [box, ...item.children]);
}
