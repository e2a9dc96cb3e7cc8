import type { Block } from './block.js';
import { overlap } from './landmarks.js';
import { scoreOf } from './lexicon.js';
import type { PageStatistics } from './page-statistics.js';
import { Role } from './roles.js';
import { ratio } from './totals.js';

const OWN_ROLES = [Role.paragraph, Role.item, Role.cell];
const CONTEXT_ROLES = [
  ...[Role.navigation, Role.header, Role.footer, Role.aside, Role.form | Role.dialog, Role.main, Role.article],
  ...[Role.list, Role.table | Role.definitions, Role.code, Role.quote, Role.figure, Role.panel],
  ...[Role.hidden, Role.ariaHidden, Role.namedFrame, Role.namedComments],
];
const ANCESTORS = 3;
const BOX_FEATURES = 11;
const MAX_FEATURES = 256;

/** Describes the blocks of one page to the model. A change here needs `npm run train`. */
export class FeatureReader {
  private readonly row = new Float32Array(MAX_FEATURES);
  private length = 0;
  private readonly pageLength: number;
  private readonly boxRows: Float32Array;
  private readonly titleTokens: ReadonlySet<number>;
  private readonly descriptionTokens: ReadonlySet<number>;
  /** The blocks that have words. */
  private readonly texts: number[] = [];
  private heading = -1;
  /** The worst wording of a heading since the title: little is content after "Related posts". */
  private worstHeading = 0;

  constructor(private readonly page: PageStatistics) {
    const { boxes, blocks } = page.layout;
    this.boxRows = new Float32Array(boxes.length * BOX_FEATURES);
    this.titleTokens = new Set(page.head.titleTokens);
    this.descriptionTokens = new Set(page.head.descriptionTokens);
    for (let at = 0; at < blocks.length; at++) if (blocks[at]!.words > 0) this.texts.push(at);
    this.addPage();
    this.pageLength = this.length;
  }

  /** Calls `use` for each block that has words. The row is reused, and its first `length` values count. */
  forEach(use: (block: number, row: Float32Array, length: number) => void): void {
    const { blocks, boxes } = this.page.layout;
    this.texts.forEach((at, rank) => {
      const block = blocks[at]!;
      this.length = this.pageLength;
      this.addText(block, at);
      this.addMarkup(block);
      this.addPlace(block, at);
      this.addSection(at, boxes[block.box]!.context);
      this.addFamily(block, at);
      this.addNeighbours(at, rank);
      for (let level = 0, box = block.box; level < ANCESTORS; level++) this.addBox((box = this.page.wider[box]!), at);
      this.addBox(this.page.toDensest.branch[block.box]!, at);
      use(at, this.row, this.length);
    });
  }

  private add(value: number | boolean): void {
    this.row[this.length++] = +value;
  }

  private addPage(): void {
    const { size, prose, linkSize, codeSize, head, layout, densest } = this.page;
    this.add(prose.all);
    this.add(ratio(linkSize.all, size.all));
    this.add(ratio(codeSize.all, size.all));
    this.add(ratio(prose.within(layout.boxes[densest]!), prose.all));
    this.add(this.page.shareUnder(Role.main));
    this.add(this.page.shareUnder(Role.article));
    this.add(this.page.shareUnder(Role.namedComments));
    // In a thread, little is left beside the comments.
    this.add(this.page.uncommentedProse);
    this.add(head.type === 'article' ? 2 : head.socialTags > 0);
    this.add(head.type.includes('product'));
  }

  private addText(block: Block, at: number): void {
    const { size, words } = block;
    this.add(size);
    this.add(block.linkSize / size);
    this.add(block.codeSize / size);
    this.add(block.emphasisSize / size);
    this.add(block.controlSize / size);
    this.add(block.stops / size);
    this.add(block.commas / size);
    this.add(block.endsSentence);
    this.add(block.capitals / words);
    this.add(ratio(block.digits, block.letters));
    this.add(this.page.wording.between(at, at + 1));
    this.add(overlap(block, this.titleTokens));
    this.add(overlap(block, this.descriptionTokens));
    const repeat = this.page.repeats.get(block.hash)!;
    this.add(repeat.count);
    this.add(repeat.first < at);
  }

  private addMarkup(block: Block): void {
    const { names, lexicon, layout, likely, size } = this.page;
    const { tag, roles, context } = layout.boxes[block.box]!;
    this.add(block.links);
    this.add(ratio(block.anchorLinks, block.links));
    this.add(ratio(block.absoluteLinks, block.links));
    this.add(block.elements / block.size);
    this.add(scoreOf(lexicon.markup, block.markupTokens));
    this.add(roles & Role.heading ? tag.charCodeAt(1) - 48 : 7);
    for (const role of OWN_ROLES) this.add((roles & role) !== 0);
    for (const role of CONTEXT_ROLES) this.add((context & role) !== 0);
    this.add(names.own[block.box]!);
    this.add(names.path[block.box]!);
    this.add(names.path[block.box]! - names.path[this.page.densest]!);
    this.add(1 / (1 + Math.exp(-names.path[block.box]!)) - likely.all / size.all);
    this.add(names.lowest[block.box]!);
    this.add(names.lowest[block.box]! - names.lowest[this.page.densest]!);
    this.add(names.highest[block.box]!);
    this.add(names.near[block.box]!);
  }

