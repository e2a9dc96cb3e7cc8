import type { Element } from 'domhandler';
import { create, rewrite, setChildren } from './edit.js';

const STYLE_TAGS: readonly (readonly [tag: string, style: RegExp])[] = [
  ['b', /(?<![\w-])font-weight:\s*(?:bold|[6-9]00)/],
  ['i', /(?<![\w-])font-style:\s*italic/],
  ['s', /text-decoration(?:-line)?:[\w\s-]{0,30}line-through/],
  ['sup', /vertical-align:\s*super/],
  ['sub', /vertical-align:\s*sub/],
];

/** Says in tags what editors say in styles, and in characters what a browser adds to quotations and ruby. */
export function repairStyledText(element: Element): void {
  const { name, attribs } = element;
  if (name === 'q') rewrite(element, 'span', ['“', ...element.children, '”']);
  if (name === 'rt') rewrite(element, 'span', ['(', ...element.children, ')']);
  if (attribs.style === undefined) return;
  // Google Docs wraps a whole document in <b style="font-weight:normal">.
  if (name === 'b' && /(?<![\w-])font-weight:\s*(?:normal|400)/.test(attribs.style)) element.name = 'span';
  if (name !== 'span') return;
  for (const [tag, style] of STYLE_TAGS)
    if (style.test(attribs.style)) setChildren(element, [create(tag, element.children)]);
}
