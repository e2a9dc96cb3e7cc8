export interface Tree {
  childrenOf: (node: Node) => Node[];
  parentOf: (node: Node) => Element | null;
  /** Visits `root` and its descendants in order; returning false skips a node's children. */
  walk: (root: Node, visit: (node: Node) => boolean | void) => void;
  findAll: (selector: string, root?: Element | Document) => HTMLElement[];
  closest: (start: Element | null, matches: (element: Element) => boolean) => Element | undefined;
  textNodesOf: (root: Node) => Text[];
  textOf: (root: Node) => string;
  isShown: (node: Node) => boolean;
  /** The element that a tab or a disclosure names as its panel. */
  panelNamedBy: (control: Element) => Element | undefined;
  onShadowRoot: (listener: (root: ShadowRoot) => void) => void;
}

/** The page as it is displayed: shadow roots stand in place of their hosts' children, and slots hold what they are given. */
export function createTree(): Tree {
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

  function childrenOf(node: Node): Node[] {
    if (node instanceof HTMLSlotElement) {
      const assigned = node.assignedNodes();
      if (assigned.length > 0) return assigned;
    }
    const parent = (node instanceof Element && (node.shadowRoot ?? closedRoots.get(node))) || node;
    const children: Node[] = [];
    for (let child = parent.firstChild; child; child = child.nextSibling) children.push(child);
    return children;
  }

  function parentOf(node: Node): Element | null {
    if (hasDeclaredRoots === false && !hasAttachedRoots) return node.parentElement;
    const slot = node instanceof Element || node instanceof Text ? node.assignedSlot : null;
    return slot ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement);
  }

  function walk(root: Node, visit: (node: Node) => boolean | void): void {
    const stack = [root];
    for (let node = stack.pop(); node; node = stack.pop()) {
      if (visit(node) !== false) for (const child of childrenOf(node).reverse()) stack.push(child);
    }
  }

  function hasShadowRoots(): boolean {
    // The parser attaches declarative roots without calling `attachShadow`.
    hasDeclaredRoots ??= [...document.querySelectorAll('*')].some((element) => element.shadowRoot !== null);
    return hasAttachedRoots || hasDeclaredRoots;
  }

  function findAll(selector: string, root: Element | Document = document): HTMLElement[] {
    if (!hasShadowRoots()) return [...root.querySelectorAll(selector)].filter((node) => node instanceof HTMLElement);
    const found: HTMLElement[] = [];
    walk(root, (node) => {
      if (node !== root && node instanceof HTMLElement && node.matches(selector)) found.push(node);
    });
    return found;
  }

  function closest(start: Element | null, matches: (element: Element) => boolean): Element | undefined {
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

  function textNodesOf(root: Node): Text[] {
    if (!hasShadowRoots()) return plainTextNodesOf(root);
    const found: Text[] = [];
    walk(root, (node) => {
      if (node instanceof Text && /\S/.test(node.data)) found.push(node);
      return !UNREAD.test(node.nodeName);
    });
    return found;
  }

  function textOf(root: Node): string {
    const pieces = textNodesOf(root).map((node) => node.data);
    return pieces.join(' ').replace(/\s+/g, ' ').trim();
  }

  function isShown(node: Node): boolean {
    const start = node instanceof Element ? node : parentOf(node);
    if (start?.checkVisibility({ visibilityProperty: true })) return true;
    // An element with `display: contents`, such as a slot, has no box to ask about.
    const boxed = closest(start, (element) => getComputedStyle(element).display !== 'contents');
    return boxed !== start && (boxed?.checkVisibility({ visibilityProperty: true }) ?? false);
  }

  function panelNamedBy(control: Element): Element | undefined {
    const target = ['aria-controls', 'data-bs-target', 'data-target', 'href']
      .map((name) => control.getAttribute(name))
      .find(Boolean);
    const root = control.getRootNode() as Document | ShadowRoot;
    return (target && control.isConnected && root.getElementById(target.replace(/^#/, ''))) || undefined;
  }

  function onShadowRoot(listener: (root: ShadowRoot) => void): void {
    rootListeners.push(listener);
  }

  return { childrenOf, parentOf, walk, findAll, closest, textNodesOf, textOf, isShown, panelNamedBy, onShadowRoot };
}
