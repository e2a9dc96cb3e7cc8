import { Trait, type Imprint } from './imprint.js';

const SKETCH_LENGTH = 12;
/** Shorter blocks are labels, which unrelated pages share. */
const MIN_PASSAGE_SIZE = 5;
export const NEARLY_ALL = 0.9;
/** An original stands in its compilation for the most part. The rest may be its comments or its navigation. */
export const MOST_OF_ORIGINAL = 0.5;

/** The sizes of a page's passages, by their hashes. */
export type Passages = ReadonlyMap<number, number>;

const totalOf = (sizes: Iterable<number>): number => [...sizes].reduce((sum, size) => sum + size, 0);

/** None for a page that is mostly links and labels. */
export function passagesOf({ blocks }: Imprint): Passages {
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
  const sketch = [...Int32Array.from(passages.keys()).sort().subarray(0, SKETCH_LENGTH)];
  return { size: totalOf(passages.values()), sketch };
}

/**
 * Whether nearly all of a page stands in these smaller ones. Where one of them has nearly all, the two are versions of
 * each other, and nothing tells which is the original.
 */
export function isCompilationOf(page: Passages, others: Iterable<Passages>): boolean {
  const size = totalOf(page.values());
  const covered = new Map<number, number>();
  for (const other of others) {
    const shared = [...other].filter(([hash]) => page.has(hash));
    const sharedSize = totalOf(shared.map(([, part]) => part));
    if (sharedSize >= size * NEARLY_ALL || sharedSize < totalOf(other.values()) * MOST_OF_ORIGINAL) continue;
    for (const [hash, part] of shared) covered.set(hash, part);
  }
  return size > 0 && totalOf(covered.values()) >= size * NEARLY_ALL;
}
