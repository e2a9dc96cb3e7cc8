import type { Block } from './block.js';
import type { Box } from './box.js';
import { Columns } from './columns.js';
import { FEATURES } from './features.js';
import { findJoints } from './landmarks.js';
import type { PageStatistics } from './page-statistics.js';
import { Role } from './roles.js';
import { ratio, Totals } from './totals.js';

/** A block's own features, and then those of its review. */
export const ALL_FEATURES = new Columns(FEATURES);

// prettier-ignore
const OWN = ALL_FEATURES.add('review', [
  'score', 'confidence', 'pageContent', 'scoreOverPage', 'shareOfContent', 'contentBefore', 'contentAfter',
  'contentFromTitle', 'headingScore', 'familyScore', 'familyShare', 'familySure',
]);
const NEIGHBOURS = [-1, -2, -5, -15, 1, 2, 5, 15].map((reach) => {
  const name = `near${reach > 0 ? '+' : ''}${reach}`;
  return { reach, column: ALL_FEATURES.add('review', [name])[name]! };
});
const ANCESTORS = Object.values(
  ALL_FEATURES.add('review', ['parentScore', 'grandparentScore', 'greatGrandparentScore']),
);
const BOXES = ALL_FEATURES.add('review', ['parentShare', 'listScore', 'listShare']);
// prettier-ignore
const PLACE = ALL_FEATURES.add('review', [
  'bestScore', 'bestShare', 'bestDepthUnderJoint', 'bestShareOfJoint', 'textsFromSure', 'textsToSure', 'linksFromSure',
  'depthUnderSure', 'likeSure', 'interruptsSure', 'isSetApart',
]);
const TOPIC = ALL_FEATURES.add('review', ['wordsInContent', 'wordsElsewhere']);

/** A block that scores this much, and has this size, marks where the content surely runs. */
const SURE = { score: 0.8, size: 12 };
/** Words are counted in this many slots, which is enough for one page. */
const WORD_SLOTS = 1 << 13;
/** A word in more blocks than this says nothing of a topic. */
const MAX_TOPIC_BLOCKS = 8;

const wordCounts = new Float32Array(WORD_SLOTS);
const wordScores = new Float32Array(WORD_SLOTS);

function countWords({ wordTokens }: Block, score: number): void {
  for (let at = 0; at < wordTokens.length; at++) {
    const slot = wordTokens[at]! & (WORD_SLOTS - 1);
    wordCounts[slot]!++;
    wordScores[slot]! += score;
  }
}

/** The box that has most content and least else. */
function findBest({ layout: { boxes }, size }: PageStatistics, expected: Totals): number {
  let best = 0;
  for (let at = 0, bestF1 = 0; at < boxes.length; at++) {
    const f1 = ratio(expected.within(boxes[at]!), size.within(boxes[at]!) + expected.all);
    if (f1 < bestF1) continue;
    best = at;
    bestF1 = f1;
  }
  return best;
}

/** The mean score of the text that stands with the block. */
const scoreOfOthers = (content: number, size: number, block: Block, score: number): number =>
  size > block.size + 0.01 ? (content - block.size * score) / (size - block.size) : -1;

/**
 * Describes a block by the first scores of the others: its neighbours, its boxes, its family, and those that use its
 * words. Only the latest reader may be read from. A change here needs `npm run train`.
 */
export class ReviewReader {
  /** The size of each block, by its score. */
  private readonly expected: Totals;
  private readonly scoreSums: Totals;
  private readonly sure: Totals;

  private readonly sureBlocks: number[] = [];
  private readonly familySizes: Float32Array;
  private readonly best: Box;
  private readonly toBest: Int32Array;
  private readonly confidence: number;

  constructor(
    private readonly page: PageStatistics,
    private readonly scores: Float32Array,
    private readonly row: Float32Array,
  ) {
    const { blocks, boxes } = page.layout;
    this.expected = new Totals(blocks.length);
    this.scoreSums = new Totals(blocks.length);
    this.sure = new Totals(blocks.length);
    this.familySizes = new Float32Array(blocks.length);
    this.confidence = ratio(this.addUp(), this.expected.all);
    const best = findBest(page, this.expected);
    this.best = boxes[best]!;
    this.toBest = findJoints(page.layout, best).joint;
  }

  /** Fills the totals, and returns the page's size by the squares of the scores. */
  private addUp(): number {
    const { blocks } = this.page.layout;
    wordCounts.fill(0);
    wordScores.fill(0);
    let squares = 0;
    for (let at = 0; at < blocks.length; at++) {
      const block = blocks[at]!;
      const score = this.scores[at]!;
      const isSure = score > SURE.score && block.size >= SURE.size;
      this.expected.put(at, block.size * score);
      this.scoreSums.put(at, score);
      this.sure.put(at, isSure ? 1 : 0);
      if (isSure) this.sureBlocks.push(at);
      if (block.words === 0) continue;
      this.familySizes[this.page.familyOf(at).first]! += block.size * score;
      squares += block.size * score * score;
      countWords(block, score);
    }
    return squares;
  }

  /** Completes the row of the block at this place among those that have words. */
  read(rank: number): void {
    const at = this.page.textBlocks[rank]!;
    const block = this.page.layout.blocks[at]!;
    this.readOwn(block, at);
    this.readNeighbours(at, rank);
    this.readBoxes(block, at);
    this.readPlace(block, at);
    this.readTopic(block, at);
  }

