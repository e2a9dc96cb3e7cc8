import { isTag, isText, type Element } from 'domhandler';
import { HEADING_TAGS, withoutInvisibles } from '../html/markup.js';
import { adopt, createElement, createText } from '../html/node.js';
import { findElements, textOf, walk } from '../html/walk.js';
import type { KindExtraction } from '../kinds/index.js';
import { oneLine } from '../text/spaces.js';
import { hasWords } from '../text/words.js';

const SEPARATOR = /\s+(?:[|·•»«›—–/-]|::)\s+|[｜|]|:\s+/g;

/** The title less the site's name, which stands at one of its ends. Undefined when nothing else is in it. */
function withoutName(title: string, name: string): string | undefined {
  const isName = (part: string): boolean => part.trim().toLowerCase() === name.toLowerCase();
  for (const { 0: separator, index } of title.matchAll(SEPARATOR)) {
    const [before, after] = [title.slice(0, index), title.slice(index + separator.length)];
    if (isName(before) || isName(after)) return (isName(after) ? before : after).trim() || undefined;
  }
  return isName(title) ? undefined : title;
}

function openingHeadingOf(content: Element): Element | undefined {
  let opening: Element | null | undefined;
  walk(content, (node) => {
    if (opening !== undefined) return false;
    if (isTag(node) && HEADING_TAGS.has(node.name)) opening = node;
    else if (isText(node) && hasWords(node.data)) opening = null;
    return true;
  });
  return opening ?? undefined;
}

/** Gives the page's own title the H1 that the site's name had. It changes the content, which is a copy. */
export function withOwnTitle(extraction: KindExtraction, siteName: string, wasKept: boolean): KindExtraction {
  const { content, metadata } = extraction;
  const nameOf = (heading: Element): string => oneLine(withoutInvisibles(textOf(heading))).replace(/\s*[¶#§]$/, '');
  const headings = findElements(content, ({ name }) => HEADING_TAGS.has(name));
  if (headings.some(({ name }) => name === 'h1')) return extraction;
  const stated = withoutName(metadata?.title ?? '', siteName) || undefined;
  const opening = openingHeadingOf(content);
  const isStated = (heading?: Element): boolean =>
    heading !== undefined && hasWords(nameOf(heading)) && (stated?.includes(nameOf(heading)) ?? heading === opening);
  const heading = [opening, headings[0]].find(isStated);
  const title = stated ?? (heading ? nameOf(heading) : wasKept && siteName);
  if (!title) return extraction;
  if (heading) heading.name = 'h1';
  else {
    const h1 = createElement('h1');
    adopt(h1, [createText(title)]);
    adopt(content, [h1, ...content.children]);
  }
  return { ...extraction, metadata: { ...metadata, title } };
}
