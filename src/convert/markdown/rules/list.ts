import type { Node } from '../tree/node.js';
import { asBlock, hang, type Rule } from './rule.js';

/** Lists in a row would merge into one, so every second one takes the other marker. */
const alternate = new WeakSet<Node>();

function markerOf(item: Node, list: Node): string {
  const before = list.previousSibling;
  if (before?.nodeName === list.nodeName && !alternate.has(before)) alternate.add(list);
  if (list.is('UL')) return alternate.has(list) ? '+' : '-';
  return `${item.details.number ?? 1}${alternate.has(list) ? ')' : '.'}`;
}

export const list: Rule = { names: ['UL', 'OL'], write: asBlock };

export const listItem: Rule = {
  names: ['LI'],
  write(content, item) {
    const parent = item.parentNode ?? item;
    const marker = markerOf(item, parent);
    const gap = !item.previousSibling ? '' : parent.isLoose ? '\n\n' : '\n';
    return gap + (content ? `${marker} ${hang(content.trim(), marker.length + 1)}` : marker);
  },
};
