import type { Head } from './head.js';
import { findDensest, findJoints, findTitle, findWider, proseOf } from './landmarks.js';
import type { Layout } from './layout.js';
import { scoreNames, scoreWords, type Lexicon } from './lexicon.js';
import { Role } from './roles.js';
import { ratio, Totals } from './totals.js';

/** Blocks that one part of the template made. */
export interface Family {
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
  readonly uncommentedProse: number;
  readonly codeSize: Totals;
  readonly texts: Totals;
  readonly media: Totals;
  readonly controls: Totals;
  readonly headings: Totals;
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
  /** How often each text stands in the page, and where first. */
  readonly repeats = new Map<number, { count: number; readonly first: number }>();
  readonly families = new Map<number, Family>();
  /** How many boxes share each path. */
  readonly twins = new Map<number, number>();

  constructor(
    readonly layout: Layout,
    readonly head: Head,
    readonly lexicon: Lexicon,
  ) {
    const { blocks, boxes } = layout;
    const total = (measure: (block: number) => number): Totals => new Totals(blocks.length, measure);
    const contextOf = (at: number): number => boxes[blocks[at]!.box]!.context;
    this.size = total((at) => blocks[at]!.size);
    this.linkSize = total((at) => blocks[at]!.linkSize);
    this.prose = total((at) => proseOf(blocks[at]!, contextOf(at)));
    this.uncommentedProse = total((at) =>
      contextOf(at) & Role.namedComments ? 0 : this.prose.between(at, at + 1),
    ).all;
    this.codeSize = total((at) => blocks[at]!.codeSize);
    this.texts = total((at) => Math.sign(blocks[at]!.words));
    this.media = total((at) => blocks[at]!.media);
    this.controls = total((at) => blocks[at]!.controls);
    this.headings = total((at) => Math.sign(contextOf(at) & Role.heading));
    this.wording = total((at) => scoreWords(blocks[at]!, lexicon));
    this.names = scoreNames(layout, lexicon);
    this.likely = total((at) => blocks[at]!.size / (1 + Math.exp(-this.names.path[blocks[at]!.box]!)));
    this.wider = findWider(layout);
    this.title = findTitle(layout, head);
    this.densest = findDensest(layout, this.wider);
    this.toTitle = findJoints(layout, blocks[this.title]?.box ?? 0);
    this.toDensest = findJoints(layout, this.densest);
    for (const { path } of boxes) this.twins.set(path, (this.twins.get(path) ?? 0) + 1);
    for (let at = 0; at < blocks.length; at++) if (blocks[at]!.words > 0) this.group(at);
  }

  /** The share of the page's text that stands under the given roles. */
  shareUnder(roles: number): number {
    const { blocks, boxes } = this.layout;
    let size = 0;
    for (const block of blocks) if (boxes[block.box]!.context & roles) size += block.size;
    return ratio(size, this.size.all);
  }

  private group(at: number): void {
    const { hash, box, size, linkSize } = this.layout.blocks[at]!;
    const repeat = this.repeats.get(hash);
    if (repeat) repeat.count++;
    else this.repeats.set(hash, { count: 1, first: at });

    const { path } = this.layout.boxes[box]!;
    let family = this.families.get(path);
    if (!family) this.families.set(path, (family = { count: 0, size: 0, linkSize: 0, wording: 0, first: at, last: 0 }));
    family.count++;
    family.size += size;
    family.linkSize += linkSize;
    family.wording += this.wording.between(at, at + 1);
    family.last = at;
  }
}
