// Finds the places in a page's content that a script may fill. Pages that have the same ones behave alike in the browser.
import { isTag, isText, type Element } from 'domhandler';
import { BLOCK_TAGS, tagSet } from '../html/markup.js';
import { hasWords } from '../text/words.js';
import { isInBoilerplate, type Outline } from './outline.js';
import { isLoadingMessage } from './shell.js';

/** Starts the name of an empty box that a script can find by its id or its data. */
export const MOUNT = 'mount ';

const MAX_SHAPES = 40;
/** A page as long as a book is dear to render and has a few empty elements by chance, so only its mount points count. */
const ELEMENTS_OF_A_BOOK = 5000;
const LONGEST_PLACEHOLDER = 60;
const BOXES = tagSet('div section article p ul ol dl table tbody pre figure output');
const PHRASES = tagSet('span b strong em td dd li time code');
/** Whatever they hold, these have more to show once scripts run. */
const SCRIPTED_TAGS = tagSet('button noscript template');
const VERBATIM = tagSet('pre code svg math button a head');
/** Attributes that speak to scripts, but for the marks that Vue and Astro put on every element for their styles. */
const DIRECTIVE = /^(data-(?!v-|astro-)|hx-|x-|v-|ng-|aria-(busy|expanded|live)$)/;
const ADDRESS = /^\.?\/\w/;
const UNFINISHED = /(?:…|\.{3})$(?<=\p{L} ?(?:…|\.{3}))/u;
/** Counters and generated ids differ from page to page, while the shape stays the same. */
const NUMBERED_WORD = /(?<![a-z\d])[a-z]*\d[a-z\d]*/gi;

/** The names of the mount points, placeholders, components and controls outside the page's menus, sorted. */
export function shapesOf(outline: Outline): string[] {
  const hasMain = outline.all('main').length > 0;
  const isBook = outline.elements.length > ELEMENTS_OF_A_BOOK;
  let linkTargets: Set<string | undefined> | undefined;
  const isLinkedTo = ({ attribs: { id } }: Element): boolean =>
    id !== undefined && (linkTargets ??= new Set(outline.all('a').map(({ attribs }) => attribs.href))).has(`#${id}`);
  const shapes = new Set<string>();
  for (const element of outline.elements) {
    const shape = isBook && !isBox(element) ? undefined : shapeOf(element);
    if (!shape || shapes.has(shape)) continue;
    const isMount = shape.startsWith(MOUNT);
    if ((isBook && !isMount) || !isInContent(element, hasMain && !isMount)) continue;
    if (!isLinkedTo(element)) shapes.add(shape);
    if (shapes.size === MAX_SHAPES) break;
  }
  return [...shapes].sort();
}

const isBox = ({ name }: Element): boolean => BOXES.has(name) || name.includes('-');

function shapeOf(element: Element): string | undefined {
  const { name, attribs, children, parent } = element;
  if (SCRIPTED_TAGS.has(name)) return nameOf(element, false);
  const isComponent = name.includes('-');
  const isBlock = isBox(element);
  if (!isBlock && (!PHRASES.has(name) || VERBATIM.has((parent as Element).name))) return undefined;
  const text = shortTextOf(element);
  const isWaiting = text !== undefined && text.length > 2 && (UNFINISHED.test(text) || isLoadingMessage(text));
  if (text === undefined || (!isWaiting && hasWords(text))) {
    const loadsMore = isBlock && directivesOf(element).some((key) => ADDRESS.test(attribs[key]!));
    return isComponent || loadsMore ? nameOf(element, false) : undefined;
  }
  const hasData = directivesOf(element).length > 0;
  if (isBlock && (isComponent || hasData || attribs.id)) return MOUNT + nameOf(element, true);
  if (hasData) return nameOf(element, false);
  // A space or a sign in a class is a piece of highlighted code.
  if (attribs.class)
    return children.length === 0 || isWaiting || (isBlock && !text) ? nameOf(element, false) : undefined;
  if (attribs.id) return isAnchor(element) ? undefined : nameOf(element, true);
  // What has no name is known by the box that it fills.
  const isNamedBox = parent && isTag(parent) && (parent.attribs.id || parent.attribs.class);
  const fillsBox = isNamedBox && (isWaiting || (isBlock && !text)) && parent.children.filter(isTag).length === 1;
  return fillsBox ? `${nameOf(parent, true)} ${name}` : undefined;
}

/** Undefined for an element that holds others, or more than a message. */
function shortTextOf({ children }: Element): string | undefined {
  let text = '';
  for (const child of children) {
    if (isTag(child)) return undefined;
    if (isText(child)) text += child.data.trim();
  }
  return text.length <= LONGEST_PLACEHOLDER ? text : undefined;
}

const directivesOf = ({ attribs }: Element): string[] => Object.keys(attribs).filter((key) => DIRECTIVE.test(key));

/** An empty phrase with only an id, at the start of a heading or just before a block, is there to be linked to. */
function isAnchor({ parent, next }: Element): boolean {
  while (next && (isText(next) ? !/\S/.test(next.data) : isTag(next) && next.children.length === 0)) next = next.next;
  return (next !== null && isTag(next) && BLOCK_TAGS.has(next.name)) || /^(h\d|dt)$/.test((parent as Element).name);
}

function nameOf(element: Element, withId: boolean): string {
  const { name, attribs } = element;
  const keys = directivesOf(element).map((key) => (attribs[key] ? `${key}=` : key));
  const id = withId && attribs.id ? `#${attribs.id}` : '';
  const classes = attribs.class ? `.${attribs.class.trim().split(/\s+/, 3).join('.')}` : '';
  return [name + id + classes, ...keys.sort()].join(' ').slice(0, 100).replace(NUMBERED_WORD, '0');
}

function isInContent(element: Element, needsMain: boolean): boolean {
  let isInMain = false;
  for (let at = element.parent; at && isTag(at); at = at.parent) {
    if (VERBATIM.has(at.name)) return false;
    isInMain ||= at.name === 'main';
  }
  // A mount point is often hidden until it is filled.
  return (isInMain || !needsMain) && !isInBoilerplate(element.parent as Element);
}
