import { Term } from '../vocabulary.js';
import type { Box } from './box.js';
import { findGrids, isCard } from './cards.js';
import type { Choice } from './choice.js';
import type { PageStatistics } from './page-statistics.js';
import { Role } from './roles.js';
import { Surroundings, type Position } from './surroundings.js';
import { Totals } from './totals.js';

const NEVER_INSET = Role.hidden | Role.dialog | Role.namedComments | Role.namedContents;
/** Below any one word, and above the error of rounding. */
const LEAST_WORD_SIZE = 0.1;
const MIN_SENTENCE_SIZE = 6;
const MIN_TABLE_CELLS = 4;
const MAX_SHORT_TEXTS = 6;
/** Some frameworks wrap the whole page in a form. It holds most of the content, and more links than this. */
const MAX_FORM_LINK_SIZE = 20;
/** The score that each kind of inset needs. The less its markup says, the more the model has to agree. */
const LEAST_SCORE = { describedCards: 0.1, list: 0.08, text: 0.15, namedText: 0.2, cards: 0.25, link: 0.25 };
/** "CLICK HERE TO GET THE APP" */
const SHOUT = /^[^\p{Ll}\p{Lo}]*$/u;
/** The lexicon's score for "Sign up for our newsletter" lies below the first, and for most prose above the second. */
const PLEA_WORDING = -1.5;
const PROSE_WORDING = 0;

/** Judges the boxes that stand inside the content, and that the model left out in whole or part. */
class Insets {
  /** The size of the sentences in view, without the labels of controls. */
  private readonly sentences: Totals;
  private readonly pleas: Totals;
  private readonly cells: Totals;
  private readonly addresses: Totals;
  private readonly grids: Uint8Array;

  constructor(
    private readonly choice: Choice,
    private readonly page: PageStatistics,
  ) {
    const { blocks, boxes } = choice.layout;
    const textSize = (at: number): number =>
      choice.contextOf(at) & Role.hidden ? 0 : blocks[at]!.size - blocks[at]!.controlSize;
    const isSentence = (at: number): boolean => blocks[at]!.stops > 0 && textSize(at) >= MIN_SENTENCE_SIZE;
    const total = (measure: (block: number) => number): Totals => new Totals(blocks.length, measure);
    this.sentences = total((at) => (isSentence(at) ? textSize(at) : 0));
    this.pleas = total((at) => choice.contextOf(at) & Role.form && blocks[at]!.terms & Term.signup);
    this.cells = total((at) => (choice.contextOf(at) & Role.cell ? Math.sign(textSize(at)) : 0));
    this.addresses = total((at) => +(boxes[blocks[at]!.box]!.tag === 'address'));
    this.grids = findGrids(page);
  }

  private wordingOf(box: Box): number {
    return this.page.wording.within(box) / this.page.texts.within(box);
  }

  private isDescribed(box: Box): boolean {
    return this.sentences.within(box) >= this.page.size.within(box) / 2;
  }

  /** Keeps a form's instructions and tables. Its labels stay with them, unless they are most of it. */
  settleForm(form: Box, { start, frame, isAlone }: Position, isWidget: boolean): void {
    const { choice } = this;
    const isTable = this.cells.within(form) >= MIN_TABLE_CELLS;
    if (frame & ~(Role.form | Role.namedFrame) || (!isTable && this.sentences.within(form) === 0)) return;
    if (!isAlone && (isWidget || this.pleas.within(form) > 0) && this.wordingOf(form) <= PROSE_WORDING) return;
    if (isAlone || isTable || this.isDescribed(form)) return choice.restore(start, form.end);
    for (let at = start; at < form.end; at++) if (choice.layout.blocks[at]!.controls === 0) choice.restore(at, at + 1);
  }

  isContent(box: Box, index: number, place: Position): boolean {
    const { page } = this;
    if ((this.grids[index] || (box.tag === 'a' && isCard(box, page))) && this.leadsOn(box, place)) return true;
    // In a larger box that is mostly kept, each dropped part is judged by itself.
    if (place.keptShare > 1 / 2 && (page.texts.within(box) > MAX_SHORT_TEXTS || page.linkSize.within(box) > 0))
      return false;
    if (this.addresses.within(box) > 0 && page.texts.within(box) <= MAX_SHORT_TEXTS)
      return !(place.frame & ~(place.isInBody ? Role.aside : 0));
    if (!place.isSibling || !place.isInBody) return false;
    if (isCard(box, page) && this.isDescribed(box) && this.wordingOf(box) > PROSE_WORDING)
      return this.leadsOn(box, place);
    return this.isPlain(box, place);
  }

