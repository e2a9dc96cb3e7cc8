import { isTag, type ChildNode, type Element, type ParentNode } from 'domhandler';
import { adopt } from './html/node.js';
import type { ParsedPage } from './html/parse.js';
import { walk } from './html/walk.js';

/** Inside SVG, a `<template>` is an unknown element. */
const isShadowRoot = ({ attribs, namespace }: Element): boolean =>
  'shadowrootmode' in attribs && namespace === 'http://www.w3.org/1999/xhtml';

/**
 * Shows each `<template shadowrootmode>` as a browser does: in its host's place, with the host's children in its slots.
 * Returns whether there was one.
 */
export function flattenShadowRoots(page: ParsedPage): boolean {
  const templates = page.all('template').filter(isShadowRoot);
  // Slots are found first, while those of an inner root can still be told from an outer one's.
  const roots = templates.map((root) => ({ root, slots: slotsOf(root) }));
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
  return roots.length > 0;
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
