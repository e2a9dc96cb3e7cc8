import { hash } from 'node:crypto';
import { Totals, type Range } from '../extract/totals.js';

/** A page's boxes and blocks as numbers: all that it takes to learn a template, and to tell what one does to the page. */
export interface Imprint {
  /** Equal for pages of one template and language. 0 where the user has chosen the content. */
  readonly shape: number;
  /** In document order. Each block has a box that holds nothing else. */
  readonly boxes: readonly BoxPrint[];
  readonly blocks: readonly BlockPrint[];
}

export interface BoxPrint extends Range {
  readonly parent: number;
  /** Equal for the boxes that one part of a template makes, on any page. */
  readonly place: number;
  /** Of `BoxTrait`. */
  readonly traits: number;
}

export interface BlockPrint {
  readonly place: number;
  /** Hashes of its words or its picture, and of its two ends without their figures. A short block has no ends. */
  readonly text: number;
  readonly head: number;
  readonly tail: number;
  /** In English words or their equivalent. A picture counts as one, and what is hidden as none. */
  readonly size: number;
  readonly linkSize: number;
  readonly links: number;
  /** Of `Trait`. */
  readonly traits: number;
}

export const BoxTrait = {
  landmark: 1 << 0,
  /** A list, a table, a figure or a part of one. */
  structure: 1 << 1,
  /** Its markup says that it is no content. */
  boilerplate: 1 << 2,
  /** A paragraph or a list with no name, as an author writes it. */
  bare: 1 << 3,
} as const;

export const Trait = {
  /** As the page was judged alone. */
  kept: 1 << 0,
  /** Dropped by nothing firmer than the model's score. */
  doubted: 1 << 1,
  heading: 1 << 2,
  h1: 1 << 3,
  /** Code, a footnote's mark, or part of a box that is marked as a warning or a note. */
  protected: 1 << 4,
  control: 1 << 5,
  sentence: 1 << 6,
  money: 1 << 7,
  /** Its links stay in the page, or have only a picture. */
  signpost: 1 << 8,
  copyright: 1 << 9,
  /** It stands in a table, a list of definitions or a set of tabs. */
  tabular: 1 << 10,
  /** Its words are inline code. */
  code: 1 << 11,
  /** It only says which page this is: it repeats the title, which an H1 gives too, or names the page's file. */
  echo: 1 << 12,
  /** It follows an `<hr>`. */
  afterRule: 1 << 13,
  figures: 1 << 14,
  /** Dropped for its markup, and no comment or second copy. */
  barred: 1 << 15,
  /** It opens a section that is folded away. */
  opener: 1 << 16,
  /** An H1 in the main region with which the page's title starts, so it is no site's name even if many pages have it. */
  ownTitle: 1 << 17,
} as const;

const [HEADER_FIELDS, BOX_FIELDS, BLOCK_FIELDS] = [2, 5, 8];

/** A hash in its place, as 53 bits. */
const fingerprintOf = (place: number, hash: number): number => (place >>> 11) * 2 ** 32 + ((hash ^ place) >>> 0);

export const blockPrintOf = ({ place, text }: BlockPrint): number => fingerprintOf(place, text);

export const endPrintsOf = ({ place, head, tail }: BlockPrint): number[] =>
  head === 0 ? [] : [fingerprintOf(place, head), fingerprintOf(place, tail)];

export const isLink = ({ size, linkSize }: BlockPrint): boolean => linkSize * 2 > size;

export const liesIn = (inner: Range, outer: Range): boolean => inner.start >= outer.start && inner.end <= outer.end;

/** Of an imprint, a profile or an effect. */
export const shortDigestOf = (data: string | Uint8Array): string => hash('sha1', data, 'base64').slice(0, 12);

export const keptSizesOf = (blocks: readonly BlockPrint[]): Totals =>
  Totals.of(blocks, ({ size, traits }) => (traits & Trait.kept ? size : 0));

export function packImprint({ shape, boxes, blocks }: Imprint): Uint8Array {
  const numbers = new Int32Array(HEADER_FIELDS + boxes.length * BOX_FIELDS + blocks.length * BLOCK_FIELDS);
  numbers[0] = shape;
  numbers[1] = boxes.length;
  let at = HEADER_FIELDS;
  for (const box of boxes) {
    numbers[at++] = box.start;
    numbers[at++] = box.end;
    numbers[at++] = box.parent;
    numbers[at++] = box.place;
    numbers[at++] = box.traits;
  }
  for (const block of blocks) {
    numbers[at++] = block.place;
    numbers[at++] = block.text;
    numbers[at++] = block.head;
    numbers[at++] = block.tail;
    numbers[at++] = block.size;
    numbers[at++] = block.linkSize;
    numbers[at++] = block.links;
    numbers[at++] = block.traits;
  }
  return new Uint8Array(numbers.buffer);
}

export function unpackImprint(packed: Uint8Array): Imprint {
  // A copy, since the bytes may not be aligned.
  const numbers = new Int32Array(new Uint8Array(packed).buffer);
  let at = 0;
  const next = (): number => numbers[at++]!;
  const [shape, boxCount] = [next(), next()];
  const [boxes, blocks]: [BoxPrint[], BlockPrint[]] = [[], []];
  while (boxes.length < boxCount)
    boxes.push({ start: next(), end: next(), parent: next(), place: next(), traits: next() });
  while (at < numbers.length)
    blocks.push({
      place: next(),
      text: next(),
      head: next(),
      tail: next(),
      size: next(),
      linkSize: next(),
      links: next(),
      traits: next(),
    });
  return { shape, boxes, blocks };
}
