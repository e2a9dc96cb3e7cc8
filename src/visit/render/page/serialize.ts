// Writes the page as a reader can see it, as plain HTML with no shadow roots and no hidden text.
import { escapeHtml } from '../../../convert/markdown/rules/escape.js';
import { COMPUTED_STYLE, layoutOf } from '../../../convert/styles/computed.js';
import { endTag, escapeScript, hiddenNav, startTag } from './markup.js';
import { findFormulas } from './math.js';
import { surveyPanels, unslottedIn } from './panels.js';
import { childrenOf, findAll, isFrame } from './tree.js';

interface Context {
  /** Inside a formula or a drawing, whose hidden parts hold its meaning. */
  readonly verbatim?: boolean;
  /** Inside a paragraph or the like, which a `<div>` would end. */
  readonly inLine?: boolean;
  readonly inCode?: boolean;
  /** Inside something shown in spite of `visibility: hidden`, which its descendants inherit. */
  readonly revealed?: boolean;
  readonly invisible?: boolean;
}

// Names are looked up in sets, since this runs once for each element in an engine that is still cold.
const tags = (names: string): Set<string> => new Set(names.split(' '));
const LEFT_OUT = tags('style template noscript noframes noembed');
const ENCODING = '[charset], [http-equiv="content-type" i]';
const UNSTYLED = tags('head meta link base title area');
const KEPT_SCRIPT = '[src], [type^="math/"], [type="application/ld+json"]';
const VERBATIM = tags('head math svg mjx-container select picture video audio map');
/** Components that are laid out as a table are one. */
const TABLE_ROLES = new Map(Object.entries({ table: 'table', 'table-row': 'row', 'table-cell': 'cell' }));
const LINK = 'a[href], area[href]';
const LINE = tags('p h1 h2 h3 h4 h5 h6 pre button summary dt');
const INLINE = tags('span a label b i em strong small code time button');
const PLAIN_BOX = tags('div span p');
const IN_THE_LINE = /^(inline|contents|none|ruby)/;

/** HTML to write in place of an element, for content that has left the page or belongs to a frame. */
export const htmlInstead = new WeakMap<Element, string>();
/** HTML to write in place of an element's children. */
export const htmlInside = new WeakMap<Element, string>();
/** HTML to write after an element. */
export const htmlAfter = new WeakMap<Element, string>();
const hiddenLinks = new Set<string>();

function keepLinksOf(element: Element): void {
  const links = [...(element.matches(LINK) ? [element] : []), ...findAll(LINK, element)];
  for (const link of links) hiddenLinks.add(link.getAttribute('href') ?? '');
}

/** A router may follow an address that stands on a component, with no `<a>` inside. */
function keepScriptedLink(element: Element): void {
  const address = ['href', 'routerlink', 'data-href'].map((name) => element.getAttribute(name)).find(Boolean);
  if (address && findAll(LINK, element).length === 0) hiddenLinks.add(address);
}

function scriptHtml(script: Element): string {
  if (!script.matches(KEPT_SCRIPT)) return '';
  const source = script.hasAttribute('src') ? '' : escapeScript(script.textContent);
  return `${startTag(script)}${source}</script>`;
}

/** Returns a writer of nodes, which holds until the page changes. */
export function htmlWriter(): (nodes: readonly Node[]) => string {
  const formulas = findFormulas();
  const isPanel = surveyPanels();
  const hasKatex = findAll('.katex').length > 0;

  /** What to write before and after an element's children, or the whole of it when they are not to be visited. */
  function plan(element: Element, outer: Context): string | { open: string; close: string; context: Context } {
    const name = element.localName;
    const substitute = htmlInstead.get(element) ?? formulas.get(element);
    if (substitute !== undefined) return substitute;
    if (name === 'script') return scriptHtml(element);
    if (LEFT_OUT.has(name) || (name === 'meta' && element.matches(ENCODING))) return '';
    if (outer.inCode && name === 'button') return '';
    if (outer.verbatim || UNSTYLED.has(name)) {
      return { open: startTag(element), close: endTag(element), context: { verbatim: true } };
    }

    const isComponent = name.includes('-');
    if (isComponent || element.getAttribute('role') === 'link') keepScriptedLink(element);
    const style = getComputedStyle(element);
    const { display, visibility } = style;
    const invisible = visibility !== 'visible' && !outer.revealed;
    const isHidden = display === 'none' || (invisible && !outer.invisible);
    // Pages hide the whole body until their fonts or experiments have loaded.
    const reveal = isHidden && (name === 'html' || name === 'body' || isPanel(element));
    if (display === 'none' && !reveal) {
      keepLinksOf(element);
      // An empty cell keeps its neighbours under their headings.
      return name === 'td' || name === 'th' ? `<${name} hidden></${name}>` : '';
    }
    if (invisible && !reveal && name === 'img') return '';

    const context: Context = {
      verbatim: VERBATIM.has(name) || (hasKatex && element.matches('.katex')),
      inLine: outer.inLine || LINE.has(name),
      inCode: outer.inCode || name === 'pre',
      revealed: outer.revealed || (reveal && invisible),
      invisible: invisible && !reveal,
    };
    if (name === 'slot') return { open: '', close: '', context };
    let open = startTag(element, reveal);
    let close = endTag(element);
    const role = isComponent && !element.hasAttribute('role') ? TABLE_ROLES.get(display) : undefined;
    if (role) open = `${open.slice(0, -1)} role="${role}">`;
    const layout = PLAIN_BOX.has(name) && !outer.inCode && layoutOf(style);
    if (layout) open = `${open.slice(0, -1)} ${COMPUTED_STYLE}="${layout}">`;
    // The layout is lost with the style sheets, and words that it kept apart would run together.
    const standsApart = (isComponent || INLINE.has(name)) && !IN_THE_LINE.test(display);
    if (standsApart && !role && !context.verbatim && !outer.inCode) {
      if (isComponent && !outer.inLine) [open, close] = [`${open}<div>`, `</div>${close}`];
      else close += ' ';
    }
    close += htmlAfter.get(element) ?? '';
    const filling = name === 'iframe' ? '' : htmlInside.get(element);
    return filling === undefined ? { open, close, context } : open + filling + close;
  }

  return (nodes) => {
    let html = '';
    const stack: (string | [Node, Context])[] = nodes.map((node): [Node, Context] => [node, {}]).reverse();
    for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
      if (typeof next === 'string') {
        html += next;
        continue;
      }
      const [node, context] = next;
      if (node instanceof Text && !context.invisible) html += escapeHtml(node.data);
      if (!(node instanceof Element)) continue;
      const planned = plan(node, context);
      if (typeof planned === 'string') {
        html += planned;
        continue;
      }
      html += planned.open;
      stack.push(planned.close);
      // These have no style to ask about.
      for (const panel of unslottedIn(node).reverse()) stack.push([panel, { verbatim: true }]);
      for (const child of childrenOf(node).reverse()) stack.push([child, planned.context]);
    }
    return html;
  };
}

/** The whole document, or only its body's content when it is a frame's. */
export function documentHtml(): string {
  const write = htmlWriter();
  const html = write(isFrame ? childrenOf(document.body ?? document) : [document.documentElement]);
  const links = hiddenLinks.size > 0 ? hiddenNav(hiddenLinks) : '';
  if (isFrame) return html + links;
  return `<!doctype html>${html.replace(/(<\/body>\s*)?<\/html>$/, (end) => links + end)}`;
}
