import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { imageSourceOf } from '../html/embeds.js';
import { elementBefore } from '../html/markup.js';
import { adopt } from '../html/node.js';
import { parseHtml } from '../html/parse.js';
import { findElements, textOf } from '../html/walk.js';
import { readHead } from './head.js';
import { readLayout, type Layout, type MappedLayout } from './layout.js';

/** A shorter text is a plea to turn scripts on. */
const MIN_FALLBACK_SIZE = 60;
/** No word takes fewer characters of markup. */
const MIN_WORD_LENGTH = 2;

const sizeOf = ({ blocks }: Layout): number => blocks.reduce((sum, { size }) => sum + size, 0);

/** Turns a `<noscript>` into an ordinary box if it has more than `size` of text. A browser's parser left it a string. */
function open(noscript: Element, size: number): boolean {
  const source = noscript.children.every(isText) ? textOf(noscript) : '';
  if (source.length < size * MIN_WORD_LENGTH) return false;
  const { body } = readHead(parseHtml(source));
  if (sizeOf(readLayout(body)) <= size) return false;
  noscript.name = 'div';
  adopt(noscript, body.children);
  return true;
}

/** A lazy image may be only a placeholder, with its source in the `<noscript>` after it. */
function lendImage(noscript: Element): void {
  const before = elementBefore(noscript);
  if (before?.name !== 'img' || /^(?!data:)./.test(imageSourceOf(before) ?? '')) return;
  const [image] = findElements(parseHtml(textOf(noscript)), ({ name }) => name === 'img');
  const source = image && imageSourceOf(image);
  if (source) before.attribs['data-src'] = source;
}

/**
 * The layout of the body. Forums and apps often send their whole text in `<noscript>`, which counts when it says more
 * than the rest of the page.
 * @param shown Elements that count as visible even when they are marked hidden.
 */
export function readBody(body: Element, shown?: ReadonlySet<AnyNode>): MappedLayout {
  const layout = readLayout(body, shown);
  const size = Math.max(sizeOf(layout), MIN_FALLBACK_SIZE);
  const noscripts = layout.unseen.filter(isTag).filter(({ name }) => name === 'noscript');
  noscripts.forEach(lendImage);
  const opened = noscripts.filter((noscript) => open(noscript, size));
  return opened.length > 0 ? readLayout(body, shown) : layout;
}
