import type { Element } from 'domhandler';
import type { Resource } from '../model.js';
import { placeFrames } from './frames.js';
import { imageSourceOf } from './html/embeds.js';
import { elementBefore } from './html/markup.js';
import { indexPage, parseIndexed, type ParsedPage } from './html/parse.js';
import { encodeQueries } from './html/queries.js';
import { dropSessionIds } from './html/session-links.js';
import { textOf } from './html/walk.js';
import { flattenShadowRoots } from './shadow-roots.js';
import { asHtml } from './xhtml.js';

export interface PageSource extends Pick<Resource, 'url' | 'name' | 'contentType' | 'queryEncoding' | 'ignoredParams'> {
  readonly html: string;
  /** Each takes the place of the `<iframe>` or `<frame>` whose absolute `src` is its `name`. */
  readonly frames?: readonly Resource[];
}

/** Builds the tree that a visitor sees, with its shadow roots and frames in place. No later phase changes it. */
export function parsePage(source: PageSource): ParsedPage {
  let page = parseIndexed(asHtml(source.html, source), source.url);
  encodeQueries(page, source.queryEncoding);
  if (flattenShadowRoots(page)) page = indexPage(page.document, page.url);
  if (placeFrames(page, source.frames ?? [])) page = indexPage(page.document, page.url);
  dropSessionIds(page, source.ignoredParams);
  page.all('noscript').forEach(lendImage);
  return page;
}

/** A lazy image may be only a placeholder, with its source in the `<noscript>` after it. */
function lendImage(noscript: Element): void {
  const before = elementBefore(noscript);
  if (before?.name !== 'img' || /^(?!data:)./.test(imageSourceOf(before) ?? '')) return;
  const [image] = parseIndexed(textOf(noscript)).all('img');
  const source = image && imageSourceOf(image);
  if (source) before.attribs['data-src'] = source;
}
