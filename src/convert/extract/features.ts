import { Sign, type Block } from './block.js';
import type { Box } from './box.js';
import { Columns } from './columns.js';
import { pairOf } from './head.js';
import { overlap, proseOf } from './landmarks.js';
import { scoreOf } from './lexicon.js';
import type { PageStatistics } from './page-statistics.js';
import { Role } from './roles.js';
import { ratio } from './totals.js';

/** "Read more:" says all in its first words. */
const LEAD_WORDS = 3;

export const FEATURES = new Columns();

/** Features that say whether any of some bits is set. */
function flags(bits: Readonly<Record<string, number>>, names: readonly string[]): { column: number; mask: number }[] {
  return Object.entries(FEATURES.add('block', names)).map(([name, column]) => ({
    column,
    mask: name.split('|').reduce((mask, one) => mask | bits[one]!, 0),
  }));
}

// prettier-ignore
const PAGE = FEATURES.add('page', [
  'prose', 'linkShare', 'codeShare', 'densestShare', 'mainShare', 'articleShare', 'commentsShare', 'uncommentedProse',
  'socialType', 'isProduct', 'linkedArticle', 'linkedThread', 'linkedListing', 'linkedShare', 'titleJointProse',
  'densestSize', 'priceShare',
]);
// prettier-ignore
const TEXT = FEATURES.add('block', [
  'size', 'linkShare', 'codeShare', 'emphasisShare', 'controlShare', 'stops', 'commas', 'endsSentence', 'endsOpen',
  'endsInLink',
]);
const SIGNS = flags(Sign, ['colon', 'separator', 'currency', 'copyright', 'quotationMark']);
// prettier-ignore
const WORDS = FEATURES.add('block', [
  'capitals', 'digits', 'wording', 'leadWording', 'titleOverlap', 'descriptionOverlap', 'linkedOverlap', 'repeats',
  'isRepeat',
]);
// prettier-ignore
const MARKUP = FEATURES.add('block', [
  'links', 'anchorLinks', 'leadsAway', 'addressLength', 'wrappers', 'nameCount', 'elements', 'inlineNames',
  'headingLevel',
]);
const OWN_ROLES = flags(Role, ['paragraph', 'item', 'cell']);
// prettier-ignore
const CONTEXT_ROLES = flags(Role, [
  'navigation', 'header', 'footer', 'aside', 'form|dialog', 'main', 'article', 'list', 'table|definitions', 'code',
  'quote', 'figure', 'panel', 'hidden', 'ariaHidden', 'namedBoilerplate', 'namedComments',
]);
// prettier-ignore
const NAMES = FEATURES.add('block', [
  'ownNames', 'pathNames', 'pathNamesOverDensest', 'pathNamesOverPage', 'lowestNames', 'lowestNamesOverDensest',
  'highestNames', 'nearNames',
]);
// prettier-ignore
const PLACE = FEATURES.add('block', [
  'sizeBefore', 'proseBefore', 'likelyAfter', 'depthUnderDensest', 'textsFromDensest', 'densestDepthUnderJoint',
  'depthUnderJoint', 'densestShareOfJoint', 'textsFromTitle', 'proseFromTitle', 'linksFromTitle', 'titleJointShare',
  'titleJointDepth',
]);
const SECTION = FEATURES.add('block', ['headingWording', 'worstHeading', 'textsFromHeading', 'headingLinkShare']);
const FAMILY = FEATURES.add('family', ['count', 'share', 'meanSize', 'linkShare', 'wording', 'spread', 'place']);
const NEIGHBOURS = [-1, -3, -9, 1, 3, 9].map((reach) => {
  const group = `neighbours${reach > 0 ? '+' : ''}${reach}`;
  return {
    reach,
    text: FEATURES.add(group, ['size', 'linkShare', 'wording', 'likelyShare']),
    next: Math.abs(reach) === 1 ? FEATURES.add(group, ['media', 'headings']) : undefined,
  };
});
// prettier-ignore
const BOXES = ['parent', 'grandparent', 'greatGrandparent', 'branch'].map((group) => FEATURES.add(group, [
  'size', 'meanSize', 'prose', 'likely', 'linkShare', 'wording', 'media', 'controls', 'headings', 'ownNames', 'twins',
  'sizeBefore',
]));
const BRANCH = BOXES.length - 1;
// prettier-ignore
const RECORD = FEATURES.add('record', [
  'count', 'size', 'texts', 'linkShare', 'media', 'prices', 'listShare', 'listProse',
]);

function setFlags(row: Float32Array, columns: typeof SIGNS, bits: number): void {
  for (let at = 0; at < columns.length; at++) row[columns[at]!.column] = bits & columns[at]!.mask ? 1 : 0;
}

