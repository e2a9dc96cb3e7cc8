import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { nextOutside, textOf } from '../../html/walk.js';
import type { Outline } from '../outline.js';
import { controlAfter, PAGER_NAME, pagersAround } from './recognise.js';
import { isLink, type Tree } from './tree.js';

const NEAR_NODES = 8;
const SHORT_WITH_DIGIT = /^\P{Nd}{0,12}\p{Nd}/u;

const PARSED: Tree<AnyNode> = {
  tagOf: (node) => (isTag(node) ? node.name : undefined),
  dataOf: (node) => (isText(node) ? node.data : undefined),
  attributeOf: (element, name) => (element as Element).attribs[name],
  childrenOf: (element) => (element as Element).children,
  parentOf: ({ parent }) => (parent && isTag(parent) ? parent : undefined),
};

/** Whether the page has a pager that leads on by script, where a link would need no browser. */
export function hasButtonPager(outline: Outline): boolean {
  // A manual has thousands of empty anchors that are only the targets of links.
  const anchors = outline.all('a').filter((a) => !isLink(a, PARSED) && isPressable(a));
  const pagers = pagersAround<AnyNode>([...outline.all('button'), ...anchors].filter(mayTurnPages), PARSED);
  return pagers.some((pager) => !pager.isDoubtful && controlAfter(pager, pager.current ?? 1));
}

function isPressable(anchor: Element): boolean {
  const { href, id, name } = anchor.attribs;
  return href !== undefined || (id === undefined && name === undefined && textOf(anchor) !== '');
}

/** A quick test that spares most buttons the full one: a number is in or after it, or it is disabled or in a named pager. */
function mayTurnPages(control: Element): boolean {
  const parent = PARSED.parentOf(control) as Element | undefined;
  const grandparent = parent && (PARSED.parentOf(parent) as Element | undefined);
  for (const { attribs } of [control, parent ?? control, grandparent ?? control]) {
    const names = `${attribs.class} ${attribs.id} ${attribs['aria-label']}`;
    if ('disabled' in attribs || 'aria-disabled' in attribs || PAGER_NAME.test(names)) return true;
  }
  let node: AnyNode | null = control;
  for (let left = NEAR_NODES; node && left > 0; left--) {
    if (isText(node) && SHORT_WITH_DIGIT.test(node.data.trimStart())) return true;
    node =
      (isTag(node) && node.name !== 'svg' && node.firstChild) || nextOutside(node, grandparent ?? parent ?? control);
  }
  return false;
}
