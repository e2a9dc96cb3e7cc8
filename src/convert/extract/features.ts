import { Sign, type Block } from './block.js';
import { pairOf } from './head.js';
import { overlap, proseOf } from './landmarks.js';
import { scoreOf } from './lexicon.js';
import type { PageStatistics } from './page-statistics.js';
import { Role } from './roles.js';
import type { Row } from './row.js';
import { ratio, Totals } from './totals.js';

const named = (...names: (keyof typeof Role)[][]): { name: string; roles: number }[] =>
  names.map((group) => ({ name: group.join('|'), roles: group.reduce((roles, one) => roles | Role[one], 0) }));
const OWN_ROLES = named(['paragraph'], ['item'], ['cell']);
const CONTEXT_ROLES = [
  ...named(['navigation'], ['header'], ['footer'], ['aside'], ['form', 'dialog'], ['main'], ['article'], ['list']),
  ...named(['table', 'definitions'], ['code'], ['quote'], ['figure'], ['panel'], ['hidden'], ['ariaHidden']),
  ...named(['namedBoilerplate'], ['namedComments']),
];
const REACHES = [-1, -3, -9, 1, 3, 9].map((reach) => ({ reach, name: `neighbours${reach > 0 ? '+' : ''}${reach}` }));
const ANCESTORS = ['parent', 'grandparent', 'greatGrandparent'];
const BOX_FEATURES = 'size meanSize prose likely linkShare wording media controls headings ownNames twins'.split(' ');
/** "Read more:" says all in its first words. */
const LEAD_WORDS = 3;
const SIGNS = ['colon', 'separator', 'currency', 'copyright', 'quotationMark'] as const;

/** Describes the blocks of one page to the model. A change here needs `npm run train`. */
export class FeatureReader {
  private readonly pageLength: number;
  private readonly boxRows: Float32Array;
  private readonly titleTokens: ReadonlySet<number>;
  private readonly descriptionTokens: ReadonlySet<number>;
  /** For each block, the worst wording of a heading since the title: little is content after "Related posts". */
  private readonly worstHeadings: Float32Array;

  constructor(
    private readonly page: PageStatistics,
    private readonly row: Row,
  ) {
    const { boxes, blocks } = page.layout;
    this.boxRows = new Float32Array(boxes.length * BOX_FEATURES.length);
    this.titleTokens = new Set(page.head.titleTokens);
    this.descriptionTokens = new Set(page.head.descriptionTokens);
    this.worstHeadings = new Float32Array(blocks.length);
    for (let at = page.title + 1, worst = 0; at < blocks.length; at++) {
      if (page.headingOver[at] === at) worst = Math.min(worst, page.wording.between(at, at + 1));
      this.worstHeadings[at] = worst;
    }
    this.addPage();
    this.pageLength = row.length;
  }

  /** Fills the row for the block at this place among those that have words. */
  read(rank: number): void {
    const { page, row } = this;
    const at = page.textBlocks[rank]!;
    const block = page.layout.blocks[at]!;
    row.length = this.pageLength;
    row.group = 'block';
    this.addText(block, at);
    this.addMarkup(block);
    this.addPlace(block, at);
    this.addSection(at);
    this.addFamily(at);
    this.addNeighbours(at, rank);
    let { box } = block;
    for (const name of ANCESTORS) this.addBox(name, (box = page.wider[box]!), at);
    this.addBox('branch', page.toDensest.branch[block.box]!, at);
    this.addRecord(page.records.nearest[block.box]!);
  }

  private add(name: string, value: number | boolean): void {
    this.row.add(name, value);
  }

  private addPage(): void {
    const { size, prose, linkSize, head, layout, densest } = this.page;
    this.add('prose', prose.all);
    this.add('linkShare', ratio(linkSize.all, size.all));
    this.add('codeShare', ratio(Totals.of(layout.blocks, ({ codeSize }) => codeSize).all, size.all));
    this.add('densestShare', ratio(prose.within(layout.boxes[densest]!), prose.all));
    this.add('mainShare', this.page.shareUnder(Role.main));
    this.add('articleShare', this.page.shareUnder(Role.article));
    this.add('commentsShare', this.page.shareUnder(Role.namedComments));
    // In a thread, little is left beside the comments.
    this.add(
      'uncommentedProse',
      Totals.of(layout.blocks, (block) => (block.context & Role.namedComments ? 0 : proseOf(block))).all,
    );
    this.add('socialType', head.type === 'article' ? 2 : head.socialTags > 0);
    this.add('isProduct', head.type.includes('product') || head.linkedTypes.product);
    this.add('linkedArticle', +head.linkedTypes.article + +head.linkedTypes.news);
    this.add('linkedThread', head.linkedTypes.thread);
    this.add('linkedListing', head.linkedTypes.listing);
    this.add('linkedShare', ratio(head.linkedPairs.size, prose.all));
    this.add('titleJointProse', ratio(prose.within(layout.boxes[this.page.toTitle.joint[densest]!]!), prose.all));
    this.add('densestSize', size.within(layout.boxes[densest]!));
    this.add('priceShare', ratio(this.page.prices.all, this.page.texts.all));
  }

