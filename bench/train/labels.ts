import type { AnyNode, Document } from 'domhandler';
import type { MappedLayout } from '../../src/convert/extract/layout.js';
import { wordsOf } from '../../src/convert/text/words.js';
import { nodesUnder, type Container } from '../quality/corpus.js';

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
export function labelsFromText({ blocks }: MappedLayout, truth: string): Float32Array {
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
