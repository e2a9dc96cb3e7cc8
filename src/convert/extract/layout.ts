import { isTag, isText, type AnyNode, type ChildNode, type Element } from 'domhandler';
import { nextOutside } from '../html/walk.js';
import { addText, Block } from './block.js';
import { boxOf, type Box } from './box.js';
import { isBlockTag, isUnseen, Role, rolesOf } from './roles.js';
import { addTokens, hostOf, Seed } from './tokens.js';

/** A page as plain data: its text in blocks, and the boxes that group them. */
export interface Layout {
  readonly boxes: readonly Box[];
  readonly blocks: readonly Block[];
}

/** A layout, and the nodes that it stands for. */
export interface MappedLayout extends Layout {
  /** The element of each box. */
  readonly elements: readonly Element[];
  /** The sibling nodes that make up each block. */
  readonly runs: readonly (readonly ChildNode[])[];
  /** Scripts, styles and comments. */
  readonly unseen: readonly ChildNode[];
  /** Hidden elements in the middle of a line. */
  readonly hiddenInline: readonly Element[];
}

const MAX_MARKUP_TOKENS = 24;
const DOWNLOAD = /\.(?:pdf|docx?|xlsx?|pptx?|od[pst]|csv|epub|zip|gz|mp[34])$/i;
const NOT_BLANK = /\S/;
const isOpaque = (element: Element, roles: number): boolean =>
  (roles & Role.media) !== 0 || element.name === 'select' || element.name === 'textarea';

class LayoutReader implements MappedLayout {
  readonly boxes: Box[] = [];
  readonly blocks: Block[] = [];
  readonly elements: Element[] = [];
  readonly runs: ChildNode[][] = [];
  readonly unseen: ChildNode[] = [];
  readonly hiddenInline: Element[] = [];
  /** Inline elements that were found to hold blocks, as a link around a card does. */
  private readonly wrappers = new Set<AnyNode>();
  /** Ids that a button says it opens. */
  private readonly controlled = new Set<string>();
  /** Within a line, the context of each open element's parent. */
  private readonly contexts: number[] = [];
  private box = -1;
  private block: Block | undefined;

  constructor(
    private readonly shown: ReadonlySet<AnyNode>,
    private readonly cuts: ReadonlyMap<AnyNode, unknown>,
  ) {}

  read(root: Element): this {
    this.open(root, Role.block);
    let node: ChildNode | null = root.firstChild;
    while (this.box >= 0) {
      if (!node) {
        node = this.close().next;
        continue;
      }
      if (this.isCut(node)) {
        // It is as if it had never been there.
      } else if (isText(node)) {
        if (this.block || NOT_BLANK.test(node.data)) this.addInline(node, 0);
      } else if (!isTag(node) || isUnseen(node)) this.unseen.push(node);
      else {
        const roles = this.rolesOf(node);
        if (this.isBox(node, roles)) {
          this.open(node, roles);
          node = node.firstChild;
          continue;
        }
        this.addInline(node, roles);
      }
      node = node.next;
    }
    return this;
  }

  private isCut(node: AnyNode): boolean {
    return this.cuts.size > 0 && this.cuts.has(node);
  }

  private rolesOf(element: Element): number {
    const roles = rolesOf(element);
    const controls = element.attribs['aria-controls'];
    if (controls) this.controlled.add(controls);
    const opens = roles & Role.hidden && (this.controlled.has(element.attribs.id ?? '') || this.shown.has(element));
    return opens ? (roles & ~Role.hidden) | Role.panel : roles;
  }

  private isBox(element: Element, roles: number): boolean {
    // A code block is one block, whatever its lines are made of.
    if (this.boxes[this.box]!.roles & Role.code) return false;
    if (roles & Role.block || (roles & Role.hidden && !this.block) || this.wrappers.has(element)) return true;
    if (isOpaque(element, roles)) return false;
    let node: AnyNode | null = element.firstChild;
    while (node) {
      const shown: Element | undefined = isTag(node) && !this.isCut(node) ? node : undefined;
      if (shown && isBlockTag(shown)) break;
      node = (shown && !isUnseen(shown) && shown.name !== 'svg' && shown.firstChild) || nextOutside(node, element);
    }
    // Remembering the way down keeps deep nests linear.
    for (let at = node?.parent; at && at !== element; at = at.parent) this.wrappers.add(at);
    return node !== null;
  }

  private open(element: Element, roles: number): void {
    this.block = undefined;
    this.elements.push(element);
    const above = this.box < 0 ? undefined : this.boxes[this.box];
    this.box = this.boxes.push(boxOf(element, roles, this.box, above, this.blocks.length)) - 1;
  }

  private close(): Element {
    const box = this.boxes[this.box]!;
    const element = this.elements[this.box]!;
    // A rule has no content, yet it must leave with its section.
    if (box.tag === 'hr') this.startBlock([]);
    box.end = this.blocks.length;
    box.next = this.boxes.length;
    this.block = undefined;
    this.box = box.parent;
    return element;
  }

  private startBlock(run: ChildNode[]): Block {
    this.block = new Block(this.box, this.boxes[this.box]!.context);
    this.blocks.push(this.block);
    this.runs.push(run);
    return this.block;
  }

  private addInline(top: ChildNode, topRoles: number): void {
    if (this.block) this.runs[this.runs.length - 1]!.push(top);
    const block = this.block ?? this.startBlock([top]);
    for (let node = top, depth = 0, { context } = block; ;) {
      if (this.isCut(node)) {
        // Nor does it count in a line.
      } else if (isText(node)) addText(block, node.data, context);
      else if (!isTag(node) || isUnseen(node)) this.unseen.push(node);
      else {
        const roles = node === top ? topRoles : this.rolesOf(node);
        if (roles & Role.hidden) this.hiddenInline.push(node);
        else addElement(block, node, roles);
        if (node.firstChild && !(roles & Role.hidden) && !isOpaque(node, roles)) {
          this.contexts[depth++] = context;
          context |= roles;
          node = node.firstChild;
          continue;
        }
      }
      for (; node !== top && !node.next; context = this.contexts[--depth]!) node = node.parent as Element;
      if (node === top) return;
      node = node.next!;
    }
  }
}

function addElement(block: Block, { name, attribs }: Element, roles: number): void {
  block.elements++;
  if (name === 'br' || roles & Role.block) block.text += '\n';
  if (roles & Role.media && name !== 'svg') block.media++;
  if (roles & Role.control) block.controls++;
  const href = roles & Role.link ? attribs.href : undefined;
  if (href !== undefined) {
    if (block.links++ === 0) {
      block.addressLength = href.length;
      block.isDownload = DOWNLOAD.test(href);
      block.host = hostOf(href);
    }
    if (href.startsWith('#') && !href.startsWith('#/')) block.anchorLinks++;
  }
  if (block.markupTokens.length >= MAX_MARKUP_TOKENS) return;
  addTokens(block.markupTokens, attribs.class ?? name, Seed.name);
  if (block.links === 1) addTokens(block.markupTokens, href, Seed.address);
}

/**
 * Splits the tree under `root` into blocks, without changing it.
 * @param shown Elements that count as visible even when they are marked hidden.
 * @param cuts Nodes to pass over.
 */
export function readLayout(
  root: Element,
  shown: ReadonlySet<AnyNode> = new Set(),
  cuts: ReadonlyMap<AnyNode, unknown> = new Map(),
): MappedLayout {
  return new LayoutReader(shown, cuts).read(root);
}
