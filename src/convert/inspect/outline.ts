import { isTag, isText, type AnyNode, type Document, type Element } from 'domhandler';
import { textOf, walk } from '../html/walk.js';
import { oneLine } from '../text/spaces.js';
import { wordsOf } from '../text/words.js';

/** Shells, walls and redirect stubs are all short, so reading stops after this many words. */
const OPENING_WORDS = 200;
const UNSEEN = new Set(['head', 'script', 'style', 'noscript', 'template', 'svg', 'iframe', 'noframes', 'select']);
const CHROME_TAGS = new Set(['nav', 'header', 'footer', 'aside', 'dialog']);
const CHROME_ROLES = new Set(['navigation', 'banner', 'contentinfo', 'complementary', 'dialog']);
const SIDE_BOX_NAME = /(^|\s)(sidebar|navbar|dropdown-menu)(\s|$)/i;

/** One pass over a page, shared by all the questions that are asked of it. */
export interface Outline {
  /** The elements with these tag names, a name at a time. */
  all(...names: string[]): Element[];
  readonly customElements: readonly Element[];
  /** The start of the visible text outside menus and footers. */
  readonly opening: string;
  /** The words in `opening`: exact on a short page. */
  readonly words: number;
  /** The title and the first heading. */
  readonly headlines: readonly string[];
}

export function outlineOf(document: Document): Outline {
  const byName = new Map<string, Element[]>();
  walk(document, (node) => {
    if (!isTag(node)) return;
    const elements = byName.get(node.name);
    if (elements) elements.push(node);
    else byName.set(node.name, [node]);
  });
  const all = (...names: string[]): Element[] => names.flatMap((name) => byName.get(name) ?? []);
  const headlines = [byName.get('title')?.[0], (byName.get('h1') ?? byName.get('h2'))?.[0]];
  return {
    all,
    customElements: all(...[...byName.keys()].filter((name) => name.includes('-'))),
    ...openingOf(document),
    headlines: headlines.flatMap((element) => (element ? oneLine(textOf(element)) : [])),
  };
}

function openingOf(document: Document): { opening: string; words: number } {
  const parts: string[] = [];
  let words = 0;
  walk(document, (node) => {
    if (words >= OPENING_WORDS) return false;
    if (isTag(node)) return !UNSEEN.has(node.name) && !isBoilerplate(node);
    if (isText(node) && /\S/.test(node.data)) {
      parts.push(oneLine(node.data));
      words += wordsOf(node.data).length;
    }
    return true;
  });
  return { opening: parts.join('\n'), words };
}

function isBoilerplate(element: Element): boolean {
  return CHROME_TAGS.has(element.name) || CHROME_ROLES.has(element.attribs.role ?? '');
}

/** Whether the element stands beside the content: in a menu, a sidebar or a closed dialog. */
export function isInBoilerplate(element: Element): boolean {
  for (let at: AnyNode | null = element; at; at = at.parent)
    if (isTag(at) && (isBoilerplate(at) || isSideBox(at))) return true;
  return false;
}

function isSideBox({ attribs }: Element): boolean {
  if (attribs.hidden !== undefined || /display\s*:\s*none/i.test(attribs.style ?? '')) return true;
  return SIDE_BOX_NAME.test(`${attribs.id ?? ''} ${attribs.class ?? ''}`);
}
