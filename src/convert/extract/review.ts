import type { Block } from './block.js';
import { findJoints } from './landmarks.js';
import type { PageStatistics } from './page-statistics.js';
import { Role } from './roles.js';
import type { Row } from './row.js';
import { ratio, Totals } from './totals.js';

const REACHES = [-1, -2, -5, -15, 1, 2, 5, 15].map((reach) => ({ reach, name: `near${reach > 0 ? '+' : ''}${reach}` }));
const ANCESTORS = ['parent', 'grandparent', 'greatGrandparent'].map((name) => `${name}Score`);
/** A block that scores this much, and has this size, marks where the content surely runs. */
const SURE = { score: 0.8, size: 12 };
/** Words are counted in this many slots, which is enough for one page. */
const WORD_SLOTS = 1 << 13;
/** A word in more blocks than this says nothing of a topic. */
const MAX_TOPIC_BLOCKS = 8;

const wordCounts = new Float32Array(WORD_SLOTS);
const wordScores = new Float32Array(WORD_SLOTS);

/**
 * Describes a block by the first scores of the others: its neighbours, its boxes, its family, and those that use its
 * words. Only the latest reader may be read from. A change here needs `npm run train`.
 */
export class ReviewReader {
  /** The size of each block, by its score. */
  private readonly expected: Totals;
  private readonly scoreSums: Totals;
  private readonly sure: Totals;
  private readonly familySizes: Float32Array;
  /** The box that has most content and least else. */
  private readonly best: number;
  private readonly toBest: Int32Array;
  /** For each block, the nearest sure one before it and after it. */
  private readonly sureBefore: Int32Array;
  private readonly sureAfter: Int32Array;
  private readonly confidence: number;

  constructor(
    private readonly page: PageStatistics,
    private readonly scores: Float32Array,
    private readonly row: Row,
  ) {
    const { blocks, boxes } = page.layout;
    const isSure = (at: number): boolean => scores[at]! > SURE.score && blocks[at]!.size >= SURE.size;
    this.expected = Totals.of(blocks, ({ size }, at) => size * scores[at]!);
    this.scoreSums = Totals.of(scores, (score) => score);
    this.sure = Totals.of(blocks, (_, at) => +isSure(at));
    this.sureBefore = new Int32Array(blocks.length).fill(-1);
    this.sureAfter = new Int32Array(blocks.length).fill(blocks.length);
    for (let at = 1; at < blocks.length; at++) this.sureBefore[at] = isSure(at - 1) ? at - 1 : this.sureBefore[at - 1]!;
    for (let at = blocks.length - 2; at >= 0; at--)
      this.sureAfter[at] = isSure(at + 1) ? at + 1 : this.sureAfter[at + 1]!;

    this.familySizes = new Float32Array(page.textBlocks.length);
    wordCounts.fill(0);
    wordScores.fill(0);
    let squares = 0;
    for (const at of page.textBlocks) {
      const { size, wordTokens } = blocks[at]!;
      const score = scores[at]!;
      this.familySizes[page.families[at]!.index]! += size * score;
      squares += size * score * score;
      for (const token of wordTokens) {
        wordCounts[token % WORD_SLOTS]!++;
        wordScores[token % WORD_SLOTS]! += score;
      }
    }
    this.confidence = ratio(squares, this.expected.all);

    let [best, bestF1] = [0, 0];
    for (let at = 0; at < boxes.length; at++) {
      const f1 = ratio(this.expected.within(boxes[at]!), page.size.within(boxes[at]!) + this.expected.all);
      if (f1 < bestF1) continue;
      best = at;
      bestF1 = f1;
    }
    this.best = best;
    this.toBest = findJoints(page.layout, best).joint;
  }

