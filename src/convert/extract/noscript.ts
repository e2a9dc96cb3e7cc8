import { isTag, isText, type Element } from 'domhandler';
import type { ContentRules } from '../../model.js';
import { adopt, copyOf } from '../html/node.js';
import { bodyOf, indexPage, parseHtml, type ParsedPage } from '../html/parse.js';
import { textOf } from '../html/walk.js';
import { readLayout, type Layout, type MappedLayout } from './layout.js';
import { applySelectors, type Matches } from './selectors.js';

/** A shorter text only asks to turn scripts on. */
const MIN_FALLBACK_SIZE = 60;
/** No word takes fewer characters of markup. */
const MIN_WORD_LENGTH = 2;

const sizeOf = ({ blocks }: Layout): number => blocks.reduce((sum, { size }) => sum + size, 0);

/** The content of a `<noscript>`, if it has more than `size` of text. A browser's parser left it a string. */
function fallbackIn(noscript: Element, size: number): Element | undefined {
  const source = noscript.children.every(isText) ? textOf(noscript) : '';
  const body = source.length < size * MIN_WORD_LENGTH ? undefined : bodyOf(parseHtml(source));
  return body && sizeOf(readLayout(body)) > size ? body : undefined;
}

/**
 * The layout of the body, less what the selectors cut. Forums and apps often send their whole text in `<noscript>`,
 * which counts when it says more than the rest. Then the layout is that of a copy of the page, which shows it.
 */
export function readBody(
  page: ParsedPage,
  rules: ContentRules,
): { page: ParsedPage; matches: Matches; layout: MappedLayout } {
  let matches = applySelectors(page, rules);
  const layout = readLayout(page.body, matches.wanted, matches.unwanted);
  const noscripts = new Set(layout.unseen.filter((node) => isTag(node) && node.name === 'noscript'));
  const size = noscripts.size > 0 ? Math.max(sizeOf(layout), MIN_FALLBACK_SIZE) : 0;
  const fallbacks = page.all('noscript').map((noscript) => noscripts.has(noscript) && fallbackIn(noscript, size));
  if (!fallbacks.some(Boolean)) return { matches, page, layout };
  const copy = indexPage(copyOf(page.document), page.url);
  matches = applySelectors(copy, rules);
  copy.all('noscript').forEach((noscript, at) => {
    if (fallbacks[at]) adopt(Object.assign(noscript, { name: 'div' }), fallbacks[at].children);
  });
  return { matches, page: copy, layout: readLayout(copy.body, matches.wanted, matches.unwanted) };
}
