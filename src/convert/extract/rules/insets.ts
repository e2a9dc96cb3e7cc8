// An inset is a form, an address, cards or a short line that an author set into the content. The model has met their
// like mostly in boilerplate.
import { Term } from '../../vocabulary.js';
import type { Block } from '../block.js';
import type { Box } from '../box.js';
import type { PageStatistics } from '../page-statistics.js';
import { Role } from '../roles.js';
import type { Verdicts } from '../verdicts.js';
import { Surroundings, type Inset } from './surroundings.js';
import { isArticle, isTeaser, leadsToStory } from './teasers.js';

const NEVER_INSET = Role.hidden | Role.dialog | Role.namedComments | Role.namedContents;
/** Below any one word, and above the error of rounding. */
const LEAST_WORD_SIZE = 0.1;
const MIN_SENTENCE_SIZE = 6;
const MAX_PLEA_SIZE = 50;
const MIN_TABLE_CELLS = 4;
const MAX_SHORT_TEXTS = 6;
/** A title, a description and a few links. */
const MAX_CARD_TEXTS = 8;
/** Some frameworks wrap the whole page in a form. It holds most of the content, and more links than this. */
const MAX_FORM_LINK_SIZE = 20;
/** The score that each kind of inset needs. The less its markup says, the more the model has to agree. */
const LEAST_SCORE = {
  plainCards: 0.03,
  describedCards: 0.1,
  list: 0.04,
  text: 0.08,
  namedText: 0.14,
  cards: 0.25,
  link: 0.16,
  plea: 0.15,
  closing: 0.4,
  news: 0.45,
};
/** "CLICK HERE TO GET THE APP" */
const SHOUT = /^[^\p{Ll}\p{Lo}]*$/u;
/** The lexicon's score for "Sign up for our newsletter" lies below the first, and for most prose above the second. */
const SIGNUP_WORDING = -1.5;
const PROSE_WORDING = 0;

/** Says whether an inset stays, or which of its blocks do. Undefined leaves it to the next rule. */
type Judge = (inset: Inset, page: PageStatistics) => boolean | ((block: Block) => boolean) | undefined;

export interface InsetRule {
  readonly name: string;
  readonly judge: Judge;
}

const textSize = ({ context, size, controlSize }: Block): number => (context & Role.hidden ? 0 : size - controlSize);
const isSentence = (block: Block): boolean => block.stops > 0 && textSize(block) >= MIN_SENTENCE_SIZE;
const wordingOf = (box: Box, page: PageStatistics): number => page.wording.within(box) / page.texts.within(box);
const blocksOf = ({ start, end }: Box, page: PageStatistics): Block[] => page.layout.blocks.slice(start, end);

/** Whether sentences are half of the box's text. */
function isDescribed(box: Box, page: PageStatistics): boolean {
  const sentences = blocksOf(box, page).filter(isSentence);
  return sentences.reduce((sum, block) => sum + textSize(block), 0) >= page.size.within(box) / 2;
}

/** A link with a heading or a description. */
function isCard(box: Box, page: PageStatistics): boolean {
  const texts = page.texts.within(box);
  if (texts > MAX_CARD_TEXTS || page.linkSize.within(box) === 0 || box.roles & Role.heading) return false;
  return texts > 1 || page.headings.within(box) > 0;
}

/** In a larger box that is mostly kept, each dropped part is judged by itself. */
const isOnePiece = ({ box, keptShare }: Inset, page: PageStatistics): boolean =>
  keptShare <= 1 / 2 || (page.texts.within(box) <= MAX_SHORT_TEXTS && page.linkSize.within(box) === 0);

function looksAuthored(inset: Inset, page: PageStatistics): boolean {
  const { box, start, boilerplate, isUnderTitle } = inset;
  if (boilerplate & ~Role.aside || box.roles & Role.heading || page.controls.within(box) > 0) return false;
  // Under an article's title stand its byline, date and buttons.
  const isByline = page.head.type === 'article' && isUnderTitle && !(start < box.start && box.roles & Role.list);
  return !isByline && inset.isSibling && inset.isInBody && isOnePiece(inset, page);
}

