import { isTag, isText, type AnyNode, type Document, type Element } from 'domhandler';
import { UNSEEN } from '../../convert/extract/cuts.js';
import type { Selection } from '../../convert/extract/index.js';
import { traceNode } from '../../convert/extract/trace.js';
import { BLOCK_TAGS, UNSEEN_TAGS } from '../../convert/html/markup.js';
import { traverse } from '../../convert/html/traverse.js';
import { wordsOf } from '../../convert/text/words.js';
import { shortened } from '../export/markdown-text.js';
import { Namer, simpleSelectorsOf } from './naming.js';

const MAX_LISTED = 5;
const MAX_TRIED = 30;
const MIN_WORDS = 3;
const SAMPLE_LENGTH = 40;
/** A box that has this much dropped text for each kept word is the page's layout, and its children are tried. */
const MAX_DROPPED_SHARE = 0.25;
const MAX_BOXES = 4;
const MAX_SPLITS = 50;

/** Some of a page, and a selector that matches just that. */
export interface Part {
  readonly selector: string;
  readonly words: number;
  /** How its text begins. */
  readonly text: string;
}

export interface Parts {
  /** Matches the boxes that hold all that was kept. */
  readonly content?: string;
  /** The largest named parts of the content. */
  readonly kept: readonly Part[];
  /** The largest that went. `isInside` says that `content` matches a box around it. */
  readonly dropped: readonly (Part & { readonly reason: string; readonly isInside: boolean })[];
}

type Words = ReadonlyMap<AnyNode, { kept: number; dropped: number }>;

/** Names what a selection kept and dropped, for `--selector` and `--remove`. */
export function partsOf(document: Document, { body, cuts }: Pick<Selection, 'body' | 'cuts'>): Parts {
  const namer = new Namer(document);
  const words = countWords(body, cuts);
  const keptIn = (node: AnyNode): number => words.get(node)?.kept ?? 0;
  const droppedIn = (node: AnyNode): number => words.get(node)?.dropped ?? 0;
  const boxes = keptIn(body) > 0 ? contentBoxes(body, words) : [];
  const names = boxes.map((box) => namer.name(box, (other) => boxes.includes(other))?.selector);

  const listed = (elements: readonly Element[], wordsIn: typeof keptIn): { element: Element; part: Part }[] => {
    const open = new Set(elements);
    const all = new Set(elements);
    const largest = elements.toSorted((a, b) => wordsIn(b) - wordsIn(a)).slice(0, MAX_TRIED);
    const parts = largest.flatMap((element) => {
      const found = open.has(element) && namer.name(element, (other) => all.has(other));
      if (!found) return [];
      for (const match of found.matches) open.delete(match);
      const total = found.matches.reduce((sum, match) => sum + wordsIn(match), 0);
      const text = shortened(traceNode(found.matches[0]!, '').text, SAMPLE_LENGTH);
      return total < MIN_WORDS ? [] : { element, part: { selector: found.selector, words: total, text } };
    });
    return parts.sort((a, b) => b.part.words - a.part.words);
  };

  const gone = [...cuts.keys()].filter((node): node is Element => isTag(node) && droppedIn(node) > 0);
  const isInside = (node: AnyNode | null): boolean => {
    while (node && !boxes.includes(node as Element)) node = node.parent;
    return node !== null;
  };
  return {
    content: names.length > 0 && names.every(Boolean) ? [...new Set(names)].join(', ') : undefined,
    kept: listed(namedBoxesIn(boxes, keptIn, keptIn(body) / 2), keptIn)
      .map(({ part }) => part)
      .filter((part) => part.words < keptIn(body))
      .slice(0, MAX_LISTED),
    dropped: listed(gone, droppedIn)
      .slice(0, MAX_LISTED)
      .map(({ element, part }) => ({ ...part, reason: cuts.get(element)!, isInside: isInside(element) })),
  };
}

/** Hidden text counts for nothing, as no selector brings it back. */
function countWords(body: Element, cuts: Selection['cuts']): Words {
  const words = new Map<AnyNode, { kept: number; dropped: number }>();
  traverse(body, (node) => {
    const own = { kept: 0, dropped: 0 };
    const passUp = (): void => {
      const above = node.parent && words.get(node.parent);
      if (above) [above.kept, above.dropped] = [above.kept + own.kept, above.dropped + own.dropped];
    };
    words.set(node, own);
    const reason = cuts.get(node);
    if (reason === undefined && isTag(node) && !UNSEEN_TAGS.has(node.name)) return passUp;
    if (reason === undefined) own.kept = isText(node) ? wordsOf(node.data).length : 0;
    else if (reason !== UNSEEN && reason !== 'hidden') own.dropped = traceNode(node, reason).words;
    passUp();
    return false;
  });
  return words;
}

function contentBoxes(body: Element, words: Words): Element[] {
  const holdersIn = (box: Element): AnyNode[] => box.children.filter((child) => words.get(child)?.kept);
  const isBox = (node: AnyNode): node is Element => isTag(node) && BLOCK_TAGS.has(node.name);
  /** Goes down through wrappers, to the innermost that has a name. */
  const tightened = (box: Element): Element => {
    let named = box;
    for (let holders = holdersIn(box); holders.length === 1 && isBox(holders[0]!); holders = holdersIn(holders[0]))
      if (named.name === 'body' || simpleSelectorsOf(holders[0]).length > 0) named = holders[0];
    return named;
  };
  const boxes = [tightened(body)];
  for (let at = 0, splits = 0; at < boxes.length && splits < MAX_SPLITS;) {
    const { kept, dropped } = words.get(boxes[at]!)!;
    const holders = holdersIn(boxes[at]!);
    const isLayout = dropped > kept * MAX_DROPPED_SHARE || boxes[at] === body;
    // Paragraphs are no boxes to name: the next page has others.
    const canSplit = holders.every(
      (node) => isBox(node) && (holders.length === 1 || simpleSelectorsOf(node).length > 0),
    );
    if (isLayout && canSplit && boxes.length + holders.length <= MAX_BOXES + 1) {
      boxes.splice(at, 1, ...(holders as Element[]).map(tightened));
      splits++;
    } else at++;
  }
  return boxes;
}

/** The outermost boxes that have a name, and are small enough not to be the content itself. */
function namedBoxesIn(roots: readonly Element[], keptIn: (node: AnyNode) => number, maxWords: number): Element[] {
  const found: Element[] = [];
  for (const root of roots)
    traverse(root, (node) => {
      if (!isTag(node) || keptIn(node) === 0) return false;
      if (!BLOCK_TAGS.has(node.name) || keptIn(node) > maxWords || simpleSelectorsOf(node).length === 0)
        return undefined;
      found.push(node);
      return false;
    });
  return found;
}
