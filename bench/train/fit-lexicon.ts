import { WEIGHT_STEP, type Lexicon } from '../../src/convert/extract/lexicon.js';
import { TOKEN_SLOTS } from '../../src/convert/extract/tokens.js';
import { Totals } from '../../src/convert/extract/totals.js';
import type { Example } from './examples.js';
import { seededRandom, sigmoid } from './random.js';

const EPOCHS = 4;
/** Added to AdaGrad's sum of squares: a token needs this much evidence before it moves at full speed. */
const DAMPING = 0.02;
/** A token that fewer groups use would only learn those sites by heart. */
const MIN_GROUPS = 3;

/** Logistic regression over tokens, by AdaGrad with one step for each page. */
class LinearModel {
  private readonly weights = new Float32Array(TOKEN_SLOTS);
  private readonly squares = new Float32Array(TOKEN_SLOTS).fill(DAMPING);
  private readonly gradients = new Float32Array(TOKEN_SLOTS);
  private readonly groups = new Uint16Array(TOKEN_SLOTS);
  private readonly lastGroup = new Array<string>(TOKEN_SLOTS).fill('');
  private touched: number[] = [];

  constructor(private readonly rate: number) {}

  count(tokens: readonly number[], group: string): void {
    for (const token of tokens) {
      if (this.lastGroup[token] !== group) this.groups[token]!++;
      this.lastGroup[token] = group;
    }
  }

  score(tokens: readonly number[]): number {
    let sum = 0;
    for (const token of tokens) sum += this.weights[token]!;
    return sum && sum / Math.sqrt(tokens.length);
  }

  blame(tokens: readonly number[], error: number): void {
    const share = error / Math.sqrt(tokens.length);
    for (const token of tokens) {
      if (this.gradients[token] === 0) this.touched.push(token);
      this.gradients[token]! += share;
    }
  }

  learn(tokens: readonly number[], label: number, weight: number): void {
    if (weight > 0) this.blame(tokens, (sigmoid(this.score(tokens)) - label) * weight);
  }

  step(): void {
    for (const token of this.touched) {
      const gradient = this.groups[token]! >= MIN_GROUPS ? this.gradients[token]! : 0;
      this.squares[token]! += gradient * gradient;
      this.weights[token]! -= (this.rate * gradient) / Math.sqrt(this.squares[token]!);
      this.gradients[token] = 0;
    }
    this.touched = [];
  }

  rounded(): Int8Array {
    return Int8Array.from(this.weights, (weight) => Math.max(-127, Math.min(127, Math.round(weight / WEIGHT_STEP))));
  }
}

function learnNames(names: LinearModel, { layout, labels, weights }: Example): void {
  const weight = Totals.of(weights, (one) => one);
  const content = Totals.of(weights, (one, at) => one * labels[at]!);
  for (const box of layout.boxes) {
    const total = weight.within(box);
    if (total > 0) names.learn(box.tokens, content.within(box) / total, Math.min(total, 0.3));
  }
}

/** Scores flow down the tree and errors flow back up, so a page takes two passes however deep it is. */
function learnPaths(paths: LinearModel, { layout: { boxes, blocks }, labels, weights }: Example): void {
  const scores = new Float32Array(boxes.length);
  const errors = new Float32Array(boxes.length);
  boxes.forEach(({ parent, tokens }, at) => (scores[at] = (scores[parent] ?? 0) + paths.score(tokens)));
  blocks.forEach(({ box }, at) => (errors[box]! += (sigmoid(scores[box]!) - labels[at]!) * weights[at]!));
  for (let at = boxes.length - 1; at >= 0; at--) {
    paths.blame(boxes[at]!.tokens, errors[at]!);
    if (at > 0) errors[boxes[at]!.parent]! += errors[at]!;
  }
}

export function fitLexicon(examples: readonly Example[]): Lexicon {
  const names = new LinearModel(0.18);
  const paths = new LinearModel(0.06);
  const words = new LinearModel(0.4);
  const markup = new LinearModel(0.22);
  for (const { layout, group } of examples.toSorted((a, b) => a.group.localeCompare(b.group))) {
    for (const { tokens } of layout.boxes) for (const model of [names, paths]) model.count(tokens, group);
    for (const { wordTokens, markupTokens } of layout.blocks) {
      words.count(wordTokens, group);
      markup.count(markupTokens, group);
    }
  }
  const random = seededRandom();
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const shuffled = examples.map((example) => ({ example, place: random() })).sort((a, b) => a.place - b.place);
    for (const { example } of shuffled) {
      learnNames(names, example);
      learnPaths(paths, example);
      example.layout.blocks.forEach(({ wordTokens, markupTokens }, at) => {
        words.learn(wordTokens, example.labels[at]!, example.weights[at]!);
        markup.learn(markupTokens, example.labels[at]!, example.weights[at]!);
      });
      for (const model of [names, paths, words, markup]) model.step();
    }
  }
  return { names: names.rounded(), paths: paths.rounded(), words: words.rounded(), markup: markup.rounded() };
}
