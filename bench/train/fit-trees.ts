import type { Trees } from '../../src/convert/extract/model.js';
import { seededRandom, sigmoid } from './random.js';

export interface Sample {
  readonly values: Float32Array;
  readonly label: number;
  readonly weight: number;
}

export interface Growth {
  /** A multiple of four, because they are read four at a time. */
  readonly trees: number;
  readonly depth: number;
  readonly rate: number;
  /** Each tree sees this share of the features, and about this many samples. */
  readonly featureShare: number;
  readonly samples: number;
  /** In units of a page's weight: no leaf may rest on less, and all are drawn to zero by this much. */
  readonly minLeafWeight: number;
  readonly shrinkage: number;
}

const BINS = 32;
const QUANTILE_SAMPLES = 4000;

/** Samples with their values as the numbers of quantile bins. A value is in the first bin whose edge it does not pass. */
export interface Table {
  readonly width: number;
  readonly edges: readonly (readonly number[])[];
  /** A row for each sample. */
  readonly bins: Uint8Array;
  readonly labels: Float32Array;
  readonly weights: Float32Array;
}

function edgesOf(samples: readonly Sample[], feature: number): number[] {
  const step = Math.ceil(samples.length / QUANTILE_SAMPLES);
  const sorted = new Float32Array(Math.ceil(samples.length / step))
    .map((_, at) => samples[at * step]!.values[feature]!)
    .sort();
  // A value that most samples share, such as 0, would use up the bins.
  const edges: number[] = [];
  for (let at = 0; at < sorted.length && edges.length < BINS - 1;) {
    edges.push(sorted[at]!);
    const next = sorted.lastIndexOf(sorted[at]!) + 1;
    at = Math.max(at + 1, next + Math.floor((sorted.length - next) / (BINS - edges.length + 1)));
  }
  return edges;
}

export function tableOf(samples: readonly Sample[]): Table {
  const width = samples[0]?.values.length ?? 0;
  const edges = Array.from({ length: width }, (_, feature) => edgesOf(samples, feature));
  const padded = new Float32Array(width * BINS).fill(Infinity);
  edges.forEach((some, feature) => padded.set(some, feature * BINS));
  const bins = new Uint8Array(samples.length * width);
  samples.forEach(({ values }, at) => {
    for (let feature = 0; feature < width; feature++) {
      let bin = 0;
      for (let step = BINS >> 1; step > 0; step >>= 1)
        bin += step * +(values[feature]! > padded[feature * BINS + bin + step - 1]!);
      bins[at * width + feature] = bin;
    }
  });
  const column = (name: 'label' | 'weight'): Float32Array => Float32Array.from(samples, (sample) => sample[name]);
  return { width, edges, bins, labels: column('label'), weights: column('weight') };
}

/** Grows one tree after another on the same samples. */
class Booster {
  private readonly logOdds: Float32Array;
  /** The first and second derivatives of each drawn sample's loss. */
  private readonly gradients: Float32Array;
  private readonly hessians: Float32Array;
  private readonly random = seededRandom();
  private offered = new Int32Array();
  /** For each fork of the latest tree, the last bin that goes to its first child. */
  private readonly lastBins: Uint8Array;
  private tree = 0;

  constructor(
    private readonly table: Table,
    private readonly rows: Int32Array,
    private readonly growth: Growth,
    private readonly trees: Trees,
  ) {
    this.logOdds = new Float32Array(table.labels.length);
    this.gradients = new Float32Array(table.labels.length);
    this.hessians = new Float32Array(table.labels.length);
    this.lastBins = new Uint8Array(1 << growth.depth);
  }

