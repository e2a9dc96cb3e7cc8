import type { Element } from 'domhandler';
import type { Resource } from '../model.js';
import { placeFrames } from './frames.js';
import { imageSourceOf } from './html/embeds.js';
import { elementBefore } from './html/markup.js';
import { indexPage, parseIndexed, type ParsedPage } from './html/parse.js';
import { encodeQueries } from './html/queries.js';
import { dropSessionIds } from './html/session-links.js';
import { textOf } from './html/walk.js';
import { markWidgets } from './html/widgets.js';
import { mountArticle, restoreAddresses } from './scripted-text.js';
import { flattenShadowRoots } from './shadow-roots.js';
import { applyStyles, type Styling } from './styles/index.js';
import { sheetKeyOf } from '../sheet.js';
import { asHtml } from './xhtml.js';

export interface PageSource extends Omit<Resource, 'bytes'> {
  readonly html: string;
  /** Each takes the place of the `<iframe>` or `<frame>` whose absolute `src` is its `name`. */
  readonly frames?: readonly Resource[];
}

/** Builds the tree that a visitor sees, with its styles applied and its shadow roots and frames in place. No later phase changes it. */
export function parsePage(source: PageSource): ParsedPage {
  let page = parseIndexed(asHtml(source.html, source), source.url);
  encodeQueries(page, source.queryEncoding);
  const stylings: Styling[] = [];
  // Each frame has styles of its own, and a shadow root is closed to the page's.
  const show = (part: ParsedPage): void => {
    restoreAddresses(part);
    markWidgets(part);
    stylings.push(applyStyles(part, source.styles, source.isRendered));
  };
  show(page);
  const isMounted = mountArticle(page);
  if (flattenShadowRoots(page) || isMounted || stylings[0]!.hasNewElements) page = indexPage(page.document, page.url);
  if (placeFrames(page, source.frames ?? [], show)) page = indexPage(page.document, page.url);
  dropSessionIds(page, source.ignoredParams);
  page.all('noscript').forEach(lendImage);
  const sheets = [...new Set(stylings.flatMap((styling) => styling.sheets))];
  return Object.assign(page, { sheets, asides: stylings.flatMap((styling) => styling.asides), isMounted });
}

/** Whether the caller can get sheets that the page uses, and has yet to. */
export function needsSheets({ sheets = [] }: ParsedPage, { styles }: Pick<Resource, 'styles'>): boolean {
  return !!styles?.canFetch && sheets.some((url) => !styles.sheets[sheetKeyOf(url)]);
}

/** A lazy image may be only a placeholder, with its source in the `<noscript>` after it. */
function lendImage(noscript: Element): void {
  const before = elementBefore(noscript);
  if (before?.name !== 'img' || /^(?!data:)./.test(imageSourceOf(before) ?? '')) return;
  const [image] = parseIndexed(textOf(noscript)).all('img');
  const source = image && imageSourceOf(image);
  if (source) before.attribs['data-src'] = source;
}
