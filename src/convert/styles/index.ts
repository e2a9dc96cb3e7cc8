import { isTag, type Element } from 'domhandler';
import { UNSEEN_TAGS } from '../html/markup.js';
import type { ParsedPage } from '../html/parse.js';
import { traverse } from '../html/traverse.js';
import { textOf } from '../html/walk.js';
import { WIDGET } from '../html/widgets.js';
import { Alternatives } from './alternatives.js';
import { Cascade, hides, NO_STYLE } from './cascade.js';
import { HidingJudge, type Hiding } from './hiding.js';
import { Reshaper } from './reshape.js';
import { sheetsOf } from './page-sheets.js';
import type { GivenStyles } from '../../sheet.js';
import type { Style } from './rule.js';

export type Styling = Required<Pick<ParsedPage, 'sheets' | 'asides'>> & { readonly hasNewElements: boolean };

const UNSTYLED_TAGS = new Set([...UNSEEN_TAGS, 'svg', 'math', 'select', 'textarea']);

/**
 * Says in the page's markup what its styles say: marks what is hidden for good as `hidden`, and reshapes what is laid
 * out as blocks, tables, lists or listings.
 * @param isRendered the browser has dropped what is hidden, and has opened the rest.
 */
export function applyStyles(page: ParsedPage, given: GivenStyles | undefined, isRendered = false): Styling {
  const { placed, urls, isWhole } = sheetsOf(page, given);
  const cascade = new Cascade(placed, page.elements);
  const judge = new HidingJudge(page, cascade);
  const alternatives = new Alternatives(page, cascade);
  const reshaper = new Reshaper(cascade);
  const hidden = new Map<Element, Hiding>();

  const hidingOf = (element: Element, style: Style): Hiding | undefined => {
    if (given?.keepsHidden || element === page.body || element.attribs.hidden !== undefined) return undefined;
    if (!hides(style, 'display') && !hides(style, 'visibility'))
      return hides(style, 'clip') ? judge.judgeClipped(element) : undefined;
    // Extraction reads a `style` attribute for itself.
    const isByAttribute = /none|hidden/i.test(element.attribs.style ?? '');
    return isWhole && !isRendered && !isByAttribute ? judge.judgeHidden(element, style) : undefined;
  };
  // Selectors must see the page as it came, so nothing changes until all is judged.
  traverse(page.body, (node) => {
    if (!isTag(node) || UNSTYLED_TAGS.has(node.name)) return false;
    const style = cascade.styleOf(node);
    if (style === NO_STYLE) return reshaper.enter(node, style);
    const hiding = hidingOf(node, style);
    const isAlternative = (!hiding || hiding === 'unshown') && hides(style, 'display') && alternatives.has(node);
    // The two values never show together, so the page needs no space between them.
    if (isAlternative) for (const part of [node, node.next]) if (part && isTag(part)) reshaper.spaceBefore(part);
    if (!hiding || isAlternative) return reshaper.enter(node, style);
    hidden.set(node, hiding);
    if (hiding === 'clipped' && node.next && isTag(node.next) && node.next.name !== 'sup')
      reshaper.spaceBefore(node.next);
    return false;
  });

  const asides: string[] = [];
  for (const [element, hiding] of hidden) {
    // The model learned from pages that had their text for screen readers, so that goes only when the page is written.
    if (hiding !== 'clipped') element.attribs.hidden = '';
    // Extraction lets hidden text through where there is little else, which a notice must not profit by.
    if (hiding !== 'unshown') element.attribs[WIDGET] = '';
    // A cell that keeps its room keeps its column.
    if (element.name === 'td' && !hides(cascade.styleOf(element), 'display'))
      element.attribs.style = 'visibility:hidden';
    if (hiding !== 'unshown') asides.push(textOf(element));
  }
  return { sheets: urls, asides, hasNewElements: reshaper.finish() };
}
