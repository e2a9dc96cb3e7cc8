import { Trait, type Imprint } from './imprint.js';

const SKETCH_LENGTH = 12;
/** Shorter blocks are labels, which unrelated pages share. */
const MIN_PASSAGE_SIZE = 5;
export const NEARLY_ALL = 0.9;
/** An original stands in its compilation for the most part. The rest may be its comments or its navigation. */
const MOST_OF_ORIGINAL = 0.5;
/** A page that has more than this of another is a version of it. */
const MAX_PART = 2 / 3;

/** The sizes of a page's passages, by their hashes. */
type Passages = ReadonlyMap<number, number>;

function totalOf(sizes: Iterable<number>): number {
  let total = 0;
  for (const size of sizes) total += size;
  return total;
}

/** None for a page that is mostly links and labels. */
function passagesOf({ blocks }: Imprint): Passages {
  const passages = new Map<number, number>();
  let [prose, whole] = [0, 0];
  for (const { text, size, linkSize, traits } of blocks) {
    if (!(traits & Trait.kept)) continue;
    whole += size;
    if (size < MIN_PASSAGE_SIZE || linkSize * 2 > size || traits & Trait.heading) continue;
    passages.set(text, size);
    prose += size;
  }
  return prose * 3 >= whole ? passages : new Map();
}

/** Whatever of a compilation's sketch stands in an original is in the original's sketch too, since that has fewer passages. */
export function sketchOf(imprint: Imprint): { size: number; sketch: number[] } {
  const passages = passagesOf(imprint);
  const hashes = new Int32Array(passages.size);
  let count = 0;
  for (const hash of passages.keys()) hashes[count++] = hash;
  const sketch = [...hashes.sort().subarray(0, SKETCH_LENGTH)];
  return { size: totalOf(passages.values()), sketch };
}

/**
 * Whether nearly all of a page stands in smaller ones.
 * @param holdersOf gives the smaller pages that may have some of these passages.
 */
export function isCompilation(imprint: Imprint, holdersOf: (passages: number[]) => Iterable<Imprint>): boolean {
  const page = passagesOf(imprint);
  const lines = new Set(imprint.blocks.filter(({ traits }) => traits & Trait.kept).map(({ text }) => text));
  const size = totalOf(page.values());
  const covered = new Map<number, number>();
  for (const holder of holdersOf([...page.keys()])) {
    const other = passagesOf(holder);
    const shared = [...other].filter(([hash]) => page.has(hash));
    const sharedSize = totalOf(shared.map(([, part]) => part));
    // A page that says more, under a heading of its own, may well be quoting this one.
    const isNamed = holder.blocks.some(({ text, traits }) => traits & Trait.heading && lines.has(text));
    const least = totalOf(other.values()) * (isNamed ? MOST_OF_ORIGINAL : NEARLY_ALL);
    if (sharedSize > size * MAX_PART || sharedSize < least) continue;
    for (const [hash, part] of shared) covered.set(hash, part);
  }
  return size > 0 && totalOf(covered.values()) >= size * NEARLY_ALL;
}
