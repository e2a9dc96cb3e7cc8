import { isTag, type ChildNode, type Element } from 'domhandler';
import { findElements } from '../html/walk.js';

/** The elements with this tag among the nodes of a block. */
export function elementsIn(run: readonly ChildNode[], tag: string): Element[] {
  const found: Element[] = [];
  for (const node of run)
    if (isTag(node)) found.push(...(node.name === tag ? [node] : findElements(node, ({ name }) => name === tag)));
  return found;
}
