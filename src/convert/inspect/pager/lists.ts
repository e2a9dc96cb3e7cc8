// Finds the list that a pager stands beside.
import { isLink, walkWithin, type Tree } from './tree.js';

/** Items that each have a link, the rows of a table, or other items. */
export type ListKind = 'links' | 'table' | 'text';

const MAX_LEVELS = 4;
/** A count of the results or a toolbar may stand between. */
const MAX_NEIGHBOURS = 2;
const MAX_LIST_NODES = 600;
const MAX_ITEM_NODES = 150;
const MIN_ITEMS = 2;
const BOILERPLATE_TAG = /^(nav|header|footer|aside|script|style|template)$/;
const ITEM_TAG = /^(li|article)$/;

export function listBeside<Node>(box: Node, tree: Tree<Node>): ListKind | undefined {
  for (let level = 0, at = box; level < MAX_LEVELS; level++) {
    const parent = tree.parentOf(at);
    if (!parent || /^(main|body)$/.test(tree.tagOf(at) ?? '')) break;
    const siblings = tree.childrenOf(parent).filter((node) => node === at || isContent(node, tree));
    const index = siblings.indexOf(at);
    const before = siblings.slice(Math.max(0, index - MAX_NEIGHBOURS), index);
    const kinds = new Set([kindOfItems(before, tree)]);
    for (const neighbour of [...before, ...siblings.slice(index + 1, index + 1 + MAX_NEIGHBOURS)]) {
      walkWithin(neighbour, MAX_LIST_NODES, tree, (node, tag) => {
        if (!tag || BOILERPLATE_TAG.test(tag) || kinds.has('links')) return false;
        if (tag === 'table' || /^(table|grid)$/.test(tree.attributeOf(node, 'role') ?? '')) kinds.add('table');
        kinds.add(kindOfItems(tree.childrenOf(node), tree));
        return true;
      });
    }
    const kind = (['links', 'table', 'text'] as const).find((wanted) => kinds.has(wanted));
    if (kind) return kind;
    at = parent;
  }
  return undefined;
}

function isContent<Node>(node: Node, tree: Tree<Node>): boolean {
  const tag = tree.tagOf(node);
  return tag !== undefined && !BOILERPLATE_TAG.test(tag);
}

function kindOfItems<Node>(nodes: readonly Node[], tree: Tree<Node>): ListKind | undefined {
  const items = nodes.filter((node) => isContent(node, tree));
  const tag = items.length >= MIN_ITEMS && tree.tagOf(items.at(-1)!);
  const alike = items.filter((item) => tree.tagOf(item) === tag);
  if (!tag || alike.length < MIN_ITEMS) return undefined;
  if (alike.slice(-MIN_ITEMS).every((item) => hasLink(item, tree))) return 'links';
  const classes = new Set(alike.map((item) => tree.attributeOf(item, 'class')));
  return ITEM_TAG.test(tag) || (classes.size === 1 && !classes.has(undefined)) ? 'text' : undefined;
}

function hasLink<Node>(item: Node, tree: Tree<Node>): boolean {
  let isFound = false;
  walkWithin(item, MAX_ITEM_NODES, tree, (node) => !(isFound ||= isLink(node, tree)));
  return isFound;
}
