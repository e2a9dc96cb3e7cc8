import type { AnyNode, ChildNode, Comment, Document, Element, ParentNode, Text } from 'domhandler';

/** Keeps names such as `constructor` from being inherited. An object with no prototype at all is slow to read. */
const NO_ATTRIBUTES = Object.create(null) as Element['attribs'];
const NO_CHILDREN: ChildNode[] = [];

export const emptyAttributes = (): Element['attribs'] => Object.create(NO_ATTRIBUTES) as Element['attribs'];

/**
 * Stands for all of domhandler's kinds of node. A page is walked a dozen times, and V8 reads a field of one class
 * several times as fast as a field of five.
 */
class PageNode {
  parent: ParentNode | null = null;
  prev: ChildNode | null = null;
  next: ChildNode | null = null;

  constructor(
    readonly type: 'root' | 'tag' | 'text' | 'comment',
    public name: string,
    public attribs: Element['attribs'],
    public children: ChildNode[],
    public data: string,
    readonly namespace: string,
  ) {}

  get firstChild(): ChildNode | null {
    return this.children.length > 0 ? this.children[0]! : null;
  }
}

export function createElement(name: string, attribs = emptyAttributes(), namespace = ''): Element {
  return new PageNode('tag', name, attribs, [], '', namespace) as unknown as Element;
}

export function createText(data: string): Text {
  return new PageNode('text', '', NO_ATTRIBUTES, NO_CHILDREN, data, '') as unknown as Text;
}

export function createComment(data: string): Comment {
  return new PageNode('comment', '', NO_ATTRIBUTES, NO_CHILDREN, data, '') as unknown as Comment;
}

export function createDocument(): Document {
  return new PageNode('root', '', NO_ATTRIBUTES, [], '', '') as unknown as Document;
}

/** Makes `children` the parent's only ones, in this order. */
export function adopt(parent: ParentNode, children: ChildNode[]): void {
  parent.children = children;
  children.forEach((child, at) => {
    child.parent = parent;
    // V8 reads past either end of an array slowly.
    child.prev = at > 0 ? children[at - 1]! : null;
    child.next = at + 1 < children.length ? children[at + 1]! : null;
  });
}

export function wrap(name: string, children: ChildNode[]): Element {
  const element = createElement(name);
  adopt(element, children);
  return element;
}

/** A deep copy, without the nodes in `leftOut`. It uses no recursion, because pages nest thousands of levels deep. */
export function copyOf<Root extends ParentNode>(root: Root, leftOut?: ReadonlyMap<AnyNode, unknown>): Root {
  // Each of these still has its original's children.
  const unfinished: ParentNode[] = [];
  const shallowCopy = (node: AnyNode): ChildNode => {
    const { type, name, attribs, children, data, namespace } = node as unknown as PageNode;
    const own = type === 'tag' ? emptyAttributes() : attribs;
    if (type === 'tag') for (const key in attribs) own[key] = attribs[key]!;
    const copy = new PageNode(type, name, own, children, data, namespace) as unknown as Element;
    if (children !== NO_CHILDREN) unfinished.push(copy);
    return copy;
  };
  const isLeftOut = (node: AnyNode): boolean => leftOut?.has(node) === true;
  const copy = shallowCopy(root);
  for (let parent = unfinished.pop(); parent; parent = unfinished.pop()) {
    const kept = parent.children.some(isLeftOut)
      ? parent.children.filter((child) => !isLeftOut(child))
      : parent.children;
    adopt(parent, kept.map(shallowCopy));
  }
  return copy as Root;
}