  /** Adds to the row of the block at this place among those that have words. */
  read(rank: number): void {
    const { page, row, expected } = this;
    const { blocks, boxes } = page.layout;
    const at = page.textBlocks[rank]!;
    const block = blocks[at]!;
    const score = this.scores[at]!;
    const own = block.size * score;
    const othersIn = (content: number, size: number): number =>
      size > block.size + 0.01 ? (content - own) / (size - block.size) : -1;

    row.group = 'review';
    row.add('score', score);
    row.add('confidence', this.confidence);
    row.add('pageContent', expected.all);
    row.add('scoreOverPage', score - this.confidence);
    row.add('shareOfContent', ratio(block.size, expected.all));
    row.add('contentBefore', ratio(expected.between(0, at), expected.all));
    row.add('contentAfter', ratio(expected.between(at + 1, blocks.length), expected.all));
    row.add('contentFromTitle', page.title < 0 ? -1e6 : expected.between(page.title + 1, at));
    row.add('headingScore', page.headingOver[at]! < 0 ? -1 : this.scores[page.headingOver[at]!]!);
    const family = page.families[at]!;
    row.add('familyScore', othersIn(this.familySizes[family.index]!, family.size));
    row.add('familyShare', ratio(this.familySizes[family.index]!, expected.all));
    row.add('familySure', this.sure.between(family.first, family.last));
    for (const { name, reach } of REACHES) {
      const far = page.textAt(rank + reach);
      const sum = reach < 0 ? this.scoreSums.between(far, at) : this.scoreSums.between(at + 1, far + 1);
      row.add(name, sum / Math.abs(reach));
    }
    let box = block.box;
    for (const name of ANCESTORS) {
      const range = boxes[(box = page.wider[box]!)]!;
      row.add(name, othersIn(expected.within(range), page.size.within(range)));
    }
    row.add('parentShare', ratio(expected.within(boxes[page.wider[block.box]!]!), expected.all));
    const list = boxes[Math.max(boxes[page.records.nearest[block.box]!]!.parent, 0)]!;
    row.add('listScore', othersIn(expected.within(list), page.size.within(list)));
    row.add('listShare', ratio(expected.within(list), expected.all));
    this.addPlace(block, at);
    this.addTopic(block, score);
  }

  private addPlace(block: Block, at: number): void {
    const { page, row, expected } = this;
    const { blocks, boxes } = page.layout;
    const { depth, path, roles, context } = boxes[block.box]!;
    const [best, joint] = [boxes[this.best]!, boxes[this.toBest[block.box]!]!];
    row.add('bestScore', ratio(expected.within(best), page.size.within(best)));
    row.add('bestShare', ratio(expected.within(best), expected.all));
    row.add('bestDepthUnderJoint', best.depth - joint.depth);
    row.add('bestShareOfJoint', ratio(page.size.within(best), page.size.within(joint)));
    const [before, after] = [this.sureBefore[at]!, this.sureAfter[at]!];
    const previous = before < 0 ? undefined : boxes[blocks[before]!.box];
    const next = after < blocks.length ? boxes[blocks[after]!.box] : undefined;
    row.add('textsFromSure', previous ? page.texts.between(before, at) : 1e6);
    row.add('textsToSure', next ? page.texts.between(at, after) : 1e6);
    row.add('linksFromSure', page.linkSize.between(before + 1, at));
    const near = previous ?? next;
    row.add('depthUnderSure', near ? depth - near.depth : 0);
    row.add('likeSure', +(previous?.path === path) + +(next?.path === path));
    row.add('interruptsSure', previous !== undefined && previous.path === next?.path);
    row.add('isSetApart', near !== undefined && (context & ~roles & ~near.context & ~Role.block) !== 0);
  }

  /** What pleads or leads away shares few of its rarer words with the content. */
  private addTopic({ wordTokens }: Block, score: number): void {
    let [rare, inContent, elsewhere] = [0, 0, 0];
    for (const token of wordTokens) {
      const count = wordCounts[token % WORD_SLOTS]! - 1;
      if (count > MAX_TOPIC_BLOCKS) continue;
      const content = wordScores[token % WORD_SLOTS]! - score;
      rare++;
      inContent += Math.min(1, content);
      elsewhere += Math.min(1, count - content);
    }
    this.row.add('wordsInContent', inContent / (rare + 1));
    this.row.add('wordsElsewhere', elsewhere / (rare + 1));
  }
}