  private addText(block: Block, at: number): void {
    const { size, words } = block;
    this.add('size', size);
    this.add('linkShare', block.linkSize / size);
    this.add('codeShare', block.codeSize / size);
    this.add('emphasisShare', block.emphasisSize / size);
    this.add('controlShare', block.controlSize / size);
    this.add('stops', block.stops / size);
    this.add('commas', block.commas / size);
    this.add('endsSentence', block.ending === Sign.stop);
    this.add('endsOpen', block.ending === Sign.ellipsis ? 2 : block.ending === Sign.colon);
    this.add('endsInLink', block.endsInLink);
    for (const sign of SIGNS) this.add(sign, (block.signs & Sign[sign]) !== 0);
    this.add('capitals', block.capitals / words);
    this.add('digits', ratio(block.digits, block.letters));
    this.add('wording', this.page.wording.between(at, at + 1));
    this.add('leadWording', scoreOf(this.page.lexicon.words, block.wordTokens, LEAD_WORDS));
    this.add('titleOverlap', overlap(block, this.titleTokens));
    this.add('descriptionOverlap', overlap(block, this.descriptionTokens));
    this.add('linkedOverlap', this.linkedOverlap(block));
    const repeat = this.page.repeats.get(block.hash)!;
    this.add('repeats', repeat.count);
    this.add('isRepeat', repeat.first < at);
  }

  /** How much of the block's opening JSON-LD quotes. */
  private linkedOverlap({ wordTokens }: Block): number {
    const { linkedPairs } = this.page.head;
    if (linkedPairs.size === 0) return -1;
    let shared = 0;
    for (let at = 1; at < wordTokens.length; at++) if (linkedPairs.has(pairOf(wordTokens, at))) shared++;
    return shared / (wordTokens.length + 1);
  }

  private addMarkup(block: Block): void {
    const { names, lexicon, layout, likely, size } = this.page;
    const { tag, roles, context, depth, tokens } = layout.boxes[block.box]!;
    this.add('links', block.links);
    this.add('anchorLinks', ratio(block.anchorLinks, block.links));
    this.add('leadsAway', block.host !== 0 && block.host !== this.page.host);
    this.add('addressLength', block.addressLength);
    this.add('wrappers', depth - layout.boxes[this.page.wider[block.box]!]!.depth);
    this.add('nameCount', tokens.length);
    this.add('elements', block.elements / block.size);
    this.add('inlineNames', scoreOf(lexicon.markup, block.markupTokens));
    this.add('headingLevel', roles & Role.heading ? tag.charCodeAt(1) - 48 : 7);
    for (const role of OWN_ROLES) this.add(role.name, (roles & role.roles) !== 0);
    for (const role of CONTEXT_ROLES) this.add(role.name, (context & role.roles) !== 0);
    this.add('ownNames', names.own[block.box]!);
    this.add('pathNames', names.path[block.box]!);
    this.add('pathNamesOverDensest', names.path[block.box]! - names.path[this.page.densest]!);
    this.add('pathNamesOverPage', 1 / (1 + Math.exp(-names.path[block.box]!)) - likely.all / size.all);
    this.add('lowestNames', names.lowest[block.box]!);
    this.add('lowestNamesOverDensest', names.lowest[block.box]! - names.lowest[this.page.densest]!);
    this.add('highestNames', names.highest[block.box]!);
    this.add('nearNames', names.near[block.box]!);
  }

