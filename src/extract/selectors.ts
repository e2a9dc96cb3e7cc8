import { selectAll } from 'css-select';
import type { AnyNode, Document, Element } from 'domhandler';
import { messageOf, SitemillError } from '../errors.js';

/** The elements that one of the user's selectors matches, in document order. */
export function select(document: Document, selector: string): Element[] {
  try {
    return selectAll<AnyNode, Element>(selector, document);
  } catch (error) {
    throw new SitemillError('usage', `"${selector}" is not a CSS selector: ${messageOf(error)}`, { cause: error });
  }
}
