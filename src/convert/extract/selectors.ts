import type { AnyNode, Document, Element } from 'domhandler';
import { messageOf, SitemillError } from '../../errors.js';
import { matchesOf } from '../html/cheerio.js';
import type { ParsedPage } from '../html/parse.js';
import { walk } from '../html/walk.js';
import type { ContentRules } from '../../model.js';
import type { Cuts } from './cuts.js';

/** The elements that a selector matches, in document order. */
export function elementsMatching(document: Document, selector: string): Element[] {
  try {
    return matchesOf(document, selector);
  } catch (error) {
    throw new SitemillError('usage', `"${selector}" is not a CSS selector: ${messageOf(error)}`, { cause: error });
  }
}

export interface Matches {
  /** What `selector` matched, and their ancestors. It is empty when extraction has to choose. */
  readonly wanted: ReadonlySet<AnyNode>;
  readonly unwanted: Cuts;
}

function withAncestors(nodes: Iterable<AnyNode>): Set<AnyNode> {
  const all = new Set<AnyNode>();
  for (const node of nodes) for (let at: AnyNode | null = node; at && !all.has(at); at = at.parent) all.add(at);
  return all;
}

/** Matches all selectors against the page as it came, so that one's cuts cannot change what another matches. */
export function applySelectors({ document, body }: ParsedPage, { selector, remove = [] }: ContentRules): Matches {
  const cuts: Cuts = new Map();
  const matched = new Set<AnyNode>(selector ? elementsMatching(document, selector) : []);
  const removed = new Set<AnyNode>(remove.flatMap((one) => elementsMatching(document, one)));
  if (body.parent && matched.has(body.parent)) matched.add(body);
  const around = withAncestors(matched);
  const wanted = around.has(body) ? around : new Set<AnyNode>();
  if (wanted.size === 0 && removed.size === 0) return { wanted, unwanted: cuts };

  const inside = new Set<AnyNode | null>();
  if (wanted.size === 0 || matched.has(body)) inside.add(body);
  walk(body, (node) => {
    if (removed.has(node)) cuts.set(node, 'removed by a selector');
    else if (matched.has(node) || inside.has(node.parent)) inside.add(node);
    else if (!wanted.has(node)) cuts.set(node, 'outside the selector');
    return !cuts.has(node);
  });
  return { wanted, unwanted: cuts };
}
