import type { AnyNode, Document } from 'domhandler';
import type { Layout, MappedLayout } from '../../src/convert/extract/layout.js';
import { wordsOf } from '../../src/convert/text/words.js';
import { nodesUnder, type Container, type Truth } from '../quality/corpus.js';
import { amountsIn, collapsed } from '../quality/measures.js';

const SHINGLE = 4;
const NEIGHBOURS = 4;
const lowerWords = (text: string): string[] => wordsOf(text.toLowerCase());

/** Marks the words that stand in a run of four that the truth has too. */
function coverage(words: readonly string[], truth: readonly string[]): Uint8Array {
  const shingleAt = (list: readonly string[], at: number): string => list.slice(at, at + SHINGLE).join(' ');
  const known = new Set(truth.map((_, at) => shingleAt(truth, at)));
  const covered = new Uint8Array(words.length);
  for (let at = 0; at < words.length; at++) if (known.has(shingleAt(words, at))) covered.fill(1, at, at + SHINGLE);
  return covered;
}

/** For each block, the share of it that is in the true text. */
export function labelsFromText({ blocks }: Layout, truth: string): Float32Array {
  const truthWords = lowerWords(truth);
  const blockWords = blocks.map(({ text }) => lowerWords(text));
  const covered = coverage(blockWords.flat(), truthWords);
  const lines = new Set(truth.split('\n').map((line) => lowerWords(line).join(' ')));
  const copies = new Map<string, number[]>();
  let offset = 0;
  const labels = Float32Array.from(blockWords, (words, at) => {
    if (words.length === 0) return 0;
    const text = words.join(' ');
    const share = covered.subarray(offset, (offset += words.length)).reduce((sum, one) => sum + one, 0) / words.length;
    const label = lines.has(text) ? 1 : share;
    if (label > 0.5) copies.set(text, [...(copies.get(text) ?? []), at]);
    return label;
  });

  // A heading also stands in the table of contents. The copies that count are those among other content.
  const flatTruth = ` ${truthWords.join(' ')} `;
  const support = (at: number): number => {
    let sum = 0;
    for (let near = at - NEIGHBOURS; near <= at + NEIGHBOURS; near++)
      sum += (labels[near] ?? 0) * Math.min(blocks[near]?.words ?? 0, 30);
    return sum - blocks[at]!.linkSize;
  };
  for (const [text, places] of copies) {
    if (places.length === 1) continue;
    const wanted = Math.max(1, flatTruth.split(new RegExp(` ${text.slice(0, 200)}`)).length - 1);
    for (const at of places.sort((a, b) => support(b) - support(a)).slice(wanted)) labels[at] = 0;
  }
  return labels;
}

/** Labels for a few blocks of a page, and how sure each is. The others have no weight. */
export interface SparseLabels {
  readonly labels: Float32Array;
  readonly weights: Float32Array;
}

/** A block that only comes from the same part of the template as a labelled one counts for this much in all. */
const KIN_WEIGHT = 1;

/** The blocks that hold the passages, and those that the same part of the template made. */
export function labelsFromPassages({ blocks, boxes }: Layout, truth: Truth): SparseLabels {
  const texts = blocks.map(({ text }) => collapsed(text));
  const holdersOf = (passage: string): number[] => {
    const opening = collapsed(passage).slice(0, 60);
    return texts.flatMap((text, at) => (text.includes(opening) ? at : []));
  };
  const pathOf = (at: number): number => boxes[blocks[at]!.box]!.path;
  const labels = new Float32Array(blocks.length);
  const weights = new Float32Array(blocks.length);
  // Of a wanted passage that stands twice, it is not known which copy is meant.
  const wanted = truth.with!.map(holdersOf).flatMap((holders) => (holders.length === 1 ? holders : []));
  const wantedPaths = new Set(wanted.map(pathOf));
  const label = (holders: readonly number[], value: number, isKin: (at: number) => boolean): void => {
    const paths = new Set(holders.map(pathOf));
    const kin = blocks.flatMap(({ words }, at) => (words > 0 && paths.has(pathOf(at)) && isKin(at) ? at : []));
    for (const at of kin) [labels[at], weights[at]] = [value, Math.max(weights[at]!, KIN_WEIGHT / (kin.length + 2))];
    for (const at of holders) [labels[at], weights[at]] = [value, 1 / Math.sqrt(holders.length)];
  };
  for (const passage of truth.without!) label(holdersOf(passage), 0, (at) => !wantedPaths.has(pathOf(at)));
  const [first, last] = [Math.min(...wanted), Math.max(...wanted)];
  for (const holder of wanted)
    label([holder], 1, (at) => at >= first && at <= last && (weights[at] === 0 || labels[at] === 1));
  return { labels, weights };
}

/** Of a product's page, only the title and the first right price after it are known to be content. */
export function labelsFromPrice({ blocks }: Layout, prices: readonly string[], title: number): SparseLabels {
  const isPrice = (amount: number): boolean => prices.map(Number).includes(amount);
  const price = blocks.findIndex(({ text }, at) => at > title && amountsIn(text).some(isPrice));
  const labels = Float32Array.from(blocks, (_, at) => Number(at === title || at === price));
  return { labels, weights: labels };
}

/** All of the container is content, but of its navigation only the lists that lead to other pages. */
export function labelsFromContainer(layout: MappedLayout, document: Document, container: Container): Float32Array {
  const content = nodesUnder(document, [container.content]);
  const navigation = nodesUnder(document, container.navigation);
  return Float32Array.from(layout.blocks, ({ box, links, anchorLinks }, at) => {
    if (!content.has(layout.runs[at]![0] ?? layout.elements[box]!)) return 0;
    const element = layout.elements[box]!;
    if (!navigation.has(element)) return 1;
    return links > anchorLinks && isContentsList(element) ? 1 : 0;
  });
}

function isContentsList(node: AnyNode): boolean {
  for (let at: AnyNode | null = node; at; at = at.parent)
    if ('attribs' in at && /^(?:toc|list-of)/.test(at.attribs.class ?? '')) return true;
  return false;
}
