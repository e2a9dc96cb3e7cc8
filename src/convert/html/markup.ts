import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { isBlank } from '../text/spaces.js';
import { nextOutside, walk } from './walk.js';

export const tagSet = (names: string): ReadonlySet<string> => new Set(names.trim().split(/\s+/));

/** Elements that a browser sets on lines of their own. */
export const BLOCK_TAGS = tagSet(`
  address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure
  footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li listing main menu nav ol p plaintext pre search section
  summary table tbody td textarea tfoot th thead tr ul xmp`);

/** An attribute that no page can spell. Styles set it to `block` on an inline element, and to its markers on an `<ol>`. */
export const LAYOUT = 'laid out';

export const HEADING_TAGS = tagSet('h1 h2 h3 h4 h5 h6');
export const INLINE_CODE_TAGS = tagSet('code kbd samp tt');

/** Elements whose children a browser does not show as text. */
export const UNSEEN_TAGS = tagSet(
  'audio canvas datalist head iframe noembed noframes noscript rp script style template title video xml',
);

/** Makes a test for any of the given class names. Each is a regular expression that must match a whole name. */
export function withClass(names: string): (element: Element) => boolean {
  const pattern = new RegExp(`(?:^|\\s)(?:${names.trim().split(/\s+/).join('|')})(?:\\s|$)`);
  return ({ attribs }) => attribs.class !== undefined && pattern.test(attribs.class);
}

const hasTabListClass = withClass('tabbed-labels nav-tabs nav-pills tabs tab-list ui-tabs-nav');

export const isMarkedAsTabList = (element: Element): boolean =>
  element.attribs.role === 'tablist' || hasTabListClass(element);

export function parentOf(node: AnyNode): Element | undefined {
  return node.parent && isTag(node.parent) ? node.parent : undefined;
}

/** Whether the element holds no element and no text but white space. */
export const isEmpty = ({ children }: Element): boolean =>
  !children.some((child) => isTag(child) || (isText(child) && !isBlank(child.data)));

/** The next sibling that is an element, unless text comes first. */
export function elementAfter(node: AnyNode): Element | undefined {
  for (let at = node.next; at; at = at.next) {
    if (isTag(at)) return at;
    if (isText(at) && !isBlank(at.data)) break;
  }
  return undefined;
}

/** The previous sibling that is an element, with at most one text between. */
export function elementBefore({ prev }: AnyNode): Element | undefined {
  const before = prev && isText(prev) ? prev.prev : prev;
  return before && isTag(before) ? before : undefined;
}

/** The first match among the first `limit` descendants. The limit keeps a search from every element linear. */
export function findNear(root: Element, limit: number, matches: (element: Element) => boolean): Element | undefined {
  let node: AnyNode | null | undefined = root.children[0];
  for (let left = limit; node && left > 0; left--) {
    if (isTag(node) && matches(node)) return node;
    node = (isTag(node) && node.children[0]) || nextOutside(node, root);
  }
  return undefined;
}

/** The text that a browser would draw, with a space between any two pieces. */
export function shownTextOf(root: Element): string {
  let text = '';
  walk(root, (node) => {
    if (isText(node)) text += `${node.data} `;
    return !isTag(node) || !UNSEEN_TAGS.has(node.name);
  });
  return text;
}

const LABEL_MAX_NODES = 40;

/** The trimmed text of an element small enough to be a label; undefined for a larger one. */
export function labelOf(element: Element): string | undefined {
  let text = '';
  let node: AnyNode | null | undefined = element.children[0];
  for (let left = LABEL_MAX_NODES; node; left--) {
    if (left === 0) return undefined;
    if (isText(node)) text += node.data;
    node = (isTag(node) && node.name !== 'svg' && node.children[0]) || nextOutside(node, element);
  }
  return text.trim();
}

const CONTROLS = String.raw`\u0000-\u0008\u000e-\u001f\u007f-\u009f`;
const CONTROL = new RegExp(`[${CONTROLS}]`, 'g');
const INVISIBLE = new RegExp(`[${CONTROLS}\\u00ad\\u200b\\u2060-\\u2064\\ufeff]`, 'g');

/** Control characters show nothing on a page, but a terminal obeys them. */
export const withoutControls = (text: string): string => text.replace(CONTROL, '');

/** Also removes soft hyphens, zero-width spaces and word joiners, which would split words for a search. */
export const withoutInvisibles = (text: string): string => text.replace(INVISIBLE, '');

const CONTROL_TAGS = tagSet('button label option optgroup select');
const BOX_ROLES = tagSet('cell columnheader gridcell heading rowheader tab');
const BOX_TAGS = tagSet('a b small span strong time');
const NEW_PHRASE = /^(?:[\p{Ll}\d.:!?)%]\p{Lu}|\p{Ll}[\d$€£])/u;

/**
 * Whether a style sheet probably parts this inline element from the one that it touches, as in
 * `<span class="name">Tea</span><span class="price">4</span>`. A word split over two spans is left whole.
 */
export function standsApart(element: Element): boolean {
  const { role } = element.attribs;
  if (CONTROL_TAGS.has(element.name) || (role && BOX_ROLES.has(role))) return true;
  const before = element.prev;
  if (!before || !isTag(before)) return false;
  if (CONTROL_TAGS.has(before.name)) return true;
  if (before.name === 'a' && element.name === 'a' && before.attribs.href !== element.attribs.href) return true;
  if (!BOX_TAGS.has(before.name) || !BOX_TAGS.has(element.name)) return false;
  if (before.attribs.class === undefined && element.attribs.class === undefined) return false;
  const seam = (labelOf(before)?.at(-1) ?? ' ') + (labelOf(element)?.[0] ?? ' ');
  // Digits in boxes of one class are a counter's; in boxes of two, they are two numbers.
  return NEW_PHRASE.test(seam) || (/^\d\d$/.test(seam) && before.attribs.class !== element.attribs.class);
}
