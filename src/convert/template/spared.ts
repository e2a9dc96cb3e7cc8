import type { Element } from 'domhandler';
import type { Selection } from '../extract/index.js';
import { Role } from '../extract/roles.js';
import { Totals, type Range } from '../extract/totals.js';
import { oneLine } from '../text/spaces.js';
import type { Effect } from './effect.js';
import { BoxTrait, isLink, liesIn, Trait, type BlockPrint, type BoxPrint, type Imprint } from './imprint.js';
import { isAppeal, LinkTargets, MAX_ROW_LINKS } from './link-targets.js';
import { elementsIn } from './runs.js';

const NOTE = { minSize: 5, maxLinks: 2 };
/** More digits than these make an address or opening hours. */
const ADJOINING = { maxBlocks: 2, maxSize: 60, maxDigits: 2 };
const QUESTION = /[?？؟]/;

const blocksIn = ({ start, end }: Range): number[] => Array.from({ length: end - start }, (_, at) => start + at);

/** Reads what an imprint does not hold, the words and the links' addresses, in a box that the profile would drop. */
class BoxReader {
  private readonly heading: string;
  private readonly targets: LinkTargets;
  /** The blocks whose markup says that they are no content. */
  private readonly isMarked: Uint8Array;
  /** From the first to the last block that stays, and the box that holds them: the innermost landmark, if any. */
  private readonly text: Range;
  private readonly container: BoxPrint;

  constructor(
    private readonly effect: Effect,
    private readonly imprint: Imprint,
    private readonly layout: Selection['layout'],
    url: string | undefined,
  ) {
    const drops = new Set(effect.drops);
    const stays = ({ traits, size }: BlockPrint, at: number): boolean =>
      (traits & Trait.kept) > 0 && size > 0 && !drops.has(at);
    const h1 = imprint.blocks.findIndex((block, at) => block.traits & Trait.h1 && stays(block, at));
    this.text = { start: imprint.blocks.findIndex(stays), end: imprint.blocks.findLastIndex(stays) + 1 };
    const holders = imprint.boxes.filter((box) => liesIn(this.text, box));
    this.container =
      holders.findLast(({ traits }) => traits & BoxTrait.landmark) ?? holders.at(-1) ?? imprint.boxes[0]!;
    this.heading = oneLine(layout.blocks[h1]?.text ?? '');
    this.targets = new LinkTargets(url, this.heading);
    this.isMarked = new Uint8Array(imprint.blocks.length);
    for (const { start, end, parent, traits } of imprint.boxes)
      if (parent >= 0 && traits & (BoxTrait.boilerplate | BoxTrait.landmark))
        this.isMarked.fill(traits & BoxTrait.landmark ? 0 : 1, start, end);
  }

  /** Those of the box's blocks that are content after all. */
  contentIn(box: BoxPrint): number[] {
    const { blocks } = this.imprint;
    const kept = blocksIn(box).filter(
      (at) => (blocks[at]!.traits & (Trait.kept | Trait.h1)) === Trait.kept && !this.isMarked[at],
    );
    if (blocksIn(box).some((at) => blocks[at]!.traits & Trait.control)) return [];
    const links = this.linksIn(kept);
    if (links.some((link) => this.targets.isTurn(link))) return [];
    const facts = kept.filter((at) => this.isFact(at));
    const isContent = this.isOwnRow(links) || (links.length <= 1 && facts.length > 0) || this.isNote(box, kept, links);
    if (isContent || this.isAdjoiningNote(box, kept)) return kept;
    return kept.filter((at) => facts.includes(at) || this.isOwnRow(this.linksIn([at]), 2));
  }

  /** "Download" and "Signature" read the same on each page, and lead to what is this page's. */
  private isOwnRow(links: readonly Element[], least = 1): boolean {
    if (links.length < least || links.length > MAX_ROW_LINKS) return false;
    return links.filter((link) => this.targets.isParticular(link)).length * 2 > links.length;
  }

  /** A set phrase around the page's own figure. One that quotes a title only says where the reader is, or may go. */
  private isFact(at: number): boolean {
    const { links, linkSize, size } = this.layout.blocks[at]!;
    return this.effect.filledIn.includes(at) && links <= 1 && linkSize * 2 <= size && !this.quotesTitle(at);
  }

