import type { Element } from 'domhandler';
import { findNear, labelOf, tagSet, withClass } from '../../html/markup.js';
import { findElements } from '../../html/walk.js';
import { create, rewrite, setChildren } from './edit.js';

const LABEL_TAGS = tagSet('dt summary legend');
const hasLabelClass = withClass('rubric sd-tab-label tab-label topic-title sidebar-title code-block-caption');
const hasContentsClass = withClass('toc');
const MAX_HEADING_LEVEL = 6;

function isLabel(element: Element): boolean {
  if (!LABEL_TAGS.has(element.name)) return hasLabelClass(element);
  return labelOf(element) !== undefined && !findNear(element, 8, ({ name }) => name === 'pre');
}

/** DocBook sets a table of contents as terms, and a chapter's sections as its definition. */
function repairContents(contents: Element): void {
  for (const part of [contents, ...findElements(contents, ({ name }) => name === 'dl' || name === 'dt')])
    part.name = part.name === 'dl' ? 'ul' : 'li';
}

/** Markdown has no terms, summaries or ARIA headings: the first two are set in bold, the last as real headings. */
export function repairLabel(element: Element): void {
  const level = element.attribs.role === 'heading' ? parseInt(element.attribs['aria-level'] ?? '2') : 0;
  if (level > 0) rewrite(element, `h${Math.min(level, MAX_HEADING_LEVEL)}`, element.children);
  else if (element.name === 'dl' && hasContentsClass(element)) repairContents(element);
  else if (isLabel(element)) {
    element.name = 'div';
    setChildren(element, [create('b', element.children)]);
  }
}