/** Describes the blocks of one page to the model. A change here needs `npm run train`. */
export class FeatureReader {
  private readonly titleTokens: ReadonlySet<number>;
  private readonly descriptionTokens: ReadonlySet<number>;
  /** For each block, the worst wording of a heading since the title: little is content after "Related posts". */
  private readonly worstHeadings: Float32Array;
  // What the row describes now. Neighbours share most of it, and only the rest is written again.
  private readonly boxes = BOXES.map(() => -1);
  private record = -1;
  private context = -1;

  constructor(
    private readonly page: PageStatistics,
    readonly row: Float32Array,
  ) {
    const { blocks } = page.layout;
    this.titleTokens = new Set(page.head.titleTokens);
    this.descriptionTokens = new Set(page.head.descriptionTokens);
    this.worstHeadings = new Float32Array(blocks.length);
    for (let at = page.title + 1, worst = 0; at < blocks.length; at++) {
      if (page.headingOver[at] === at) worst = Math.min(worst, page.wording.between(at, at + 1));
      this.worstHeadings[at] = worst;
    }
    this.readPage();
  }

  /** Fills the row for the block at this place among those that have words. */
  read(rank: number): void {
    const { page } = this;
    const at = page.textBlocks[rank]!;
    const block = page.layout.blocks[at]!;
    this.readText(block);
    this.readWords(block, at);
    this.readMarkup(block);
    this.readNames(block.box);
    this.readPlace(block, at);
    this.readSection(at);
    this.readFamily(at);
    this.readNeighbours(at, rank);
    for (let level = 0, { box } = block; level <= BRANCH; level++) {
      box = level === BRANCH ? page.toDensest.branch[block.box]! : page.wider[box]!;
      this.readBox(level, box, at);
    }
    if (this.record !== page.records.nearest[block.box]) this.readRecord(page.records.nearest[block.box]!);
  }

  private readPage(): void {
    const { page, row } = this;
    const { size, prose, linkSize, head, layout, densest } = page;
    let codeSize = 0;
    // In a thread, little is left beside the comments.
    let uncommentedProse = 0;
    for (let at = 0; at < layout.blocks.length; at++) {
      const block = layout.blocks[at]!;
      codeSize += block.codeSize;
      if (!(block.context & Role.namedComments)) uncommentedProse += proseOf(block);
    }
    row[PAGE.prose] = prose.all;
    row[PAGE.linkShare] = ratio(linkSize.all, size.all);
    row[PAGE.codeShare] = ratio(codeSize, size.all);
    row[PAGE.densestShare] = ratio(prose.within(layout.boxes[densest]!), prose.all);
    row[PAGE.mainShare] = page.shareUnder(Role.main);
    row[PAGE.articleShare] = page.shareUnder(Role.article);
    row[PAGE.commentsShare] = page.shareUnder(Role.namedComments);
    row[PAGE.uncommentedProse] = uncommentedProse;
    row[PAGE.socialType] = head.type === 'article' ? 2 : Math.sign(head.socialTags);
    row[PAGE.isProduct] = Number(head.type.includes('product') || head.linkedTypes.product);
    row[PAGE.linkedArticle] = Number(head.linkedTypes.article) + Number(head.linkedTypes.news);
    row[PAGE.linkedThread] = Number(head.linkedTypes.thread);
    row[PAGE.linkedListing] = Number(head.linkedTypes.listing);
    row[PAGE.linkedShare] = ratio(head.linkedPairs.size, prose.all);
    row[PAGE.titleJointProse] = ratio(prose.within(layout.boxes[page.toTitle.joint[densest]!]!), prose.all);
    row[PAGE.densestSize] = size.within(layout.boxes[densest]!);
    row[PAGE.priceShare] = ratio(page.prices.all, page.texts.all);
  }

  private readText(block: Block): void {
    const { row } = this;
    const { size, ending } = block;
    row[TEXT.size] = size;
    row[TEXT.linkShare] = block.linkSize / size;
    row[TEXT.codeShare] = block.codeSize / size;
    row[TEXT.emphasisShare] = block.emphasisSize / size;
    row[TEXT.controlShare] = block.controlSize / size;
    row[TEXT.stops] = block.stops / size;
    row[TEXT.commas] = block.commas / size;
    row[TEXT.endsSentence] = ending === Sign.stop ? 1 : 0;
    row[TEXT.endsOpen] = ending === Sign.ellipsis ? 2 : ending === Sign.colon ? 1 : 0;
    row[TEXT.endsInLink] = block.endsInLink ? 1 : 0;
    setFlags(row, SIGNS, block.signs);
  }

