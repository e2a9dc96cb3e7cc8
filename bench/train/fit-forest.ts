import type { Forest } from '../../src/convert/extract/model.js';
import { seededRandom, sigmoid } from './random.js';

export interface Row {
  readonly values: Float32Array;
  readonly label: number;
  readonly weight: number;
}

/** A multiple of four, because they are read four at a time. */
const TREES = 240;
const DEPTH = 6;
const RATE = 0.06;
const BINS = 64;
/** Each tree sees this share of the features, and about this many rows. */
const FEATURE_SHARE = 0.3;
const ROWS_PER_TREE = 30_000;
/** In units of a page's weight: no leaf may rest on less, and all are drawn to zero by this much. */
const MIN_LEAF_WEIGHT = 0.5;
const SHRINKAGE = 3;

/** One feature of all rows, as the numbers of quantile bins. A value is in the first bin whose edge it does not pass. */
interface Column {
  readonly feature: number;
  readonly edges: number[];
  readonly bins: Uint8Array;
}

function columnOf(rows: readonly Row[], feature: number): Column {
  const step = Math.ceil(rows.length / 20_000);
  const sorted = Float32Array.from({ length: rows.length / step }, (_, at) => rows[at * step]!.values[feature]!).sort();
  const quantiles = Array.from({ length: BINS - 1 }, (_, at) => sorted[Math.floor((at * sorted.length) / (BINS - 1))]!);
  const edges = [...new Set(quantiles)];
  const bins = new Uint8Array(rows.length);
  for (let at = 0; at < rows.length; at++) {
    const value = rows[at]!.values[feature]!;
    let [low, high] = [0, edges.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (value > edges[middle]!) low = middle + 1;
      else high = middle;
    }
    bins[at] = low;
  }
  return { feature, edges, bins };
}

/** The rows that one tree is grown on, with the first and second derivatives of their loss. */
interface Batch {
  readonly rows: Int32Array;
  readonly gradients: Float32Array;
  readonly hessians: Float32Array;
  /** The node that each row has reached; the root is 1. */
  readonly nodes: Int32Array;
}

interface Fork {
  readonly column: Column;
  readonly bin: number;
  readonly gain: number;
}

/** The best fork for each of the `width` nodes of one level. */
function bestForks({ rows, gradients, hessians, nodes }: Batch, columns: readonly Column[], width: number): Fork[] {
  const forks = new Array<Fork>(width).fill({ column: columns[0]!, bin: BINS, gain: 0 });
  const sums = new Float64Array(width * BINS * 2);
  for (const column of columns) {
    const { bins } = column;
    sums.fill(0);
    for (let at = 0; at < rows.length; at++) {
      const slot = ((nodes[at]! - width) * BINS + bins[rows[at]!]!) * 2;
      sums[slot]! += gradients[at]!;
      sums[slot + 1]! += hessians[at]!;
    }
    for (let node = 0; node < width; node++) {
      const first = node * BINS * 2;
      const last = first + BINS * 2 - 2;
      for (let slot = first + 2; slot <= last + 1; slot++) sums[slot]! += sums[slot - 2]!;
      const [gradient, hessian] = [sums[last]!, sums[last + 1]!];
      for (let bin = 0; bin < column.edges.length; bin++) {
        const left = sums[first + bin * 2]!;
        const leftWeight = sums[first + bin * 2 + 1]!;
        if (leftWeight < MIN_LEAF_WEIGHT || hessian - leftWeight < MIN_LEAF_WEIGHT) continue;
        const gain = merit(left, leftWeight) + merit(gradient - left, hessian - leftWeight) - merit(gradient, hessian);
        if (gain > forks[node]!.gain) forks[node] = { column, bin, gain };
      }
    }
  }
  return forks;
}

const merit = (gradient: number, hessian: number): number => (gradient * gradient) / (hessian + SHRINKAGE);

/** Draws rows in proportion to how much they have to teach, and weights them so that the sums stay fair. */
function drawBatch(all: readonly Row[], logOdds: Float32Array, random: () => number): Batch {
  const chances = logOdds.map(sigmoid);
  const needs = chances.map((chance, at) => (Math.abs(chance - all[at]!.label) + 0.05) * all[at]!.weight);
  const scale = ROWS_PER_TREE / needs.reduce((sum, need) => sum + need, 0);
  const drawn: number[] = [];
  for (let at = 0; at < all.length; at++) if (random() < needs[at]! * scale) drawn.push(at);
  const weightOf = (at: number): number => all[at]!.weight / Math.min(1, needs[at]! * scale);
  return {
    rows: Int32Array.from(drawn),
    gradients: Float32Array.from(drawn.map((at) => (chances[at]! - all[at]!.label) * weightOf(at))),
    hessians: Float32Array.from(drawn.map((at) => chances[at]! * (1 - chances[at]!) * weightOf(at))),
    nodes: new Int32Array(drawn.length).fill(1),
  };
}

function descend(forks: readonly Fork[], node: number, row: number): number {
  const { column, bin } = forks[node]!;
  return 2 * node + +(column.bins[row]! > bin);
}

/** Gradient boosting with logistic loss, on histograms. */
export function fitForest(rows: readonly Row[]): Forest {
  const width = 1 << DEPTH;
  const features = new Uint8Array(TREES * width);
  const thresholds = new Float32Array(TREES * width);
  const leaves = new Float32Array(TREES * width);
  const columns = Array.from(rows[0]!.values, (_, feature) => columnOf(rows, feature));
  const logOdds = new Float32Array(rows.length);
  const random = seededRandom();

  for (let tree = 0; tree < leaves.length; tree += width) {
    const batch = drawBatch(rows, logOdds, random);
    const offered = columns.filter(() => random() < FEATURE_SHARE);
    const forks = new Array<Fork>(1);
    while (forks.length < width) {
      forks.push(...bestForks(batch, offered, forks.length));
      for (let at = 0; at < batch.rows.length; at++)
        batch.nodes[at] = descend(forks, batch.nodes[at]!, batch.rows[at]!);
    }
    forks.forEach(({ column, bin }, node) => {
      features[tree + node] = column.feature;
      thresholds[tree + node] = column.edges[bin] ?? Infinity;
    });
    const hessians = new Float64Array(width).fill(SHRINKAGE);
    batch.nodes.forEach((node, at) => (hessians[node - width]! += batch.hessians[at]!));
    batch.nodes.forEach(
      (node, at) => (leaves[tree + node - width]! -= (RATE * batch.gradients[at]!) / hessians[node - width]!),
    );
    for (let row = 0; row < rows.length; row++) {
      let node = 1;
      while (node < width) node = descend(forks, node, row);
      logOdds[row]! += leaves[tree + node - width]!;
    }
  }
  return { depth: DEPTH, features, thresholds, leaves };
}