/** A form keeps its instructions and tables. Its labels stay with them, unless they are most of it. */
export const judgeForm: Judge = ({ box, boilerplate, isAlone, isForm, isWidget, score }, page) => {
  if (!isForm) return undefined;
  const blocks = blocksOf(box, page);
  const isTable = blocks.filter((block) => block.context & Role.cell && textSize(block) > 0).length >= MIN_TABLE_CELLS;
  if (boilerplate & ~(Role.form | Role.namedBoilerplate) || (!isTable && !blocks.some(isSentence))) return false;
  // In an article, a form of a few lines asks for the reader's address, in whatever language.
  if (
    page.head.linkedTypes.article &&
    !isAlone &&
    !isTable &&
    page.size.within(box) < MAX_PLEA_SIZE &&
    score < LEAST_SCORE.plea
  )
    return false;
  const asksToSignUp = isWidget || blocks.some(({ terms }) => terms & Term.signup);
  if (!isAlone && asksToSignUp && wordingOf(box, page) <= PROSE_WORDING) return false;
  return isAlone || isTable || isDescribed(box, page) || (({ controls }) => controls === 0);
};

/** Several cards with nothing else but a heading, or a link that is a card. With pictures and no text, they are teasers. */
export const judgeGrid: Judge = ({ box, children, boilerplate, score }, page) => {
  const parts = children.filter((part) => page.texts.within(part) > 0 && !(part.roles & Role.heading));
  const isGrid = parts.length > 1 && parts.every((part) => isCard(part, page));
  if (!isGrid && !(box.tag === 'a' && isCard(box, page))) return undefined;
  const hasText = isDescribed(box, page);
  // A menu has headings over links too, and no sentences.
  if (boilerplate & ~(Role.namedBoilerplate | (hasText ? Role.navigation : 0))) return undefined;
  const hasPictures = page.media.within(box) > 0;
  if (!hasText) return (!hasPictures && score > LEAST_SCORE.cards) || undefined;
  return score > (hasPictures ? LEAST_SCORE.describedCards : LEAST_SCORE.plainCards) || undefined;
};

export const judgeAddress: Judge = (inset, page) => {
  const { box, boilerplate, isInBody } = inset;
  if (page.texts.within(box) > MAX_SHORT_TEXTS || !isOnePiece(inset, page)) return undefined;
  if (!blocksOf(box, page).some((block) => page.layout.boxes[block.box]!.tag === 'address')) return undefined;
  return !(boilerplate & ~(isInBody ? Role.aside : 0));
};

/** A passage of prose with a link, among the paragraphs. */
export const judgeCard: Judge = (inset, page) => {
  const { box, boilerplate, score } = inset;
  if (!isCard(box, page) || !isDescribed(box, page) || wordingOf(box, page) <= PROSE_WORDING) return undefined;
  if (!inset.isSibling || !inset.isInBody || !isOnePiece(inset, page) || leadsToStory(box, page)) return undefined;
  return (!(boilerplate & ~Role.namedBoilerplate) && score > LEAST_SCORE.describedCards) || undefined;
};

/** A list of links that ends the content with no heading is mostly tags or teasers. */
export const judgeList: Judge = (inset, page) => {
  const { box, start, isBetween, score } = inset;
  if (!(box.roles & Role.list)) return undefined;
  return looksAuthored(inset, page) && (isBetween || start < box.start) && score > LEAST_SCORE.list;
};