  private readOwn(block: Block, at: number): void {
    const { page, row, scores } = this;
    const { before, all } = this.expected;
    const score = scores[at]!;
    const family = page.familyOf(at);
    const familySize = this.familySizes[family.first]!;
    row[OWN.score] = score;
    row[OWN.confidence] = this.confidence;
    row[OWN.pageContent] = all;
    row[OWN.scoreOverPage] = score - this.confidence;
    row[OWN.shareOfContent] = ratio(block.size, all);
    row[OWN.contentBefore] = ratio(before[at]!, all);
    row[OWN.contentAfter] = ratio(all - before[at + 1]!, all);
    row[OWN.contentFromTitle] = page.title < 0 ? -1e6 : before[at]! - before[page.title + 1]!;
    row[OWN.headingScore] = page.headingOver[at]! < 0 ? -1 : scores[page.headingOver[at]!]!;
    row[OWN.familyScore] = scoreOfOthers(familySize, family.size, block, score);
    row[OWN.familyShare] = ratio(familySize, all);
    row[OWN.familySure] = this.sure.before[family.last]! - this.sure.before[family.first]!;
  }

  private readNeighbours(at: number, rank: number): void {
    const { before } = this.scoreSums;
    for (let index = 0; index < NEIGHBOURS.length; index++) {
      const { reach, column } = NEIGHBOURS[index]!;
      const start = reach < 0 ? this.page.startOfText(rank + reach) : at + 1;
      const end = reach < 0 ? at : this.page.endOfText(rank + reach);
      this.row[column] = (before[end]! - before[start]!) / Math.abs(reach);
    }
  }

  private readBoxes(block: Block, at: number): void {
    const { page, row, expected } = this;
    const { boxes } = page.layout;
    const score = this.scores[at]!;
    for (let level = 0, { box } = block; level < ANCESTORS.length; level++) {
      const range = boxes[(box = page.wider[box]!)]!;
      row[ANCESTORS[level]!] = scoreOfOthers(expected.within(range), page.size.within(range), block, score);
    }
    const list = boxes[Math.max(boxes[page.records.nearest[block.box]!]!.parent, 0)]!;
    row[BOXES.parentShare] = ratio(expected.within(boxes[page.wider[block.box]!]!), expected.all);
    row[BOXES.listScore] = scoreOfOthers(expected.within(list), page.size.within(list), block, score);
    row[BOXES.listShare] = ratio(expected.within(list), expected.all);
  }

  private readPlace(block: Block, at: number): void {
    const { page, row, expected, best, sure, sureBlocks } = this;
    const { blocks, boxes } = page.layout;
    const { depth, path, roles, context } = boxes[block.box]!;
    const joint = boxes[this.toBest[block.box]!]!;
    row[PLACE.bestScore] = ratio(expected.within(best), page.size.within(best));
    row[PLACE.bestShare] = ratio(expected.within(best), expected.all);
    row[PLACE.bestDepthUnderJoint] = best.depth - joint.depth;
    row[PLACE.bestShareOfJoint] = ratio(page.size.within(best), page.size.within(joint));
    // The nearest sure blocks before it and after it.
    const before = sure.before[at]! > 0 ? sureBlocks[sure.before[at]! - 1]! : -1;
    const after = sure.before[at + 1]! < sure.all ? sureBlocks[sure.before[at + 1]!]! : -1;
    const previous = before < 0 ? undefined : boxes[blocks[before]!.box];
    const next = after < 0 ? undefined : boxes[blocks[after]!.box];
    const near = previous ?? next;
    const texts = page.texts.before;
    row[PLACE.textsFromSure] = previous ? texts[at]! - texts[before]! : 1e6;
    row[PLACE.textsToSure] = next ? texts[after]! - texts[at]! : 1e6;
    row[PLACE.linksFromSure] = page.linkSize.before[at]! - page.linkSize.before[before + 1]!;
    row[PLACE.depthUnderSure] = near ? depth - near.depth : 0;
    row[PLACE.likeSure] = (previous?.path === path ? 1 : 0) + (next?.path === path ? 1 : 0);
    row[PLACE.interruptsSure] = previous && previous.path === next?.path ? 1 : 0;
    row[PLACE.isSetApart] = near && context & ~roles & ~near.context & ~Role.block ? 1 : 0;
  }

  /** What pleads or leads away shares few of its rarer words with the content. */
  private readTopic({ wordTokens }: Block, at: number): void {
    let rare = 0;
    let inContent = 0;
    let elsewhere = 0;
    for (let word = 0; word < wordTokens.length; word++) {
      const slot = wordTokens[word]! & (WORD_SLOTS - 1);
      const count = wordCounts[slot]! - 1;
      if (count > MAX_TOPIC_BLOCKS) continue;
      const content = wordScores[slot]! - this.scores[at]!;
      rare++;
      inContent += Math.min(1, content);
      elsewhere += Math.min(1, count - content);
    }
    this.row[TOPIC.wordsInContent] = inContent / (rare + 1);
    this.row[TOPIC.wordsElsewhere] = elsewhere / (rare + 1);
  }
}
