import { isTag, type ChildNode, type Document, type Element, type ParentNode } from 'domhandler';
import { adopt } from './html/node.js';
import { findElements, walk } from './html/walk.js';

const isShadowRoot = ({ name, attribs }: Element): boolean => name === 'template' && 'shadowrootmode' in attribs;

/** Shows each `<template shadowrootmode>` as a browser does: in its host's place, with the host's children in its slots. */
export function flattenShadowRoots(document: Document): void {
  // Slots are found first, while those of an inner root can still be told from an outer one's.
  const roots = findElements(document, isShadowRoot).map((root) => ({ root, slots: slotsOf(root) }));
  for (const { root, slots } of roots) {
    const host = root.parent!;
    const assigned = new Map<string, ChildNode[]>();
    for (const node of host.children) {
      if (node === root) continue;
      const name = (isTag(node) && node.attribs.slot) || '';
      if (!assigned.get(name)?.push(node)) assigned.set(name, [node]);
    }
    for (const slot of slots) {
      const name = slot.attribs.name ?? '';
      adopt(slot, assigned.get(name) ?? slot.children);
      assigned.delete(name);
    }
    adopt(host, contentOf(root).children);
  }
}

/** The parser sets a template's content in a fragment of its own. */
const contentOf = (template: Element): ParentNode => template.children[0] as ParentNode;

function slotsOf(root: Element): Element[] {
  const slots: Element[] = [];
  walk(root, (node) => {
    if (isTag(node) && node.name === 'slot') slots.push(node);
    return !isTag(node) || node.name !== 'template';
  });
  return slots;
}
