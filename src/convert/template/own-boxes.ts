import type { Range, Totals } from '../extract/totals.js';
import { BoxTrait, isLink, liesIn, Trait, type BoxPrint } from './imprint.js';
import type { PilotPage } from './pilot-page.js';
import type { Likeness } from './recurrence.js';

/** How much of a box may be the page's own words, links apart, if it is the site's. */
export const FEW_WORDS = { share: 0.25, size: 12 };
const MOSTLY = 0.75;
const MENU = { linkShare: 0.6, minLinks: 3 };
/** As in a pager or a trail. */
const MAX_VARYING_LINKS = 4;
/** On a page with fewer words of its own, the content may be links, or the text that it shares with its twins. */
const MIN_OWN_WORDS = { forLinks: 30, forSentences: 12 };
/** A longer text inside the container is no widget, whatever it links to. */
const MAX_WIDGET_SIZE = 60;

const MAX_LABEL_SIZE = 8;
/** Of a site's name or logo above the title. */
const MAX_NAME_SIZE = 3;

const recurs = (likeness: Likeness): boolean => likeness === 'same' || likeness === 'similar';

const MEASURES = {
  size: ({ size }) => size,
  known: ({ size }, likeness) => recurs(likeness) && size,
  varying: (_, likeness) => likeness === 'similar',
  ownWords: ({ size, linkSize }, likeness) => !recurs(likeness) && size - linkSize,
  ownLinks: ({ links }, likeness) => !recurs(likeness) && links,
  links: ({ links, traits }) => !(traits & Trait.heading) && links,
  signposts: ({ links, traits }) => (traits & (Trait.signpost | Trait.heading)) === Trait.signpost && links,
  menuWords: ({ linkSize, traits }, likeness) =>
    recurs(likeness) && !(traits & (Trait.heading | Trait.code)) && linkSize,
  /** Links that are lines of their own, as buttons are. */
  buttons: ({ size, linkSize, traits }, likeness) =>
    likeness === 'same' && size > 0 && linkSize === size && !(traits & (Trait.heading | Trait.code)),
  /** A section's menu, or the page's table of contents. */
  waysOut: (block, likeness) =>
    !recurs(likeness) && isLink(block) && (likeness === 'shared' || (block.traits & Trait.signpost) > 0) && block.size,
  /** As in "Package <a>": the link is what the line is there to say. */
  labelled: ({ size, linkSize, links }, likeness) => likeness === 'similar' && links === 1 && linkSize * 3 >= size,
  vetoes: ({ traits }, likeness) => traits & (likeness === 'same' ? Trait.protected : Trait.protected | Trait.money),
  /** What the page says for itself, if only by a figure or a name in a set phrase. */
  facts: ({ size, links, traits }, likeness) =>
    likeness !== 'same' &&
    size > 0 &&
    links === 0 &&
    (traits & (Trait.kept | Trait.echo | Trait.copyright)) === Trait.kept,
  ownFigures: ({ traits }, likeness) => !recurs(likeness) && traits & Trait.kept && traits & Trait.figures,
  /** As in terms of delivery, or a note on the version. */
  terms: ({ size, linkSize, links, traits }, likeness) =>
    likeness === 'same' &&
    (traits & Trait.sentence || (links === 1 && size - linkSize > MAX_LABEL_SIZE)) &&
    (traits & (Trait.figures | Trait.copyright)) === Trait.figures,
  prices: ({ size, links, traits }) => size <= MAX_LABEL_SIZE && links === 0 && traits & Trait.money,
  keptSentences: ({ traits }) => (traits & Trait.kept) > 0 && traits & Trait.sentence,
} satisfies Record<string, Parameters<PilotPage['totalsOf']>[0]>;

/** Tells the site's own boxes on one page. */
class Judge {
  private readonly totals = new Map<keyof typeof MEASURES | number, Totals>();
  private readonly inProse: Totals;
  /** Nothing sets the content apart from the site's header and footer. */
  private readonly isWholePage: boolean;