  private addPlace(block: Block, at: number): void {
    const { size, prose, likely, texts, linkSize, title, densest, toTitle, toDensest } = this.page;
    const { boxes } = this.page.layout;
    const { depth } = boxes[block.box]!;
    const dense = boxes[densest]!;
    this.add('sizeBefore', size.between(0, at) / size.all);
    this.add('proseBefore', ratio(prose.between(0, at), prose.all));
    this.add('likelyAfter', ratio(likely.between(at + 1, Infinity), likely.all));
    this.add('depthUnderDensest', depth - dense.depth);
    this.add(
      'textsFromDensest',
      at < dense.start ? texts.between(dense.start, at) : Math.max(0, texts.between(dense.end - 1, at)),
    );
    const denseJoint = boxes[toDensest.joint[block.box]!]!;
    this.add('densestDepthUnderJoint', dense.depth - denseJoint.depth);
    this.add('depthUnderJoint', depth - denseJoint.depth);
    this.add('densestShareOfJoint', ratio(size.within(dense), size.within(denseJoint)));
    this.add('textsFromTitle', title < 0 ? 1e6 : texts.between(title, at));
    this.add('proseFromTitle', ratio(prose.between(title, at), prose.all));
    this.add('linksFromTitle', ratio(linkSize.between(title, at), size.between(Math.max(title, 0), at)));
    const titleJoint = boxes[toTitle.joint[block.box]!]!;
    this.add('titleJointShare', size.within(titleJoint) / size.all);
    this.add('titleJointDepth', titleJoint.depth - boxes[toTitle.joint[densest]!]!.depth);
  }

  private addSection(at: number): void {
    const { wording, texts, layout, headingOver } = this.page;
    const over = headingOver[at]!;
    const heading = over < 0 ? undefined : layout.blocks[over];
    this.add('headingWording', wording.between(over, over + 1));
    this.add('worstHeading', this.worstHeadings[at]!);
    this.add('textsFromHeading', texts.between(over, at));
    this.add('headingLinkShare', heading ? ratio(heading.linkSize, heading.size) : -1);
  }

  private addFamily(at: number): void {
    const { families, size, texts } = this.page;
    const family = families[at]!;
    this.row.group = 'family';
    this.add('count', family.count);
    this.add('share', family.size / (size.all - this.page.linkSize.all + family.linkSize));
    this.add('meanSize', family.size / family.count);
    this.add('linkShare', family.linkSize / family.size);
    this.add('wording', family.wording / family.count);
    this.add('spread', texts.between(family.first, family.last + 1) / family.count);
    this.add('place', ratio(at - family.first, family.last - family.first));
  }

  private addNeighbours(at: number, rank: number): void {
    const { size, linkSize, wording, likely, media, headings } = this.page;
    for (const { name, reach } of REACHES) {
      this.row.group = name;
      const far = this.page.textAt(rank + reach);
      const start = reach < 0 ? far : at + 1;
      const end = reach < 0 ? at : far + 1;
      const total = size.between(start, end);
      this.add('size', total);
      this.add('linkShare', ratio(linkSize.between(start, end), total));
      this.add('wording', wording.between(start, end));
      this.add('likelyShare', ratio(likely.between(start, end), total));
      if (Math.abs(reach) > 1) continue;
      this.add('media', media.between(start, end));
      this.add('headings', headings.between(start, end));
    }
  }

  private addBox(name: string, box: number, at: number): void {
    this.row.group = name;
    const { boxRows, page } = this;
    const range = page.layout.boxes[box]!;
    let offset = box * BOX_FEATURES.length;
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
    for (let index = 0; index < BOX_FEATURES.length; index++)
      this.add(BOX_FEATURES[index]!, boxRows[box * BOX_FEATURES.length + index]!);
    this.add('sizeBefore', page.size.between(range.start, at) / boxRows[box * BOX_FEATURES.length]!);
  }

  /** The nearest box that its siblings repeat: a card, a post, a comment or a section. */
  private addRecord(box: number): void {
    const { layout, records, size, linkSize, texts, media, prices, prose } = this.page;
    const record = layout.boxes[box]!;
    const total = size.within(record);
    this.row.group = 'record';
    this.add('count', records.counts[box]!);
    this.add('size', total);
    this.add('texts', texts.within(record));
    this.add('linkShare', linkSize.within(record) / total);
    this.add('media', media.within(record));
    this.add('prices', prices.within(record));
    this.add('listShare', size.within(layout.boxes[Math.max(record.parent, 0)]!) / size.all);
    this.add('listProse', ratio(prose.within(layout.boxes[Math.max(record.parent, 0)]!), prose.all));
  }
}
