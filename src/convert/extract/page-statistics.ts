import { Sign } from './block.js';
import type { Head } from './head.js';
import { findDensest, findHost, findJoints, findRecords, findTitle, findWider, proseOf } from './landmarks.js';
import type { Layout } from './layout.js';
import { scoreNames, scoreOf, type Lexicon } from './lexicon.js';
import { Role } from './roles.js';
import { ratio, Totals } from './totals.js';

/** Blocks that one part of the template made. */
export interface Family {
  /** Families are numbered in the order of their first blocks. */
  readonly index: number;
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
  /** The blocks that have words. */
  readonly textBlocks: number[] = [];
  /** For each block, the last heading up to it, or -1. */
  readonly headingOver: Int32Array;
  /** The lexicon's score for each block's words. */
  readonly wording: Totals;
  /** The size of each block, by the lexicon's chance that it is content. */
  readonly likely: Totals;
  readonly names;
  readonly wider: Int32Array;
  readonly title: number;
  readonly densest: number;
  readonly toTitle;
  readonly toDensest;
  readonly records;
  readonly host: number;
  /** How often each text stands in the page, and where first. */
  readonly repeats = new Map<number, { count: number; readonly first: number }>();
  /** The family of each block that has words. */
  readonly families: (Family | undefined)[];
  private readonly familiesByPath = new Map<number, Family>();
  /** How many boxes share each path. */
  readonly twins = new Map<number, number>();

  constructor(
    readonly layout: Layout,
    readonly head: Head,
    readonly lexicon: Lexicon,
  ) {
    const { blocks, boxes } = layout;
    this.size = Totals.of(blocks, ({ size }) => size);
    this.linkSize = Totals.of(blocks, ({ linkSize }) => linkSize);
    this.prose = Totals.of(blocks, proseOf);
    this.texts = Totals.of(blocks, ({ words }) => Math.sign(words));
    this.media = Totals.of(blocks, ({ media }) => media);
    this.controls = Totals.of(blocks, ({ controls }) => controls);
    this.headings = Totals.of(blocks, ({ context }) => Math.sign(context & Role.heading));
    this.prices = Totals.of(blocks, ({ signs, digits }) => Math.sign(signs & Sign.currency && digits));
    this.wording = Totals.of(blocks, ({ wordTokens }) => scoreOf(lexicon.words, wordTokens));
    this.names = scoreNames(layout, lexicon);
    this.likely = Totals.of(blocks, ({ size, box }) => size / (1 + Math.exp(-this.names.path[box]!)));
    this.wider = findWider(layout);
    this.title = findTitle(layout, head);
    this.densest = findDensest(layout, this.wider);
    this.toTitle = findJoints(layout, blocks[this.title]?.box ?? 0);
    this.toDensest = findJoints(layout, this.densest);
    for (const { path } of boxes) this.twins.set(path, (this.twins.get(path) ?? 0) + 1);
    this.records = findRecords(layout, this.texts);
    this.host = findHost(layout);
    this.headingOver = new Int32Array(blocks.length);
    let heading = -1;
    this.families = blocks.map(({ words, context }, at) => {
      if (words > 0 && context & Role.heading) heading = at;
      this.headingOver[at] = heading;
      return words > 0 ? this.group(at) : undefined;
    });
  }

  /** The block at this place among those that have words. Past their ends, it is just outside the page. */
  textAt(rank: number): number {
    return rank < 0 ? -1 : rank < this.textBlocks.length ? this.textBlocks[rank]! : this.layout.blocks.length;
  }

  /** The share of the page's text that stands under the given roles. */
  shareUnder(roles: number): number {
    let size = 0;
    for (const block of this.layout.blocks) if (block.context & roles) size += block.size;
    return ratio(size, this.size.all);
  }

  private group(at: number): Family {
    this.textBlocks.push(at);
    const { hash, box, size, linkSize } = this.layout.blocks[at]!;
    const repeat = this.repeats.get(hash);
    if (repeat) repeat.count++;
    else this.repeats.set(hash, { count: 1, first: at });

    const { path } = this.layout.boxes[box]!;
    let family = this.familiesByPath.get(path);
    if (!family) {
      family = { index: this.familiesByPath.size, count: 0, size: 0, linkSize: 0, wording: 0, first: at, last: 0 };
      this.familiesByPath.set(path, family);
    }
    family.count++;
    family.size += size;
    family.linkSize += linkSize;
    family.wording += this.wording.between(at, at + 1);
    family.last = at;
    return family;
  }
}