  private readWords(block: Block, at: number): void {
    const { page, row } = this;
    const wording = page.wording.before;
    const original = page.originals[at]!;
    row[WORDS.capitals] = block.capitals / block.words;
    row[WORDS.digits] = ratio(block.digits, block.letters);
    row[WORDS.wording] = wording[at + 1]! - wording[at]!;
    row[WORDS.leadWording] = scoreOf(page.lexicon.words, block.wordTokens, LEAD_WORDS);
    row[WORDS.titleOverlap] = overlap(block, this.titleTokens);
    row[WORDS.descriptionOverlap] = overlap(block, this.descriptionTokens);
    row[WORDS.linkedOverlap] = this.linkedOverlap(block);
    row[WORDS.repeats] = page.repeats[original]!;
    row[WORDS.isRepeat] = original < at ? 1 : 0;
  }

  /** How much of the block's opening JSON-LD quotes. */
  private linkedOverlap({ wordTokens }: Block): number {
    const { linkedPairs } = this.page.head;
    if (linkedPairs.size === 0) return -1;
    let shared = 0;
    for (let at = 1; at < wordTokens.length; at++) if (linkedPairs.has(pairOf(wordTokens, at))) shared++;
    return shared / (wordTokens.length + 1);
  }

  private readMarkup(block: Block): void {
    const { page, row } = this;
    const { boxes } = page.layout;
    const { headingLevel, roles, context, depth, tokens } = boxes[block.box]!;
    row[MARKUP.links] = block.links;
    row[MARKUP.anchorLinks] = ratio(block.anchorLinks, block.links);
    row[MARKUP.leadsAway] = block.host !== page.host && block.host !== 0 ? 1 : 0;
    row[MARKUP.addressLength] = block.addressLength;
    row[MARKUP.wrappers] = depth - boxes[page.wider[block.box]!]!.depth;
    row[MARKUP.nameCount] = tokens.length;
    row[MARKUP.elements] = block.elements / block.size;
    row[MARKUP.inlineNames] = scoreOf(page.lexicon.markup, block.markupTokens);
    row[MARKUP.headingLevel] = headingLevel;
    setFlags(row, OWN_ROLES, roles);
    if (this.context !== context) setFlags(row, CONTEXT_ROLES, (this.context = context));
  }

  private readNames(box: number): void {
    const { row } = this;
    const { names, densest, likely, size } = this.page;
    row[NAMES.ownNames] = names.own[box]!;
    row[NAMES.pathNames] = names.path[box]!;
    row[NAMES.pathNamesOverDensest] = names.path[box]! - names.path[densest]!;
    row[NAMES.pathNamesOverPage] = 1 / (1 + Math.exp(-names.path[box]!)) - likely.all / size.all;
    row[NAMES.lowestNames] = names.lowest[box]!;
    row[NAMES.lowestNamesOverDensest] = names.lowest[box]! - names.lowest[densest]!;
    row[NAMES.highestNames] = names.highest[box]!;
    row[NAMES.nearNames] = names.near[box]!;
  }

  private readPlace({ box }: Block, at: number): void {
    const { page, row } = this;
    const { boxes, blocks } = page.layout;
    const size = page.size.before;
    const prose = page.prose.before;
    const likely = page.likely.before;
    const texts = page.texts.before;
    const linkSize = page.linkSize.before;
    const end = blocks.length;
    const title = Math.max(page.title, 0);
    const { depth } = boxes[box]!;
    const dense = boxes[page.densest]!;
    const denseJoint = boxes[page.toDensest.joint[box]!]!;
    const titleJoint = boxes[page.toTitle.joint[box]!]!;
    const sinceDense = texts[at]! - texts[dense.start]!;
    const afterDense = texts[at]! - texts[Math.max(dense.end - 1, 0)]!;
    row[PLACE.sizeBefore] = size[at]! / size[end]!;
    row[PLACE.proseBefore] = ratio(prose[at]!, prose[end]!);
    row[PLACE.likelyAfter] = ratio(likely[end]! - likely[at + 1]!, likely[end]!);
    row[PLACE.depthUnderDensest] = depth - dense.depth;
    row[PLACE.textsFromDensest] = at < dense.start ? sinceDense : Math.max(0, afterDense);
    row[PLACE.densestDepthUnderJoint] = dense.depth - denseJoint.depth;
    row[PLACE.depthUnderJoint] = depth - denseJoint.depth;
    row[PLACE.densestShareOfJoint] = ratio(page.size.within(dense), page.size.within(denseJoint));
    row[PLACE.textsFromTitle] = page.title < 0 ? 1e6 : texts[at]! - texts[title]!;
    row[PLACE.proseFromTitle] = ratio(prose[at]! - prose[title]!, prose[end]!);
    row[PLACE.linksFromTitle] = ratio(linkSize[at]! - linkSize[title]!, size[at]! - size[title]!);
    row[PLACE.titleJointShare] = page.size.within(titleJoint) / size[end]!;
    row[PLACE.titleJointDepth] = titleJoint.depth - boxes[page.toTitle.joint[page.densest]!]!.depth;
  }

