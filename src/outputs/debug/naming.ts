import { isTag, type Document, type Element } from 'domhandler';
import { matchesOf } from '../../convert/html/cheerio.js';
import { parentOf, tagSet } from '../../convert/html/markup.js';

/** A name that needs no escape, in CSS or on a terminal. */
const PLAIN_NAME = /^[\p{L}_][\p{L}\p{M}\p{N}_-]{0,60}$/u;
/** Ids of records and a bundler's hashes differ on the next page, or after the next release. */
const UNSTABLE_NAME = /\d{2}|\d\p{L}/u;
const LANDMARK_TAGS = tagSet('article aside body dialog footer form header main nav');
const MAX_NAMES = 5;
const MAX_ANCESTORS = 4;

/** The simple selectors that match an element, the likeliest to hold across a site first. */
export function simpleSelectorsOf({ name, attribs }: Element): string[] {
  const usable = (names = ''): string[] =>
    names.split(/\s+/).filter((one) => PLAIN_NAME.test(one) && !UNSTABLE_NAME.test(one));
  return [
    ...(LANDMARK_TAGS.has(name) ? [name] : []),
    ...(/\s/.test(attribs.id ?? '') ? [] : usable(attribs.id).map((id) => `#${id}`)),
    ...usable(attribs.class).map((one) => `.${one}`),
    ...(/^[a-z]+$/.test(attribs.role ?? '') ? [`[role=${attribs.role}]`] : []),
  ].slice(0, MAX_NAMES);
}

/** Finds selectors, and tries each on the page with the engine that `--selector` uses. */
export class Namer {
  private readonly matches = new Map<string, Element[]>();

  constructor(private readonly document: Document) {}

  /** The simplest selector that matches `element`, and beside it only what `isAlike`. */
  name(element: Element, isAlike?: (other: Element) => boolean): { selector: string; matches: Element[] } | undefined {
    for (const selector of this.candidatesFor(element)) {
      if (!this.matches.has(selector)) this.matches.set(selector, matchesOf(this.document, selector));
      const matches = this.matches.get(selector)!;
      if (matches.includes(element) && matches.every((other) => other === element || isAlike?.(other)))
        return { selector, matches };
    }
    return undefined;
  }

  private *candidatesFor(element: Element): Generator<string> {
    const tag = tagOf(element);
    const own = simpleSelectorsOf(element);
    yield* own;
    if (tag !== '*') yield* own.filter((one) => one !== tag).map((one) => tag + one);
    // Else by way of its ancestors, and at last by its place in each.
    let [loose, exact] = [own.length > 0 ? own : [tag], stepTo(element)];
    for (let at = parentOf(element), depth = 0; at && at.name !== 'html'; at = parentOf(at), depth++) {
      const anchors = depth < MAX_ANCESTORS || at.name === 'body' ? simpleSelectorsOf(at).slice(0, 2) : [];
      for (const anchor of anchors) for (const path of [...loose.slice(0, 2), exact]) yield `${anchor} > ${path}`;
      [loose, exact] = [loose.map((path) => `${tagOf(at)} > ${path}`), `${stepTo(at)} > ${exact}`];
    }
  }
}

function tagOf({ name }: Element): string {
  return /^[a-z][a-z\d-]*$/.test(name) ? name : '*';
}

function stepTo(element: Element): string {
  const siblings = element.parent?.children.filter((node) => isTag(node) && node.name === element.name) ?? [];
  return tagOf(element) + (siblings.length > 1 ? `:nth-of-type(${siblings.indexOf(element) + 1})` : '');
}