  constructor(private readonly page: PilotPage) {
    this.inProse = page.totalsOf(({ place }) => page.prosePlaces.has(place));
    const { container, boxes } = page;
    this.isWholePage =
      !(container.traits & BoxTrait.landmark) && this.sum('size', container) === this.sum('size', boxes[0]!);
  }

  isOwn(box: BoxPrint): boolean {
    const size = this.sum('size', box);
    if (size === 0 || this.sum('ownWords', box) > Math.min(size * FEW_WORDS.share, FEW_WORDS.size)) return false;
    if (this.sum('vetoes', box) > 0) return false;
    const ownWords = this.sum('ownWords', this.page.container);
    if (ownWords < MIN_OWN_WORDS.forSentences && this.sum('keptSentences', box) > 0 && size > MAX_WIDGET_SIZE / 2)
      return false;
    if (liesIn(box, this.page.container)) {
      // Such a page may be a form of words around its own figures or names.
      const isFilledIn = ownWords < MIN_OWN_WORDS.forSentences && this.sum('varying', box) > 0;
      return !(isFilledIn && this.sum('links', box) === 0) && this.isOwnInside(box);
    }
    if (this.sum('links', box) === 0 && this.sum('ownFigures', box) > 0) return false;
    const [known, ownLinks] = [this.sum('known', box), this.sum('ownLinks', box)];
    const isPager = known > 0 && ownLinks > 0 && ownLinks <= MAX_VARYING_LINKS;
    return isPager || (known + (ownWords >= MIN_OWN_WORDS.forLinks ? this.sum('waysOut', box) : 0)) * 2 > size;
  }

  /** Whether a box is a folded section, which stays with the button that names it. */
  isFold(box: BoxPrint): boolean {
    const rest = { start: box.start + 1, end: box.end };
    return (
      this.has(Trait.opener, { start: box.start, end: rest.start }) &&
      this.sum('keptSentences', rest) > 0 &&
      !this.has(Trait.control, rest) &&
      this.sum('buttons', rest) < MENU.minLinks
    );
  }

  /** Whether a box is a small set of facts, whose labels stay with their values. */
  isRecord(box: BoxPrint): boolean {
    const isPlain = this.sum('links', box) === this.sum('ownLinks', box) && !this.has(Trait.control, box);
    const values = this.sum('facts', box) + this.sum('ownLinks', box);
    return isPlain && values > 0 && this.sum('size', box) <= MAX_WIDGET_SIZE;
  }

  /** A warning, a heading or a line of code may recur too, so here a box must also be a menu, a widget or a footer. */
  private isOwnInside(box: BoxPrint): boolean {
    const { boxes, blocks, container, text, title } = this.page;
    const [size, links] = [this.sum('size', box), this.sum('links', box)];
    const parent = boxes[box.parent]!;
    if (parent !== container && parent.traits & BoxTrait.structure) return false;
    const isMenu = this.sum('menuWords', box) >= size * MENU.linkShare;
    // In a table that lays out the page, all is tabular.
    const isLaidOut = title >= 0 && blocks[title]!.traits & Trait.tabular;
    const isTabular = this.has(Trait.tabular, box) && (!isLaidOut || (box.traits & BoxTrait.structure && !isMenu));
    const isAtEdge = box.end <= text.start || box.start >= text.end;
    const isSection =
      box.traits & BoxTrait.bare && box.start - 1 !== title && (blocks[box.start - 1]?.traits ?? 0) & Trait.heading;
    if (isMenu && links >= MENU.minLinks) return isAtEdge || !(isTabular || isSection);
    if (this.sum('known', box) < size * MOSTLY || size > MAX_WIDGET_SIZE || isTabular) return false;

    const isMarked = box.traits & BoxTrait.boilerplate || this.has(Trait.copyright, box);
    if (!isMarked && !this.isWholePage && this.isStatement(box)) return false;
    const isWritten = box.traits & BoxTrait.bare && (this.has(Trait.sentence, box) || this.sum('varying', box) > 0);
    const isApart = this.inProse.within(box) === 0 && !isWritten;
    const leadsAway = links > this.sum('signposts', box);
    if (isApart && this.has(Trait.control, box)) return true;
    // A heading's link to itself makes no menu of it.
    if (this.has(Trait.heading, box) && !leadsAway) return false;
    if (this.sum('labelled', box) > 0 && links === 1) return false;
    if (isApart && leadsAway && this.sum('buttons', box) > 0 && this.has(Trait.sentence, box)) return true;
    if (!isAtEdge) return isMenu && !leadsAway;
    return isMenu || (isApart && links > 0) || this.isHeaderOrFooter(box, isApart);
  }