  /** Cards that lead into the site. Those with a picture and no description are teasers. */
  private leadsOn(cards: Box, { frame }: Position): boolean {
    const isDescribed = this.isDescribed(cards);
    // A menu has headings over links too, and no sentences.
    if (frame & ~(Role.namedFrame | (isDescribed ? Role.navigation : 0))) return false;
    if (this.page.media.within(cards) > 0 && !isDescribed) return false;
    return this.choice.scoreOf(cards) > (isDescribed ? LEAST_SCORE.describedCards : LEAST_SCORE.cards);
  }

  /** Opening hours, a notice, a list of links or a download: too short or too linked for the model. */
  private isPlain(box: Box, { start, frame, isBetween, isUnderTitle }: Position): boolean {
    const { page } = this;
    const isArticle = page.head.type === 'article';

    if (frame & ~Role.aside || box.roles & Role.heading || page.controls.within(box) > 0) return false;
    const score = this.choice.scoreOf(box);
    const isHeaded = start < box.start;
    // Under an article's title stand its byline, date and buttons.
    if (isArticle && isUnderTitle && !(isHeaded && box.roles & Role.list)) return false;
    // A list of links that ends the content with no heading is mostly tags or teasers.
    if (box.roles & Role.list) return (isBetween || isHeaded) && score > LEAST_SCORE.list;
    const isNamed = box.tokens.length > 1;
    if (page.media.within(box) > 0 || (isNamed && this.wordingOf(box) < PLEA_WORDING)) return false;
    if (page.linkSize.within(box) === 0) return score > (isNamed ? LEAST_SCORE.namedText : LEAST_SCORE.text);
    if (isArticle && SHOUT.test(page.layout.blocks[box.start]!.text)) return false;
    return !frame && page.texts.within(box) === 1 && score > LEAST_SCORE.link;
  }

  /** Marks the prose of a box that goes, unless there is something to click: then it advertises. */
  markGaps(box: Box): void {
    const { choice, page } = this;
    if (page.linkSize.within(box) + page.controls.within(box) > 0) return;
    for (let at = box.start; at < box.end; at++)
      if (this.sentences.between(at, at + 1) > 0 && page.wording.between(at, at + 1) > PROSE_WORDING)
        choice.inGap[at] = 1;
  }
}

/**
 * Keeps the forms, addresses, cards and short lines that an author set into the content. The model has met their like
 * mostly in the site's frame. Prose that stands there and still goes is marked, so that the account can name it.
 */
export function settleInsets(choice: Choice, page: PageStatistics): void {
  const { blocks, boxes } = choice.layout;
  const keptSize = choice.keptSize();
  const opensWidget = (at: number): boolean =>
    (choice.contextOf(at) & Role.heading) !== 0 && (blocks[at]!.terms & Term.teaser) !== 0;
  // Most pages of a manual need neither.
  let surroundings: Surroundings | undefined;
  let insets: Insets | undefined;
  let [settledEnd, widgetEnd, gapEnd] = [0, 0, 0];
  for (let at = 1; at < boxes.length; at++) {
    const box = boxes[at]!;
    if (box.end <= settledEnd || box.start <= page.title || box.context & NEVER_INSET) continue;
    const size = page.size.within(box);
    const kept = keptSize.within(box);
    if (size - kept < LEAST_WORD_SIZE) continue;
    const isNamed =
      (box.terms & Term.widget) !== 0 ||
      opensWidget(box.start) ||
      (box.start > page.title + 1 && opensWidget(box.start - 1));
    if (isNamed && kept < size / 2) widgetEnd = Math.max(widgetEnd, box.end);
    const isWidget = isNamed || box.end <= widgetEnd;
    const wrapsPage = kept > keptSize.all / 2 && page.linkSize.within(box) > MAX_FORM_LINK_SIZE;
    const isForm = box.roles & Role.form && !wrapsPage;
    if (isWidget && !isForm) continue;
    const place = (surroundings ??= new Surroundings(choice, page, keptSize)).placeOf(at);
    if (!place) continue;
    insets ??= new Insets(choice, page);
    if (isForm) {
      insets.settleForm(box, place, isWidget);
      settledEnd = box.end;
    } else if (insets.isContent(box, at, place)) {
      choice.restore(place.start, box.end);
      settledEnd = box.end;
    } else if (box.end > gapEnd && kept === 0 && place.isInBody && !place.frame) {
      insets.markGaps(box);
      gapEnd = box.end;
    }
  }
}