  /** A statement with a link to more, as a warning has. A call to act has a question, a button or a telling address. */
  private isNote(box: BoxPrint, kept: readonly number[], links: readonly Element[]): boolean {
    if (links.length === 0 || links.length > NOTE.maxLinks || links.some(isAppeal)) return false;
    const blocks = kept.map((at) => this.imprint.blocks[at]!);
    if (blocks.some(({ traits }) => traits & (Trait.copyright | Trait.signpost | Trait.echo))) return false;
    if (kept.some((at) => QUESTION.test(this.layout.blocks[at]!.text) || this.quotesTitle(at))) return false;
    const last = blocks.at(-1)!;
    // An author gives the link a paragraph like the sentence's.
    const isFellow = ({ traits, place }: BlockPrint): boolean => (traits & Trait.sentence) > 0 && place === last.place;
    if (box.parent > 0 && isLink(last) && blocks.some(isFellow)) return true;
    const isStatement = (at: number): boolean => {
      const { size, linkSize, stops, digits, context, links: own } = this.layout.blocks[at]!;
      const isPhrase = links.length === 1 && own + digits === 0 && !(context & Role.heading);
      return (
        size - linkSize >= NOTE.minSize &&
        ((this.imprint.blocks[at]!.traits & Trait.sentence) > 0 || (stops > 0 && digits === 0) || isPhrase)
      );
    };
    return liesIn(box, this.container) && kept.some(isStatement) && !this.mayBeFooter(box, isLink(last));
  }

  /** Plain sentences that touch the container. They are no header or footer, since the site has that beyond them. */
  private isAdjoiningNote(box: BoxPrint, kept: readonly number[]): boolean {
    const { container } = this;
    const { boxes, blocks } = this.imprint;
    const parent = boxes[box.parent];
    if (!parent || !liesIn(container, parent) || kept.length < box.end - box.start) return false;
    const shows = (start: number, end?: number): boolean => blocks.slice(start, end).some(({ size }) => size > 0);
    // A motto stands above the container too, but shares its wrapper with the site's name or menu.
    const isBefore = box.end === container.start && box.start === parent.start && shows(0, parent.start);
    if (!isBefore && !(box.start === container.end && shows(box.end))) return false;
    const isPlainSentence = (at: number): boolean => {
      const { size, links, media, digits, text } = this.layout.blocks[at]!;
      const telling = Trait.sentence | Trait.heading | Trait.copyright | Trait.echo | Trait.afterRule;
      return (
        (blocks[at]!.traits & telling) === Trait.sentence &&
        size >= NOTE.minSize &&
        size <= ADJOINING.maxSize &&
        links + media === 0 &&
        digits <= ADJOINING.maxDigits &&
        !QUESTION.test(text) &&
        !this.quotesTitle(at)
      );
    };
    return kept.length <= ADJOINING.maxBlocks && kept.every(isPlainSentence);
  }

  /** Where the container is the whole page, a closing sentence is the site's if it follows a rule or holds its link. */
  private mayBeFooter(box: BoxPrint, endsInLink: boolean): boolean {
    const { container, text, imprint } = this;
    if (box.start < text.end || container.traits & BoxTrait.landmark || !liesIn(imprint.boxes[0]!, container))
      return false;
    return !endsInLink || imprint.blocks.slice(text.end, box.end).some(({ traits }) => traits & Trait.afterRule);
  }

  private quotesTitle(at: number): boolean {
    return this.heading !== '' && oneLine(this.layout.blocks[at]!.text).includes(this.heading);
  }

  private linksIn(blocks: readonly number[]): Element[] {
    return blocks.flatMap((at) => elementsIn(this.layout.runs[at]!, 'a')).filter(({ attribs }) => attribs.href);
  }
}

/** The effect's drops, less those that the page itself shows to be content. No profile has a part in that. */
export function withoutSpared(
  effect: Effect,
  imprint: Imprint,
  layout: Selection['layout'],
  url: string | undefined,
): number[] {
  if (effect.drops.length === 0) return [];
  const drops = new Set(effect.drops);
  const dropped = Totals.of(imprint.blocks, (_, at) => Number(drops.has(at)));
  const kept = Totals.of(imprint.blocks, ({ traits }) => traits & Trait.kept);
  const reader = new BoxReader(effect, imprint, layout, url);
  let [settled, read] = [0, 0];
  for (const box of imprint.boxes) {
    if (box.start < settled || dropped.within(box) === 0 || dropped.within(box) < kept.within(box)) continue;
    // A wrapper may hold a widget beside content, but one line or item is judged with the others.
    if (box.start < read && box.end - box.start === 1) continue;
    read = Math.max(read, box.end);
    if (box.traits & BoxTrait.structure) settled = box.end;
    for (const at of reader.contentIn(box)) drops.delete(at);
  }
  return [...drops];
}
