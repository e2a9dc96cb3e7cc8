import type { Element } from 'domhandler';
import type { ContentIndex, ElementKind } from '../../html/content-index.js';
import type { PageUrls } from '../urls.js';
import { repairAdmonition } from './admonitions.js';
import { repairSignature } from './code.js';
import { create, rewrite } from './edit.js';
import { repairGrid, repairTable } from './grids.js';
import { repairLabel } from './labels.js';
import { repairLink } from './links.js';
import { repairStyledText } from './styled-text.js';
import { repairTabs } from './tabs.js';
import { repairWordParagraph } from './word.js';

/**
 * Turns what a generator or an editor made of one element into plain semantic HTML, just before it is built. A repair
 * may change the element, what it holds and what follows it.
 */
export function repair(element: Element, kind: ElementKind | undefined, index: ContentIndex, urls: PageUrls): void {
  if (kind?.type === 'signature') return repairSignature(element, index);
  if (kind?.type === 'standIn') return rewrite(element, 'span', [kind.text]);
  if (kind?.type === 'embed') return rewrite(element, 'div', [create('a', [kind.label], { href: kind.url })]);
  if (element.name === 'a') repairLink(element, urls);
  repairTabs(element);
  repairAdmonition(element);
  repairGrid(element);
  if (element.name === 'table') repairTable(element, kind?.type === 'layoutTable');
  repairWordParagraph(element);
  repairLabel(element);
  repairStyledText(element);
}