  /** Whether a box tells the reader something, where the container shows that the site's frame is elsewhere. */
  private isStatement(box: BoxPrint): boolean {
    const hasControl = this.has(Trait.control, box);
    if (!hasControl && this.sum('terms', box) > 0) return true;
    // All that is said beside a price may be a term of the offer.
    if (!hasControl && this.sum('prices', this.page.container) > 0)
      return this.sum('menuWords', box) * 2 <= this.sum('size', box);
    if (this.sum('links', box) > 0) return false;
    if (this.sum('facts', box) > 0) return !hasControl || box.end - box.start === 1;
    const isAddress = box.end - box.start > 1 && this.has(Trait.figures, box);
    const isName = box.end <= this.page.title && this.sum('size', box) <= MAX_NAME_SIZE;
    return !hasControl && !isAddress && !isName && !this.has(Trait.echo, box);
  }

  private isHeaderOrFooter(box: BoxPrint, isApart: boolean): boolean {
    const { container, text, title } = this.page;
    const isPlain = isApart && !(box.traits & BoxTrait.structure);
    if (box.end <= text.start) return isPlain && title >= 0 && !this.has(Trait.sentence, box);
    if (this.has(Trait.copyright, box)) return true;
    // Under a heading it is a section that all pages have.
    if (this.has(Trait.heading, { start: text.end, end: box.end })) return false;
    // With no container but the page, a rule across it or an address's figures have to tell a footer from a warning.
    const isFlat = container.parent < 0;
    if (isFlat && this.has(Trait.afterRule, { start: text.end, end: box.end })) return true;
    return (
      isPlain &&
      (!this.has(Trait.sentence, box) || (isFlat && this.has(Trait.figures, box) && this.sum('varying', box) === 0))
    );
  }

  private has(trait: number, range: Range): boolean {
    return this.sum(trait, range) > 0;
  }

  private sum(measure: keyof typeof MEASURES | number, range: Range): number {
    return (this.totals.get(measure) ?? this.measure(measure)).within(range);
  }

  private measure(measure: keyof typeof MEASURES | number): Totals {
    const totals = this.page.totalsOf(
      typeof measure === 'number' ? ({ traits }) => traits & measure : MEASURES[measure],
    );
    this.totals.set(measure, totals);
    return totals;
  }
}

/** The outermost boxes of a page that are the site's own. */
export function ownBoxesOf(page: PilotPage): BoxPrint[] {
  const { boxes, blocks, container, title } = page;
  const judge = new Judge(page);
  const found: BoxPrint[] = [];
  let settled = 0;
  for (const box of boxes) {
    const holdsContent = liesIn(container, box) || (title >= box.start && title < box.end);
    if (box.start < settled || holdsContent) continue;
    const isFold = judge.isFold(box);
    const isOwn = !isFold && judge.isOwn(box);
    if (isOwn) found.push(box);
    if (isOwn || isFold || judge.isRecord(box)) settled = box.end;
  }

  // A recurring heading goes with its section, if that is all the site's own.
  const starts = new Set(found.map(({ start }) => start));
  const endsSection = (at: number): boolean =>
    at >= container.end || starts.has(at) || (blocks[at]!.traits & Trait.heading) > 0;
  const leads = found.flatMap(({ start, end, parent }, index) => {
    const isHeaded = page.likenesses[start - 1] === 'same' && blocks[start - 1]!.traits & Trait.heading;
    if (!isHeaded || found[index - 1]?.end === start || !endsSection(end)) return [];
    return boxes.find((box) => box.parent === parent && box.start === start - 1 && box.end === start) ?? [];
  });
  return [...found, ...leads];
}