/** Opening hours, a notice or a download: too short or too linked for the model. */
export const judgeLine: Judge = (inset, page) => {
  const { box, boilerplate, score } = inset;
  const isNamed = box.tokens.length > 1;
  if (box.roles & Role.list || page.media.within(box) > 0 || !looksAuthored(inset, page)) return undefined;
  if (isNamed && wordingOf(box, page) < SIGNUP_WORDING) return false;
  // The label of an advertisement comes back with each of them.
  if (
    isArticle(page) &&
    blocksOf(box, page).every(({ words }, at) => words === 0 || page.repeats[page.originals[box.start + at]!]! > 1)
  )
    return false;
  if (page.linkSize.within(box) === 0) return score > (isNamed ? LEAST_SCORE.namedText : LEAST_SCORE.text);
  if (leadsToStory(box, page)) return false;
  // The links that close an article are tags, pleas and "read next", unless they offer a file.
  const closesArticle = isArticle(page) && !inset.isBetween && !page.layout.blocks[box.start]!.isDownload;
  if (closesArticle && score < LEAST_SCORE.closing) return false;
  if (page.head.type === 'article' && SHOUT.test(page.layout.blocks[box.start]!.text)) return false;
  return !boilerplate && page.texts.within(box) === 1 && score > LEAST_SCORE.link;
};

/**
 * Offers the rules each box that stands inside the content and was dropped, in whole or part. Prose that stands there
 * and still goes is marked, so that the account can name it.
 */
export function judgeInsets(rules: readonly InsetRule[], verdicts: Verdicts, page: PageStatistics): void {
  const { blocks, boxes } = page.layout;
  const keptSize = verdicts.keptSize();
  const opensWidget = (at: number): number => blocks[at]!.context & Role.heading && blocks[at]!.terms & Term.teaser;
  // Most pages of a manual do not need it.
  let surroundings: Surroundings | undefined;
  let judgedEnd = 0;
  let widgetEnd = 0;
  let gapEnd = 0;
  for (let index = 1; index < boxes.length; index++) {
    const box = boxes[index]!;
    const size = page.size.within(box);
    const kept = keptSize.within(box);
    // What rules a box out here rules out all in it.
    if (box.end <= judgedEnd || box.context & NEVER_INSET || size - kept < LEAST_WORD_SIZE) {
      index = box.next - 1;
      continue;
    }
    if (box.start <= page.title) continue;
    const isNamed =
      box.terms & Term.widget || opensWidget(box.start) || (box.start > page.title + 1 && opensWidget(box.start - 1));
    if (isNamed && kept < size / 2) widgetEnd = Math.max(widgetEnd, box.end);
    const isWidget = Boolean(isNamed) || box.end <= widgetEnd;
    const wrapsPage = kept > keptSize.all / 2 && page.linkSize.within(box) > MAX_FORM_LINK_SIZE;
    const isForm = (box.roles & Role.form) !== 0 && !wrapsPage;
    if (!isForm && (isWidget || (verdicts.kind === 'other' && isTeaser(box, page)))) continue;
    // What is set into news is there to sell or lead away, unless it is plain text.
    const isPitch =
      page.head.linkedTypes.news &&
      (isForm || page.linkSize.within(box) > 0 || verdicts.scoreOf(box) < LEAST_SCORE.news);
    const inset = (surroundings ??= new Surroundings(verdicts, page, keptSize)).insetAt(index, isForm, isWidget);
    if (!inset) continue;

    let stays: ReturnType<Judge>;
    if (!isPitch) verdicts.rule = rules.find(({ judge }) => (stays = judge(inset, page)) !== undefined)?.name ?? '';
    if (stays || isForm) {
      for (let at = inset.start; stays && at < box.end; at++)
        if (stays === true || stays(blocks[at]!)) verdicts.restore(at);
      judgedEnd = box.end;
    } else if (box.end > gapEnd && kept === 0 && inset.isInBody && !inset.boilerplate) {
      gapEnd = box.end;
      // With something to click, it advertises.
      if (page.linkSize.within(box) + page.controls.within(box) > 0) continue;
      for (let at = box.start; at < box.end; at++)
        if (isSentence(blocks[at]!) && page.wording.between(at, at + 1) > PROSE_WORDING) verdicts.inGap[at] = 1;
    }
  }
}
