import type { ChildNode, Element } from 'domhandler';
import { adopt, createElement, createText } from '../../html/node.js';

// Repairs change an element where it stands and never take it from its parent, which would cost a pass over
// its siblings. Names that start with "#" are ours: no page can spell them.

type Content = readonly (ChildNode | string)[];

export function setChildren(parent: Element, content: Content): void {
  adopt(
    parent,
    content.map((child) => (typeof child === 'string' ? createText(child) : child)),
  );
}

export function create(name: string, content: Content, attribs: Record<string, string> = {}): Element {
  const element = createElement(name, attribs);
  setChildren(element, content);
  return element;
}

export function rewrite(element: Element, name: string, content: Content, attribs: Record<string, string> = {}): void {
  element.name = name;
  element.attribs = attribs;
  setChildren(element, content);
}

export function erase(element: Element): void {
  rewrite(element, '#erased', []);
}

/** Moves the element's name, attributes and children to a new one, so that it can become their wrapper. */
export function moveOut(element: Element): Element {
  return create(element.name, element.children, element.attribs);
}

/** A line in bold, as a title or a label is written. */
export function labelLine(content: Content): Element {
  return create('div', [create('b', content)]);
}
