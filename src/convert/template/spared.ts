import type { Element } from 'domhandler';
import type { Selection } from '../extract/index.js';
import { Totals, type Range } from '../extract/totals.js';
import { oneLine } from '../text/spaces.js';
import type { Effect } from './effect.js';
import { BoxTrait, Trait, type BoxPrint, type Imprint } from './imprint.js';
import { LinkTargets } from './link-targets.js';
import { isLink } from './pilot-page.js';
import { elementsIn } from './read-imprint.js';

/** More links than this are a menu. */
const MAX_ROW_LINKS = 8;
const QUESTION = /[?？؟]/;
const BUTTON_NAME = /btn|button|cta/i;

const blocksIn = ({ start, end }: Range): number[] => Array.from({ length: end - start }, (_, at) => start + at);

/** Reads what an imprint does not hold, the words and the links' addresses, in a box that the profile would drop. */
class Reader {
  private readonly heading: string;
  private readonly targets: LinkTargets;
  /** The blocks whose markup says that they are no content. */
  private readonly isMarked: Uint8Array;

  constructor(
    private readonly effect: Effect,
    private readonly imprint: Imprint,
    private readonly layout: Selection['layout'],
    url: string | undefined,
  ) {
    const h1 = imprint.blocks.findIndex(
      ({ traits }, at) => traits & Trait.h1 && traits & Trait.kept && !effect.drops.includes(at),
    );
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
    const isContent = this.isOwnRow(links) || (links.length <= 1 && (facts.length > 0 || this.isNote(box, kept)));
    if (isContent) return kept;
    return kept.filter((at) => facts.includes(at) || this.isOwnRow(this.linksIn([at]), 2));
  }

  /** "Download" and "Signature" read the same on each page, and lead to what is this page's. */
  private isOwnRow(links: readonly Element[], least = 1): boolean {
    if (links.length < least || links.length > MAX_ROW_LINKS) return false;
    return links.filter((link) => this.targets.isParticular(link)).length * 2 > links.length;
  }

  /** A set phrase around the page's own figure. One that quotes a title only says where the reader is, or may go. */
  private isFact(at: number): boolean {
    const { text, links, linkSize, size } = this.layout.blocks[at]!;
    const quotesTitle = this.heading !== '' && oneLine(text).includes(this.heading);
    return this.effect.filledIn.includes(at) && links <= 1 && linkSize * 2 <= size && !quotesTitle;
  }

  /** An author gives a link a paragraph like the others, while a call to act or a question has a button. */
  private isNote(box: BoxPrint, kept: readonly number[]): boolean {
    const { blocks } = this.imprint;
    const [last, [link]] = [blocks[kept.at(-1) ?? -1], this.linksIn(kept)];
    if (box.parent <= 0 || !last || !link || !isLink(last) || last.traits & Trait.signpost) return false;
    if (BUTTON_NAME.test(`${link.attribs.class} ${link.attribs.role}`)) return false;
    if (kept.some((at) => blocks[at]!.traits & Trait.copyright || QUESTION.test(this.layout.blocks[at]!.text)))
      return false;
    return kept.some((at) => blocks[at]!.traits & Trait.sentence && blocks[at]!.place === last.place);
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
  const reader = new Reader(effect, imprint, layout, url);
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
