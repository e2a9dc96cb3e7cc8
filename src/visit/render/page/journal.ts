// Records the edits that scripts make to the page, so that some can be taken back.
import { onShadowRoot } from './tree.js';

const roots: Node[] = [document];
const edits: MutationRecord[] = [];
const observer = new MutationObserver((records) => records.forEach((record) => edits.push(record)));
let isRecording = false;

const watch = (root: Node): void =>
  observer.observe(root, { subtree: true, childList: true, characterDataOldValue: true, attributeOldValue: true });
onShadowRoot((root) => {
  roots.push(root);
  if (isRecording) watch(root);
});

/** @param rebuilt The parents whose children an edit that stays has replaced. The old ones would stand there twice. */
function undoOne(edit: MutationRecord, rebuilt: Set<Node>): void {
  const { target, oldValue, attributeName, attributeNamespace, nextSibling } = edit;
  if (edit.type === 'characterData') target.nodeValue = oldValue;
  if (attributeName && target instanceof Element) {
    if (oldValue === null) target.removeAttributeNS(attributeNamespace, attributeName);
    else if (attributeNamespace) target.setAttributeNS(attributeNamespace, attributeName, oldValue);
    else target.setAttribute(attributeName, oldValue);
  }
  const added = [...edit.addedNodes].filter((node) => node.parentNode === target);
  if (added.length === 0 && edit.addedNodes.length > 0) rebuilt.add(target);
  for (const node of added) target.removeChild(node);
  if (rebuilt.has(target)) return;
  const next = nextSibling?.parentNode === target ? nextSibling : null;
  for (const node of edit.removedNodes) if (!node.parentNode) target.insertBefore(node, next);
}

export function recordEdits(): void {
  isRecording = true;
  roots.forEach(watch);
}

/** The edits since the last call. */
export const takeEdits = (): MutationRecord[] => [...edits.splice(0), ...observer.takeRecords()];

/** Stops recording, and takes back these edits as far as the others allow. */
export function undoEdits(undone: readonly MutationRecord[]): void {
  isRecording = false;
  observer.disconnect();
  const rebuilt = new Set<Node>();
  for (const edit of undone.toReversed()) undoOne(edit, rebuilt);
}