  private readSection(at: number): void {
    const { page, row } = this;
    const over = page.headingOver[at]!;
    const start = Math.max(over, 0);
    const heading = page.layout.blocks[start]!;
    row[SECTION.headingWording] = page.wording.before[over + 1]! - page.wording.before[start]!;
    row[SECTION.worstHeading] = this.worstHeadings[at]!;
    row[SECTION.textsFromHeading] = page.texts.before[at]! - page.texts.before[start]!;
    row[SECTION.headingLinkShare] = over < 0 ? -1 : ratio(heading.linkSize, heading.size);
  }

  private readFamily(at: number): void {
    const { page, row } = this;
    const { count, size, linkSize, wording, first, last } = page.familyOf(at);
    row[FAMILY.count] = count;
    row[FAMILY.share] = size / (page.size.all - page.linkSize.all + linkSize);
    row[FAMILY.meanSize] = size / count;
    row[FAMILY.linkShare] = linkSize / size;
    row[FAMILY.wording] = wording / count;
    row[FAMILY.spread] = (page.texts.before[last + 1]! - page.texts.before[first]!) / count;
    row[FAMILY.place] = ratio(at - first, last - first);
  }

  private readNeighbours(at: number, rank: number): void {
    const { page, row } = this;
    const size = page.size.before;
    const linkSize = page.linkSize.before;
    const wording = page.wording.before;
    const likely = page.likely.before;
    for (let index = 0; index < NEIGHBOURS.length; index++) {
      const { reach, text, next } = NEIGHBOURS[index]!;
      const start = reach < 0 ? page.startOfText(rank + reach) : at + 1;
      const end = reach < 0 ? at : page.endOfText(rank + reach);
      const total = size[end]! - size[start]!;
      row[text.size] = total;
      row[text.linkShare] = ratio(linkSize[end]! - linkSize[start]!, total);
      row[text.wording] = wording[end]! - wording[start]!;
      row[text.likelyShare] = ratio(likely[end]! - likely[start]!, total);
      if (!next) continue;
      row[next.media] = page.media.before[end]! - page.media.before[start]!;
      row[next.headings] = page.headings.before[end]! - page.headings.before[start]!;
    }
  }

  private readBox(level: number, index: number, at: number): void {
    const { page, row } = this;
    const columns = BOXES[level]!;
    const box = page.layout.boxes[index]!;
    if (this.boxes[level] !== index) this.describeBox(columns, box, (this.boxes[level] = index));
    row[columns.sizeBefore] = (page.size.before[at]! - page.size.before[box.start]!) / row[columns.size]!;
  }

  private describeBox(columns: (typeof BOXES)[number], box: Box, index: number): void {
    const { page, row } = this;
    const size = page.size.within(box);
    const texts = page.texts.within(box);
    row[columns.size] = size;
    row[columns.meanSize] = size / texts;
    row[columns.prose] = ratio(page.prose.within(box), page.prose.all);
    row[columns.likely] = ratio(page.likely.within(box), page.likely.all);
    row[columns.linkShare] = page.linkSize.within(box) / size;
    row[columns.wording] = page.wording.within(box) / texts;
    row[columns.media] = page.media.within(box) / texts;
    row[columns.controls] = page.controls.within(box) / texts;
    row[columns.headings] = page.headings.within(box) / texts;
    row[columns.ownNames] = page.names.own[index]!;
    row[columns.twins] = page.twins[page.firstTwins[index]!]!;
  }

  /** The nearest box that its siblings repeat: a card, a post, a comment or a section. */
  private readRecord(index: number): void {
    const { page, row } = this;
    const record = page.layout.boxes[index]!;
    const list = page.layout.boxes[Math.max(record.parent, 0)]!;
    const size = page.size.within(record);
    this.record = index;
    row[RECORD.count] = page.records.counts[index]!;
    row[RECORD.size] = size;
    row[RECORD.texts] = page.texts.within(record);
    row[RECORD.linkShare] = page.linkSize.within(record) / size;
    row[RECORD.media] = page.media.within(record);
    row[RECORD.prices] = page.prices.within(record);
    row[RECORD.listShare] = page.size.within(list) / page.size.all;
    row[RECORD.listProse] = ratio(page.prose.within(list), page.prose.all);
  }
}