  grow(): void {
    const { rows, logOdds, lastBins, tree } = this;
    const { bins, width, edges } = this.table;
    const { features, leaves } = this.trees;
    this.offered = Int32Array.from(edges.keys()).filter((at) => at === 0 || this.random() < this.growth.featureShare);
    const drawn = this.draw();
    this.split(1, drawn, this.histogramOf(drawn));
    const count = lastBins.length;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at]!;
      let node = 1;
      while (node < count) node = 2 * node + +(bins[row * width + features[tree + node]!]! > lastBins[node]!);
      logOdds[row]! += leaves[tree + node - count]!;
    }
    this.tree += count;
  }

  /** Draws samples in proportion to how much they have to teach, and weights them so that the sums stay fair. */
  private draw(): Int32Array {
    const { rows, logOdds, gradients, hessians, random } = this;
    const { labels, weights } = this.table;
    const needOf = (row: number): number => Math.abs(gradients[row]!) + 0.05 * weights[row]!;
    let needs = 0;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at]!;
      const chance = sigmoid(logOdds[row]!);
      gradients[row] = (chance - labels[row]!) * weights[row]!;
      hessians[row] = chance * (1 - chance) * weights[row]!;
      needs += needOf(row);
    }
    const drawn = new Int32Array(rows.length);
    let count = 0;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at]!;
      const chance = Math.min(1, (needOf(row) * this.growth.samples) / needs);
      if (random() >= chance) continue;
      gradients[row]! /= chance;
      hessians[row]! /= chance;
      drawn[count++] = row;
    }
    return drawn.subarray(0, count);
  }

  /** The sums of both derivatives, for each bin of each offered feature. */
  private histogramOf(rows: Int32Array): Float64Array {
    const { offered, gradients, hessians } = this;
    const { bins, width } = this.table;
    const sums = new Float64Array(offered.length * BINS * 2);
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at]!;
      const gradient = gradients[row]!;
      const hessian = hessians[row]!;
      const first = row * width;
      for (let column = 0; column < offered.length; column++) {
        const slot = (column * BINS + bins[first + offered[column]!]!) * 2;
        sums[slot]! += gradient;
        sums[slot + 1]! += hessian;
      }
    }
    return sums;
  }

  private bestFork(sums: Float64Array): { feature: number; bin: number } {
    const { minLeafWeight, shrinkage } = this.growth;
    const merit = (gradient: number, hessian: number): number => (gradient * gradient) / (hessian + shrinkage);
    let [gradient, hessian] = [0, 0];
    for (let slot = 0; slot < BINS * 2; slot += 2) {
      gradient += sums[slot]!;
      hessian += sums[slot + 1]!;
    }
    let best = { feature: 0, bin: BINS, merit: merit(gradient, hessian) };
    for (let column = 0; column < this.offered.length; column++) {
      let left = 0;
      let leftWeight = 0;
      for (let bin = 0; bin < BINS - 1; bin++) {
        left += sums[(column * BINS + bin) * 2]!;
        leftWeight += sums[(column * BINS + bin) * 2 + 1]!;
        if (leftWeight < minLeafWeight || hessian - leftWeight < minLeafWeight) continue;
        const both = merit(left, leftWeight) + merit(gradient - left, hessian - leftWeight);
        if (both > best.merit) best = { feature: this.offered[column]!, bin, merit: both };
      }
    }
    return best;
  }

  private split(node: number, rows: Int32Array, sums: Float64Array): void {
    const { bins, width, edges } = this.table;
    const { feature, bin } = this.bestFork(sums);
    this.trees.features[this.tree + node] = feature;
    this.trees.thresholds[this.tree + node] = edges[feature]![bin] ?? Infinity;
    this.lastBins[node] = bin;
    let count = 0;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at]!;
      if (bins[row * width + feature]! > bin) continue;
      rows[at] = rows[count]!;
      rows[count++] = row;
    }
    const sides = [rows.subarray(0, count), rows.subarray(count)] as const;
    if (2 * node >= this.lastBins.length) return sides.forEach((side, at) => this.setLeaf(2 * node + at, side));
    // Only the smaller side is counted, and the other is what remains.
    const smaller = count * 2 < rows.length ? 0 : 1;
    const counted = this.histogramOf(sides[smaller]);
    for (let slot = 0; slot < sums.length; slot++) sums[slot]! -= counted[slot]!;
    sides.forEach((side, at) => this.split(2 * node + at, side, at === smaller ? counted : sums));
  }

  private setLeaf(node: number, rows: Int32Array): void {
    let [gradient, hessian] = [0, this.growth.shrinkage];
    for (const row of rows) {
      gradient += this.gradients[row]!;
      hessian += this.hessians[row]!;
    }
    this.trees.leaves[this.tree + node - this.lastBins.length] = (-this.growth.rate * gradient) / hessian;
  }
}

/** Gradient boosting with logistic loss, on the table's samples that `includes` picks. */
export function fitTrees(table: Table, growth: Growth, includes: (sample: number) => boolean = () => true): Trees {
  const { depth } = growth;
  const rows = Int32Array.from(table.labels.keys()).filter(includes);
  const count = rows.length > 0 ? growth.trees : 0;
  const size = count << depth;
  const trees = {
    depth,
    features: new Uint8Array(size),
    thresholds: new Float32Array(size),
    leaves: new Float32Array(size),
  };
  const booster = new Booster(table, rows, growth, trees);
  for (let tree = 0; tree < count; tree++) booster.grow();
  return trees;
}
