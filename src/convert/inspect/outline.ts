import { isTag, isText, type AnyNode, type Document, type Element } from 'domhandler';
import { Role, rolesOf } from '../extract/roles.js';
import type { ParsedPage } from '../html/parse.js';
import { textOf, walk } from '../html/walk.js';
import { isBlank, oneLine } from '../text/spaces.js';
import { wordsOf } from '../text/words.js';

/** Shells, walls and redirect stubs are all short, so reading stops beyond this many words. */
export const MAX_SHORT_WORDS = 120;
const UNSEEN = new Set(['head', 'script', 'style', 'noscript', 'template', 'svg', 'iframe', 'noframes', 'select']);
const AROUND_CONTENT = Role.navigation | Role.header | Role.footer | Role.aside | Role.dialog;
const SIDE_BOX_NAME = /(^|\s)(sidebar|navbar|dropdown-menu)(\s|$)/i;

/** What all the questions that are asked of a page share. */
export interface Outline extends Pick<ParsedPage, 'all' | 'elements'> {
  /** The visible text outside menus and footers, if the page is short. */
  readonly opening: string;
  /** The words of that text: exact on a short page. */
  readonly words: number;
  /** The title and the first heading. */
  readonly headlines: readonly string[];
}

export function outlineOf(page: ParsedPage): Outline {
  const headlines = [page.all('title')[0], page.all('h1', 'h2')[0]];
  const { opening, words } = openingOf(page.document);
  return {
    all: page.all,
    elements: page.elements,
    opening,
    words,
    headlines: headlines.flatMap((element) => (element ? oneLine(textOf(element)) : [])),
  };
}

function openingOf(document: Document): { opening: string; words: number } {
  const parts: string[] = [];
  let words = 0;
  walk(document, (node) => {
    if (words > MAX_SHORT_WORDS) return false;
    if (isTag(node)) return !UNSEEN.has(node.name) && !isBoilerplate(node);
    if (isText(node) && !isBlank(node.data)) {
      parts.push(node.data);
      words += wordsOf(node.data).length;
    }
    return true;
  });
  return { opening: words > MAX_SHORT_WORDS ? '' : parts.map(oneLine).join('\n'), words };
}

const isBoilerplate = (element: Element): boolean => (rolesOf(element) & AROUND_CONTENT) !== 0;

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
