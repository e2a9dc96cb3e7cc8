// The page as it is displayed: shadow roots stand for their hosts' children, and slots hold what they are given.
import { oneLine } from '../../../convert/text/spaces.js';

export const isFrame = window !== window.top;
const UNREAD = /^(title|script|style|noscript|template)$/i;
const closedRoots = new WeakMap<Element, ShadowRoot>();
const rootListeners: ((root: ShadowRoot) => void)[] = [];
let hasAttachedRoots = false;
let hasDeclaredRoots: boolean | undefined;

// eslint-disable-next-line @typescript-eslint/unbound-method -- called with its element below
const attachShadow = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (options) {
  const root = attachShadow.call(this, options);
  hasAttachedRoots = true;
  closedRoots.set(this, root);
  for (const listener of rootListeners) listener(root);
  return root;
};

export function childrenOf(node: Node): Node[] {
  if (node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const parent = (node instanceof Element && (node.shadowRoot ?? closedRoots.get(node))) || node;
  const children: Node[] = [];
  for (let child = parent.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

export function parentOf(node: Node): Element | null {
  if (hasDeclaredRoots === false && !hasAttachedRoots) return node.parentElement;
  const slot = node instanceof Element || node instanceof Text ? node.assignedSlot : null;
  return slot ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement);
}

/** Goes through `root` and its descendants in order; returning false skips a node's children. */
export function walk(root: Node, onNode: (node: Node) => boolean | void): void {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (onNode(node) !== false) for (const child of childrenOf(node).reverse()) stack.push(child);
  }
}

function hasShadowRoots(): boolean {
  // The parser attaches declarative roots without calling `attachShadow`.
  hasDeclaredRoots ??= [...document.querySelectorAll('*')].some((element) => element.shadowRoot !== null);
  return hasAttachedRoots || hasDeclaredRoots;
}

export function findAll(selector: string, root: Element | Document = document): HTMLElement[] {
  if (!hasShadowRoots()) return [...root.querySelectorAll(selector)].filter((node) => node instanceof HTMLElement);
  const found: HTMLElement[] = [];
  walk(root, (node) => {
    if (node !== root && node instanceof HTMLElement && node.matches(selector)) found.push(node);
  });
  return found;
}

export function closest(start: Element | null, matches: (element: Element) => boolean): Element | undefined {
  for (let element = start; element; element = parentOf(element)) if (matches(element)) return element;
  return undefined;
}

function plainTextNodesOf(root: Node): Text[] {
  const found: Text[] = [];
  // Not a NodeIterator: each one ever made slows every removal of a node, until it is collected.
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (
    let node = root instanceof Text ? root : (texts.nextNode() as Text | null);
    node;
    node = texts.nextNode() as Text | null
  ) {
    if (/\S/.test(node.data) && !UNREAD.test(node.parentNode?.nodeName ?? '')) found.push(node);
  }
  return found;
}

export const elementOf = (node: Node): Element | null => (node instanceof Element ? node : parentOf(node));

export function textNodesOf(root: Node): Text[] {
  if (!hasShadowRoots()) return plainTextNodesOf(root);
  const found: Text[] = [];
  walk(root, (node) => {
    if (node instanceof Text && /\S/.test(node.data)) found.push(node);
    return !UNREAD.test(node.nodeName);
  });
  return found;
}

export function textOf(root: Node): string {
  return oneLine(
    textNodesOf(root)
      .map((node) => node.data)
      .join(' '),
  );
}

export function isShown(node: Node): boolean {
  const start = elementOf(node);
  if (start?.checkVisibility({ visibilityProperty: true })) return true;
  // An element with `display: contents`, such as a slot, has no box to ask about.
  const boxed = closest(start, (element) => getComputedStyle(element).display !== 'contents');
  return boxed !== start && (boxed?.checkVisibility({ visibilityProperty: true }) ?? false);
}

/** The element that a tab or a disclosure names as its panel. */
export function panelNamedBy(control: Element): Element | undefined {
  const target = ['aria-controls', 'data-bs-target', 'data-target', 'href']
    .map((name) => control.getAttribute(name))
    .find(Boolean);
  const root = control.getRootNode() as Document | ShadowRoot;
  return (target && control.isConnected && root.getElementById(target.replace(/^#/, ''))) || undefined;
}

export function onShadowRoot(listener: (root: ShadowRoot) => void): void {
  rootListeners.push(listener);
}
