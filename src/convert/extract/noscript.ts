import { isTag, isText, type Element } from 'domhandler';
import { adopt, copyOf } from '../html/node.js';
import { bodyOf, indexPage, parseHtml, type ParsedPage } from '../html/parse.js';
import { textOf } from '../html/walk.js';
import { readLayout, type Layout, type MappedLayout } from './layout.js';

/** A shorter text only asks to turn scripts on. */
const MIN_FALLBACK_SIZE = 60;
/** No word takes fewer characters of markup. */
const MIN_WORD_LENGTH = 2;

const sizeOf = ({ blocks }: Layout): number => blocks.reduce((sum, { size }) => sum + size, 0);

/** The content of a `<noscript>`, if it has more than `size` of text. A browser's parser left it a string. */
function fallbackIn(noscript: Element, size: number): Element | undefined {
  const source = noscript.name === 'noscript' && noscript.children.every(isText) ? textOf(noscript) : '';
  const body = source.length < size * MIN_WORD_LENGTH ? undefined : bodyOf(parseHtml(source));
  return body && sizeOf(readLayout(body)) > size ? body : undefined;
}

/** Forums and apps often send their whole text in `<noscript>`. Gives a copy that shows any which outweighs the page. */
export function withNoscriptOpened(page: ParsedPage, layout: MappedLayout): ParsedPage | undefined {
  const size = Math.max(sizeOf(layout), MIN_FALLBACK_SIZE);
  const fallbacks = new Map(layout.unseen.filter(isTag).map((element) => [element, fallbackIn(element, size)]));
  if (![...fallbacks.values()].some(Boolean)) return undefined;
  const copy = indexPage(copyOf(page.document), page.url);
  const originals = page.all('noscript');
  copy.all('noscript').forEach((noscript, at) => {
    const fallback = fallbacks.get(originals[at]!);
    if (fallback) adopt(Object.assign(noscript, { name: 'div' }), fallback.children);
  });
  return indexPage(copy.document, page.url);
}
