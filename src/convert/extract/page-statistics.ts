import { Sign } from './block.js';
import type { Head } from './head.js';
import { findDensest, findHost, findJoints, findRecords, findTitle, findWider, proseOf } from './landmarks.js';
import type { Layout } from './layout.js';
import { scoreNames, scoreOf, type Lexicon } from './lexicon.js';
import { Role } from './roles.js';
import { ratio, Totals } from './totals.js';

/** Blocks that one part of the template made. */
interface Family {
  count: number;
  size: number;
  linkSize: number;
  wording: number;
  readonly first: number;
  last: number;
}

/** Measures of a whole page, which the features of its blocks are read from. */
export class PageStatistics {
  readonly size: Totals;
  readonly linkSize: Totals;
  readonly prose: Totals;
  readonly texts: Totals;
  readonly media: Totals;
  readonly controls: Totals;
  readonly headings: Totals;
  readonly prices: Totals;
  /** The lexicon's score for each block's words. */
  readonly wording: Totals;
  /** The size of each block, by the lexicon's chance that it is content. */
  readonly likely: Totals;
  /** The blocks that have words. */
  readonly textBlocks: number[] = [];
  /** For each block, the last heading up to it, or -1. */
  readonly headingOver: Int32Array;
  /** For each block, the first with its words; and for each such first, how many have them. */
  readonly originals: Int32Array;
  readonly repeats: Int32Array;
  /** For each box, the first with its path; and for each such first, how many have it. */
  readonly firstTwins: Int32Array;
  readonly twins: Int32Array;
  /** By the first box of their path. */
  private readonly families: (Family | undefined)[];
  readonly names;
  readonly wider: Int32Array;
  readonly title: number;
  readonly densest: number;
  readonly toTitle;
  readonly toDensest;
  readonly records;
  readonly host: number;

  constructor(
    readonly layout: Layout,
    readonly head: Head,
    readonly lexicon: Lexicon,
  ) {
    const { blocks, boxes } = layout;
    const { length } = blocks;
    this.size = new Totals(length);
    this.linkSize = new Totals(length);
    this.prose = new Totals(length);
    this.texts = new Totals(length);
    this.media = new Totals(length);
    this.controls = new Totals(length);
    this.headings = new Totals(length);
    this.prices = new Totals(length);
    this.wording = new Totals(length);
    this.likely = new Totals(length);
    this.headingOver = new Int32Array(length);
    this.originals = new Int32Array(length);
    this.repeats = new Int32Array(length);
    this.firstTwins = new Int32Array(boxes.length);
    this.twins = new Int32Array(boxes.length);
    this.families = new Array<Family | undefined>(boxes.length).fill(undefined);
    this.names = scoreNames(layout, lexicon);
    this.addUp();
    this.groupBoxes();
    this.groupTexts();
    this.wider = findWider(layout);
    this.title = findTitle(layout, head);
    this.densest = findDensest(layout, this.wider);
    this.toTitle = findJoints(layout, this.title < 0 ? 0 : blocks[this.title]!.box);
    this.toDensest = findJoints(layout, this.densest);
    this.records = findRecords(layout, this.texts, this.firstTwins);
    this.host = findHost(layout);
  }

  /** Where the block at this place among those that have words starts, or the page does. */
  startOfText(rank: number): number {
    return rank < 0 ? 0 : this.textBlocks[rank]!;
  }

  endOfText(rank: number): number {
    return rank < this.textBlocks.length ? this.textBlocks[rank]! + 1 : this.layout.blocks.length;
  }

  /** For a block that has words. */
  familyOf(at: number): Family {
    return this.families[this.firstTwins[this.layout.blocks[at]!.box]!]!;
  }

  /** The share of the page's text that stands under the given roles. */
  shareUnder(roles: number): number {
    const { blocks } = this.layout;
    let size = 0;
    for (let at = 0; at < blocks.length; at++) size += blocks[at]!.size * (blocks[at]!.context & roles ? 1 : 0);
    return ratio(size, this.size.all);
  }

  private addUp(): void {
    const { blocks } = this.layout;
    for (let at = 0, heading = -1; at < blocks.length; at++) {
      const block = blocks[at]!;
      const isHeading = (block.context & Role.heading) !== 0;
      this.size.put(at, block.size);
      this.linkSize.put(at, block.linkSize);
      this.prose.put(at, proseOf(block));
      this.texts.put(at, block.words > 0 ? 1 : 0);
      this.media.put(at, block.media);
      this.controls.put(at, block.controls);
      this.headings.put(at, isHeading ? 1 : 0);
      this.prices.put(at, block.digits > 0 && block.signs & Sign.currency ? 1 : 0);
      this.wording.put(at, scoreOf(this.lexicon.words, block.wordTokens));
      this.likely.put(at, block.size / (1 + Math.exp(-this.names.path[block.box]!)));
      if (block.words > 0) this.textBlocks.push(at);
      if (block.words > 0 && isHeading) heading = at;
      this.headingOver[at] = heading;
    }
  }

  private groupBoxes(): void {
    const { boxes } = this.layout;
    const firsts = new Map<number, number>();
    for (let at = 0; at < boxes.length; at++) {
      const first = firsts.get(boxes[at]!.path) ?? at;
      if (first === at) firsts.set(boxes[at]!.path, at);
      this.firstTwins[at] = first;
      this.twins[first]!++;
    }
  }

  private groupTexts(): void {
    const originals = new Map<number, number>();
    for (let rank = 0; rank < this.textBlocks.length; rank++) {
      const at = this.textBlocks[rank]!;
      const { hash, box, size, linkSize } = this.layout.blocks[at]!;
      const original = originals.get(hash) ?? at;
      if (original === at) originals.set(hash, at);
      this.originals[at] = original;
      this.repeats[original]!++;

      const wording = this.wording.before[at + 1]! - this.wording.before[at]!;
      const family = this.families[this.firstTwins[box]!];
      if (family) {
        family.count++;
        family.size += size;
        family.linkSize += linkSize;
        family.wording += wording;
        family.last = at;
      } else this.families[this.firstTwins[box]!] = { count: 1, size, linkSize, wording, first: at, last: at };
    }
  }
}