  private addPlace(block: Block, at: number): void {
    const { size, prose, likely, texts, linkSize, title, densest, toTitle, toDensest } = this.page;
    const { boxes } = this.page.layout;
    const { depth } = boxes[block.box]!;
    const dense = boxes[densest]!;
    this.add(size.between(0, at) / size.all);
    this.add(ratio(prose.between(0, at), prose.all));
    this.add(ratio(likely.between(at + 1, Infinity), likely.all));
    this.add(depth - dense.depth);
    this.add(at < dense.start ? texts.between(dense.start, at) : Math.max(0, texts.between(dense.end - 1, at)));
    const denseJoint = boxes[toDensest.joint[block.box]!]!;
    this.add(dense.depth - denseJoint.depth);
    this.add(depth - denseJoint.depth);
    this.add(ratio(size.within(dense), size.within(denseJoint)));
    this.add(title < 0 ? 1e6 : texts.between(title, at));
    this.add(ratio(prose.between(title, at), prose.all));
    this.add(ratio(linkSize.between(title, at), size.between(Math.max(title, 0), at)));
    const titleJoint = boxes[toTitle.joint[block.box]!]!;
    this.add(size.within(titleJoint) / size.all);
    this.add(titleJoint.depth - boxes[toTitle.joint[densest]!]!.depth);
  }

  private addSection(at: number, context: number): void {
    const { wording, texts, title, layout } = this.page;
    if (context & Role.heading) this.heading = at;
    const headingWording = wording.between(this.heading, this.heading + 1);
    this.worstHeading = at <= title ? 0 : Math.min(this.worstHeading, this.heading > title ? headingWording : 0);
    const heading = layout.blocks[this.heading];
    this.add(headingWording);
    this.add(this.worstHeading);
    this.add(texts.between(this.heading, at));
    this.add(heading ? ratio(heading.linkSize, heading.size) : -1);
  }

  private addFamily(block: Block, at: number): void {
    const { families, layout, size, texts } = this.page;
    const family = families.get(layout.boxes[block.box]!.path)!;
    this.add(family.count);
    this.add(family.size / (size.all - this.page.linkSize.all + family.linkSize));
    this.add(family.size / family.count);
    this.add(family.linkSize / family.size);
    this.add(family.wording / family.count);
    this.add(texts.between(family.first, family.last + 1) / family.count);
    this.add(ratio(at - family.first, family.last - family.first));
  }

  private addNeighbours(at: number, rank: number): void {
    const { size, linkSize, wording, likely, media, headings } = this.page;
    for (let side = -1; side <= 1; side += 2) {
      for (let reach = 1; reach <= 9; reach *= 3) {
        const far = this.texts[rank + side * reach] ?? side * Infinity;
        const start = side < 0 ? far : at + 1;
        const end = side < 0 ? at : far + 1;
        const total = size.between(start, end);
        this.add(total);
        this.add(ratio(linkSize.between(start, end), total));
        this.add(wording.between(start, end));
        this.add(ratio(likely.between(start, end), total));
        if (reach > 1) continue;
        this.add(media.between(start, end));
        this.add(headings.between(start, end));
      }
    }
  }

  private addBox(box: number, at: number): void {
    const { boxRows, page } = this;
    const range = page.layout.boxes[box]!;
    let offset = box * BOX_FEATURES;
    if (boxRows[offset] === 0) {
      const size = page.size.within(range);
      const texts = page.texts.within(range);
      boxRows[offset++] = size;
      boxRows[offset++] = size / texts;
      boxRows[offset++] = ratio(page.prose.within(range), page.prose.all);
      boxRows[offset++] = ratio(page.likely.within(range), page.likely.all);
      boxRows[offset++] = page.linkSize.within(range) / size;
      boxRows[offset++] = page.wording.within(range) / texts;
      boxRows[offset++] = page.media.within(range) / texts;
      boxRows[offset++] = page.controls.within(range) / texts;
      boxRows[offset++] = page.headings.within(range) / texts;
      boxRows[offset++] = page.names.own[box]!;
      boxRows[offset] = page.twins.get(range.path)!;
    }
    for (let index = 0; index < BOX_FEATURES; index++) this.add(boxRows[box * BOX_FEATURES + index]!);
    this.add(page.size.between(range.start, at) / boxRows[box * BOX_FEATURES]!);
  }
}
