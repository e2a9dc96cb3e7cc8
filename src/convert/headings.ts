import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { HEADING_TAGS } from './html/markup.js';
import { findElements, textOf } from './html/walk.js';
import type { Heading } from '../model.js';
import { isBlank, oneLine } from './text/spaces.js';

const MAX_TEXT_LENGTH = 300;

/** The fragment that leads to each heading on the real page. Call before `build`, whose repairs lose them. */
export function anchorsOf(content: Element, headings: readonly Element[]): Map<Element, string | undefined> {
  return new Map(headings.map((heading) => [heading, ownAnchorOf(heading) ?? leadingAnchorOf(heading, content)]));
}

/** Ids with no text between them and a heading lead to it too: its section's, or else the nearest. */
function leadingAnchorOf(heading: Element, content: Element): string | undefined {
  const isHeading = (node: AnyNode): boolean => isTag(node) && HEADING_TAGS.has(node.name);
  const before = ({ prev, parent }: AnyNode): AnyNode | null => {
    while (prev && isTag(prev) && prev.children.length > 0 && !isHeading(prev)) prev = prev.children.at(-1) ?? null;
    return prev ?? parent;
  };
  let nearest: string | undefined;
  for (let node = before(heading); node && node !== content && !isHeading(node); node = before(node)) {
    if (isText(node) && !isBlank(node.data)) break;
    if (node === heading.parent && isTag(node) && node.attribs.id) return node.attribs.id;
    if (isTag(node)) nearest ??= idOf(node);
  }
  return nearest;
}

/** Call after `build`, when permalink signs are gone from the text. */
export function headingsOf(anchors: ReadonlyMap<Element, string | undefined>): Heading[] | undefined {
  if (![...anchors.values()].some(Boolean)) return undefined;
  return [...anchors].flatMap(([heading, anchor]) => {
    const text = oneLine(textOf(heading));
    return text && text.length <= MAX_TEXT_LENGTH ? { text, anchor } : [];
  });
}

function ownAnchorOf(heading: Element): string | undefined {
  const parts = [heading, ...findElements(heading, () => true)];
  const id = parts.map(idOf).find(Boolean);
  // In an app whose routes are fragments, the heading's link to itself shows how the route names it.
  const route = parts.find(({ attribs: { href } }) => /^#!?\//.test(href ?? '') && href!.endsWith(`=${id}`));
  return route?.attribs.href!.slice(1) ?? id;
}

export function idOf({ name, attribs }: Element): string | undefined {
  return attribs.id || (name === 'a' && attribs.name) || undefined;
}
