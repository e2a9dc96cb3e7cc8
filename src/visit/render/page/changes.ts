// Counts the changes that bring content. A clock or a ticker, which rewrites one element over and over, brings none.
import { elementOf, onShadowRoot } from './tree.js';

const REWRITES_THAT_COUNT = 2;
const tallies = new WeakMap<Node, { rewrites: number; growth: number; peak: number }>();
const rewritten = new Set<Element>();
let count = 0;

function lengthOf(nodes: NodeList): number {
  let length = 0;
  for (const node of nodes) {
    if (!/^(script|style|#comment)$/i.test(node.nodeName)) length += node.textContent?.trim().length ?? 0;
  }
  return length;
}

function note(record: MutationRecord): void {
  const { target } = record;
  const isEdit = record.type === 'characterData';
  const added = isEdit ? (target.nodeValue?.length ?? 0) : lengthOf(record.addedNodes);
  const removed = isEdit ? (record.oldValue?.length ?? 0) : lengthOf(record.removedNodes);
  const parent = target instanceof ShadowRoot ? target.host : elementOf(target);
  if (!parent || /^(title|style|script)$/.test(parent.localName)) return;
  // A row may have been emptied first, or keep its text in a shadow root.
  if (removed > 0 || record.removedNodes[0] instanceof Element) rewritten.add(parent);
  if (added + removed === 0) return;
  const tally = tallies.get(parent) ?? { rewrites: 0, growth: 0, peak: 0 };
  tallies.set(parent, tally);
  tally.growth += added - removed;
  if (tally.growth > tally.peak || tally.rewrites++ < REWRITES_THAT_COUNT) count++;
  tally.peak = Math.max(tally.peak, tally.growth);
}

const observer = new MutationObserver((records) => records.forEach(note));
const watch = (root: Node): void =>
  observer.observe(root, { subtree: true, childList: true, characterData: true, characterDataOldValue: true });
onShadowRoot(watch);
document.addEventListener('readystatechange', () => watch(document), { once: true });

export const changeCount = (): number => count;

/** The elements that lost text or children since the last call. */
export function takeRewritten(): Element[] {
  const elements = [...rewritten];
  rewritten.clear();
  return elements;
}
