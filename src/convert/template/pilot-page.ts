import { Totals, type Range } from '../extract/totals.js';
import { BoxTrait, isLink, Trait, type BlockPrint, type BoxPrint, type Imprint } from './imprint.js';
import type { Likeness, Recurrence } from './recurrence.js';

/** The container holds this share of what is the page's own. */
const BULK = 0.85;
/** How much a word counts in finding the container. */
const WEIGHT = { link: 0.5, doubted: 0.3, similar: 0.3 };

/** A page of the pilot, seen against the others: where its own text lies. */
export class PilotPage {
  readonly boxes: readonly BoxPrint[];
  readonly blocks: readonly BlockPrint[];
  readonly likenesses: readonly Likeness[];
  /** The block of its first own heading, or -1. */
  readonly title: number;
  /** The box that holds its title and the bulk of its own text. */
  readonly container: BoxPrint;
  /** From the first to the last of its own blocks there. */
  readonly text: Range;
  /** The places of its own prose. */
  readonly prosePlaces = new Set<number>();

  constructor(imprint: Imprint, recurrence: Recurrence) {
    const { boxes, blocks } = imprint;
    [this.boxes, this.blocks] = [boxes, blocks];
    this.likenesses = recurrence.likenessesIn(imprint);
    const isOwn = (at: number): boolean => this.likenesses[at] !== 'same' || (blocks[at]!.traits & Trait.ownTitle) > 0;
    const headingWith = (trait: number): number =>
      blocks.findIndex(({ traits }, at) => traits & trait && traits & Trait.kept && isOwn(at));
    const h1 = headingWith(Trait.h1);
    this.title = h1 >= 0 ? h1 : headingWith(Trait.heading);
    this.container = this.findContainer();
    const own: number[] = [];
    for (let at = this.container.start; at < this.container.end; at++) {
      const [block, likeness] = [blocks[at]!, this.likenesses[at]];
      if (likeness === 'same' || !(block.traits & Trait.kept) || block.size === 0) continue;
      if (at !== this.title && (isLink(block) || (likeness === 'similar' && !this.isAmongFellows(at)))) continue;
      own.push(at);
      this.prosePlaces.add(block.place);
    }
    this.text = { start: own[0] ?? this.container.start, end: (own.at(-1) ?? this.container.end - 1) + 1 };
  }

  /** Sums a measure of the blocks over any box. */
  totalsOf(measure: (block: BlockPrint, likeness: Likeness) => number | boolean): Totals {
    return Totals.of(this.blocks, (block, at) => Number(measure(block, this.likenesses[at]!)));
  }

  private isAmongFellows(at: number): boolean {
    return [at - 1, at + 1].some((other) => this.blocks[other]?.place === this.blocks[at]!.place);
  }

  private findContainer(): BoxPrint {
    const { boxes, title } = this;
    const weights = this.totalsOf(({ size, linkSize, traits }, likeness) => {
      if (likeness === 'same') return 0;
      const prose = (size - linkSize) * (likeness === 'similar' ? WEIGHT.similar : 1);
      if (traits & Trait.kept) return prose + (likeness === 'own' ? linkSize * WEIGHT.link : 0);
      return traits & Trait.doubted && likeness === 'own' ? prose * WEIGHT.doubted : 0;
    });
    const whole = weights.within(boxes[0]!);
    if (whole === 0) return boxes[0]!;
    const holdsTitle = ({ start, end }: BoxPrint): boolean => title >= start && title < end;
    const fits = (box: BoxPrint): boolean =>
      box.end - box.start > 1 && (title >= 0 ? holdsTitle(box) : !(box.traits & BoxTrait.structure));
    const holders = boxes.filter((box) => weights.within(box) >= whole * BULK && fits(box));
    return holders.findLast(({ traits }) => traits & BoxTrait.landmark) ?? holders.at(-1) ?? boxes[0]!;
  }
}
