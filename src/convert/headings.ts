import { isTag, isText, type Element } from 'domhandler';
import { HEADING_TAGS, parentOf } from './html/markup.js';
import { findElements, textOf, walk } from './html/walk.js';
import type { Heading } from '../model.js';
import { oneLine } from './text/spaces.js';

const MAX_TEXT_LENGTH = 300;

/** The fragment that leads to each heading on the real page. Call before the Markdown is written, which loses them. */
export function anchorsOf(content: Element): Map<Element, string | undefined> {
  const anchors = new Map<Element, string | undefined>();
  // Ids with no text between them and the next heading lead to it too.
  let leading: string[] = [];
  walk(content, (node) => {
    if (isText(node) && leading.length > 0 && /\S/.test(node.data)) leading = [];
    if (!isTag(node)) return true;
    if (!HEADING_TAGS.has(node.name)) {
      const id = idOf(node);
      if (id) leading.push(id);
      return true;
    }
    const section = parentOf(node)?.attribs.id;
    anchors.set(node, ownAnchorOf(node) ?? (section && leading.includes(section) ? section : leading.at(-1)));
    leading = [];
    return false;
  });
  return anchors;
}

/** Call after the Markdown is written, when permalink signs are gone from the text. */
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

function idOf({ name, attribs }: Element): string | undefined {
  return attribs.id || (name === 'a' && attribs.name) || undefined;
}
