import { Element, isTag, type AnyNode, type Document } from 'domhandler';
import { findElements, textOf, walk } from '../html/walk.js';
import type { ContentRules, Warning } from '../model.js';
import { wordsOf } from '../text/words.js';
import { detach } from './prune.js';
import { select } from './selectors.js';

export { readMetadata } from './metadata.js';

export interface DroppedBlock {
  readonly text: string;
  readonly words: number;
  readonly reason: string;
  /** The chance that it was content; absent when a rule, not the model, dropped it. */
  readonly score?: number;
}

export interface Extraction {
  /** The root of what is kept. */
  readonly content: Element;
  readonly visibleWords: number;
  readonly keptWords: number;
  readonly dropped: DroppedBlock[];
  readonly warnings: Warning[];
}

export interface ExtractOptions {
  /** Called for each node that is about to leave the tree. */
  readonly onDrop?: (node: AnyNode, reason: string) => void;
}

const isUnseen = ({ name, attribs }: Element): boolean =>
  name === 'script' ? !attribs.type?.startsWith('math/') : ['style', 'template', 'noscript'].includes(name);

/** Chooses the page's main content, and prunes the rest from the tree. */
export function extractContent(document: Document, rules: ContentRules, options: ExtractOptions = {}): Extraction {
  const body = findElements(document, ({ name }) => name === 'body')[0] ?? new Element('body', {});
  const dropped: DroppedBlock[] = [];
  const warnings: Warning[] = [];
  const drop = (elements: Element[], reason: string): void => {
    for (const element of elements) {
      const text = textOf(element);
      dropped.push({ text, words: wordsOf(text).length, reason });
      options.onDrop?.(element, reason);
    }
    detach(elements);
  };
  detach(findElements(body, isUnseen));
  const visibleWords = wordsOf(textOf(body)).length;
  for (const selector of rules.remove ?? []) drop(select(document, selector), 'removed');

  let chosen = rules.selector ? select(document, rules.selector) : [];
  if (rules.selector && chosen.length === 0)
    warnings.push({ message: `The selector "${rules.selector}" matched nothing`, partial: false });
  if (chosen.length === 0 && !rules.wholePage) chosen = select(document, 'main, [role=main], article');
  if (chosen.length > 0) {
    const around = new Set<AnyNode>();
    for (const element of chosen) for (let at = element.parent; at && !around.has(at); at = at.parent) around.add(at);
    const inside = new Set(chosen);
    const outside: Element[] = [];
    if (around.has(body) && !inside.has(body))
      walk(body, (node) => {
        if (!isTag(node) || inside.has(node)) return false;
        if (!around.has(node)) outside.push(node);
        return around.has(node);
      });
    drop(outside, 'outside the content');
  }
  return { content: body, visibleWords, keptWords: wordsOf(textOf(body)).length, dropped, warnings };
}
