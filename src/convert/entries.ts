import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import type { Heading } from '../model.js';
import { idOf } from './headings.js';
import type { ContentIndex } from './html/content-index.js';
import { findNear, HEADING_TAGS, labelOf, parentOf, tagSet } from './html/markup.js';
import { textOf, walk } from './html/walk.js';
import { isBlank, oneLine } from './text/spaces.js';

const BOLD_TAGS = tagSet('b strong');
/** Enough to find the term again in the Markdown. */
const MAX_TEXT_LENGTH = 300;
const MAX_TERM_NODES = 40;
const MAX_ANCESTORS = 32;

/** What opens an entry of a reference or a glossary, which Markdown can only set in bold. */
interface Term {
  readonly element: Element;
  readonly anchor: string | undefined;
  readonly level: number;
}

/** Call before `build`, whose repairs lose the anchors. */
export function definedTermsOf(content: Element, index: ContentIndex): Term[] {
  const terms: Term[] = [];
  // The id of an empty link, until any text follows it.
  let leading: string | undefined;
  walk(content, (node) => {
    if (leading && isText(node) && !isBlank(node.data)) leading = undefined;
    if (!isTag(node)) return true;
    if (node.name === 'a' && node.children.length === 0) leading = idOf(node) ?? leading;
    const isTerm = node.name === 'dt' || (node.name === 'p' && leading !== undefined && isBoldLine(node));
    if (isTerm) {
      const anchor = anchorOf(node) ?? leading;
      const defines = anchor && (index.kindOf(node)?.type === 'signature' || !pointsElsewhere(node, anchor));
      terms.push({ element: node, anchor: defines ? anchor : undefined, level: levelOf(node) });
    }
    const isDataTable = node.name === 'table' && index.kindOf(node)?.type !== 'layoutTable';
    if (!isTerm && !isDataTable && node.name !== 'pre' && !HEADING_TAGS.has(node.name)) return true;
    leading = undefined;
    return false;
  });
  return terms;
}

/** The headings, and then the terms that have anchors. Call after `build`, when permalink signs are gone from the text. */
export function withEntries(headings: Heading[] | undefined, terms: readonly Term[]): Heading[] | undefined {
  if (!terms.some(({ anchor }) => anchor)) return headings;
  const entries = terms.map(({ element, anchor, level }) => {
    const text = oneLine(textOf(element)).slice(0, MAX_TEXT_LENGTH);
    return { text: text.replace(/\p{Cs}$/u, ''), anchor, entry: level };
  });
  // Terms with the same text take their anchors in turn, so one without an anchor holds its place.
  const anchored = new Set(entries.flatMap(({ text, anchor }) => (anchor && text) || []));
  return [...(headings ?? []), ...entries.filter(({ text }) => anchored.has(text))];
}

function anchorOf(term: Element): string | undefined {
  return idOf(term) ?? idOf(findNear(term, MAX_TERM_NODES, (part) => !!idOf(part)) ?? term);
}

/** A book's index and a list of members are set as terms too, and only lead to the definition. */
function pointsElsewhere(term: Element, anchor: string): boolean {
  const leaves = (href = '#'): boolean => !href.startsWith('#') && !href.endsWith(`#${anchor}`);
  return findNear(term, MAX_TERM_NODES, ({ attribs }) => leaves(attribs.href)) !== undefined;
}

function isBoldLine(paragraph: Element): boolean {
  const parts = paragraph.children.filter((child) => !isText(child) || !isBlank(child.data));
  const isBold = (part?: AnyNode): boolean => !!part && isTag(part) && BOLD_TAGS.has(part.name);
  return isBold(parts[0]) && isBold(parts.at(-1)) && labelOf(paragraph) !== undefined;
}

function levelOf(term: Element): number {
  let level = 1;
  for (let at = parentOf(term), left = MAX_ANCESTORS; at && left > 0; at = parentOf(at), left--)
    if (at.name === 'dd') level++;
  return level;
}
