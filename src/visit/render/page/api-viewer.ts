// Finds the part of a page that shows a whole OpenAPI document, and has the document stand in its place in the copy.
import { embedApi } from '../../../convert/api/embedded.js';
import { wordsOf } from '../../../convert/text/words.js';
import { apiDocuments, documentsBeside, filesOf, type SeenApi } from './api-documents.js';
import { hiddenNav } from './markup.js';
import { htmlInside, htmlWriter } from './serialize.js';
import { closest, findAll, isShown, parentOf, textNodesOf, textOf } from './tree.js';

const MOST = 0.8;
const LONGEST_NAME = 200;
const WORDS_OF_A_PASSAGE = 8;
/** With more prose of its own among the document's parts, it is a guide that quotes the document. */
const MAX_OWN_WORDS = 80;
const TEXT_BLOCK = 'p, h1, h2, h3, h4, h5, h6, pre, table, dl, img';
const VALUE_END = /["'\n[\],]|:\s|^\s*-\s/m;

const keyOf = (text: string): string => text.replace(/[\s\u200b]+/g, '').toLowerCase();
const isDescendant = (node: Element, root: Element): boolean => closest(node, (at) => at === root) !== undefined;
const fontSizeOf = (element: Element): number => parseFloat(getComputedStyle(element).fontSize);
const leadsAway = (element: Element): element is HTMLAnchorElement =>
  element instanceof HTMLAnchorElement &&
  element.href !== '' &&
  element.href.split('#')[0] !== location.href.split('#')[0];

/** What a component says is its own explanation, unless the page gave it to a slot. */
const isComponents = (element: Element): boolean =>
  closest(element, (at) => at.localName.includes('-') || at.assignedSlot !== null)?.assignedSlot === null;

/** Returns a test of whether a text is taken from the document. */
function quotes(document: string): (text: string) => boolean {
  const pairsIn = (text: string): string[] =>
    wordsOf(text.toLowerCase().replaceAll('_', ' ')).map((word, at, words) => `${words[at - 1] ?? ''} ${word}`);
  const unescaped = document.replace(/\\(?:u([\da-f]{4})|[nrt])/gi, (_, hex?: string) =>
    hex ? String.fromCharCode(parseInt(hex, 16)) : ' ',
  );
  const known = new Set(pairsIn(unescaped));
  return (text) => {
    const pairs = pairsIn(text).slice(1);
    return pairs.length === 0
      ? unescaped.includes(text)
      : pairs.filter((pair) => known.has(pair)).length >= pairs.length / 2;
  };
}

/**
 * A viewer shows most of the paths, or has the API's title as its headline. A site that gives each operation a page of
 * its own does neither, though it loads the same document.
 */
function viewerOf({ title, paths, text }: SeenApi, texts: readonly Text[]): Element | undefined {
  const labels = [...new Set(texts.map((node) => parentOf(node)!))].filter((it) => it.childNodes.length < 40);
  const keys = new Map(labels.map((label) => [label, keyOf(label.textContent.slice(0, LONGEST_NAME))]));
  const wanted = new Set(paths.map(keyOf));
  const pathLabels = labels.filter((label) => wanted.has(keys.get(label)!) && !closest(label, leadsAway));
  const showsPaths = paths.length > 1 && new Set(pathLabels.map((label) => keys.get(label))).size >= wanted.size * MOST;

  const titles = texts.filter(
    (node) => keyOf(node.data) === keyOf(title) || keyOf(node.data).startsWith(`${keyOf(title)}(`),
  );
  const [headline] = titles
    .map((node) => parentOf(node)!)
    .filter(isShown)
    .sort((a, b) => fontSizeOf(b) - fontSizeOf(a));
  const isOutdone = (heading: Element): boolean => fontSizeOf(heading) > fontSizeOf(headline!) && isShown(heading);
  const isHeadline =
    headline && !closest(headline, leadsAway) && fontSizeOf(headline) > fontSizeOf(document.body) * 1.25;
  const values = new Set(text.split(VALUE_END).map(keyOf));
  const quoted = labels.filter(
    (label) => values.has(keys.get(label)!) && !titles.some((node) => parentOf(node) === label),
  );
  // The site's own heading may stand above the viewer's, but an operation's may not.
  if (!showsPaths && (!isHeadline || quoted.some(isOutdone))) return undefined;

  const counts = new Map<Element, number>();
  for (const label of quoted) closest(label, (at) => !counts.set(at, (counts.get(at) ?? 0) + 1));
  const start = isHeadline ? headline : pathLabels[0]!;
  return closest(start, (at) => (counts.get(at) ?? 0) >= Math.max(1, quoted.length * MOST));
}

/** Takes in the viewer's menus and toolbars, up to where the page has content of its own. */
function widened(viewer: Element, isQuoted: (text: string) => boolean): Element {
  const parent = viewer === document.body ? null : parentOf(viewer);
  if (!parent) return viewer;
  const beside = findAll(TEXT_BLOCK, parent).filter((block) => !isDescendant(block, viewer) && isShown(block));
  const isOwn = (block: Element): boolean => (block.matches('img') ? !block.closest('a') : !isQuoted(textOf(block)));
  return beside.some(isOwn) ? viewer : widened(parent, isQuoted);
}

/** Resolves to whether the page is little else, so that nothing is left to explore. */
export async function replaceApiViewers(): Promise<boolean> {
  const apis = apiDocuments();
  const texts = apis.length > 0 ? textNodesOf(document.body) : [];
  const filled = new Map<Element, string>();
  const written = new Set<string>();
  for (const api of apis) {
    const found = viewerOf(api, texts);
    if (!found) continue;
    const isQuoted = quotes(api.text);
    const viewer = widened(found, isQuoted);
    const passages = findAll('p:not(li *, td *, [role=tooltip] *)', viewer).filter((passage) => {
      const text = textOf(passage);
      return (
        wordsOf(text).length >= WORDS_OF_A_PASSAGE && !isQuoted(text) && !isComponents(passage) && isShown(passage)
      );
    });
    if ([...new Set(passages.map(textOf))].flatMap(wordsOf).length > MAX_OWN_WORDS) continue;
    const own = htmlWriter()(passages);
    const links = hiddenNav(
      new Set(
        findAll('a[href]', viewer)
          .filter(leadsAway)
          .map(({ href }) => href),
      ),
    );
    let html = filled.get(viewer) ?? own + links;
    for (const document of [api, ...(await documentsBeside(api))]) {
      if (!written.has(document.text)) html += embedApi(await filesOf(document));
      written.add(document.text);
    }
    filled.set(viewer, html);
  }
  for (const [viewer, html] of filled) htmlInside.set(viewer, html);
  const replaced = [...filled.keys()].flatMap(textNodesOf);
  return filled.size > 0 && (filled.has(document.body) || replaced.length >= texts.length / 2);
}
