import { blockPrintOf, endPrintsOf, Trait, type BlockPrint, type Imprint } from './imprint.js';

/** Fewer pages than this prove no template. */
export const MIN_PAGES = 4;
/** The share of a template's pages that counts as most of them. */
const MOST = 0.6;
/** A section's menu is on this many pages of a pilot, though not on most. */
const MIN_SHARING_PAGES = 3;
/** A shorter line in which a figure varies is there for that figure. */
const MIN_WORDING = 10;

/** How a block compares with those in its place on other pages. `shared` is on a few of them. */
export type Likeness = 'same' | 'similar' | 'shared' | 'own';

export class Counts extends Map<number, number> {
  add(key: number, amount = 1): void {
    this.set(key, this.of(key) + amount);
  }

  of(key: number): number {
    return this.get(key) ?? 0;
  }
}

/** On how many pages each key stands, and which stand on most pages of the pilot or of one shape. */
function recurrenceOf(
  pilot: readonly Imprint[],
  addKeys: (block: BlockPrint, keys: Set<number>) => unknown,
): { pages: Counts; onMost: Set<number> } {
  const pages = new Counts();
  const keys = pilot.map(({ blocks }) => {
    const found = new Set<number>();
    for (const block of blocks) if (block.size > 0) addKeys(block, found);
    for (const key of found) pages.add(key);
    return found;
  });
  const common = [...pages.keys()].filter((key) => pages.of(key) >= MIN_PAGES);
  const shapes = new Set(pilot.map(({ shape }) => shape));
  const groups = [keys, ...[...shapes].map((shape) => keys.filter((_, at) => pilot[at]!.shape === shape))];
  const isOnMost = (key: number, group: Set<number>[]): boolean =>
    group.filter((found) => found.has(key)).length >= Math.max(MIN_PAGES, group.length * MOST);
  return { pages, onMost: new Set(common.filter((key) => groups.some((group) => isOnMost(key, group)))) };
}

/** What the pages of a pilot have in common. */
export class Recurrence {
  readonly siteNames: ReadonlySet<number>;
  readonly usualPlaces: ReadonlySet<number>;
  private readonly prints: { pages: Counts; onMost: Set<number> };

  constructor(pilot: readonly Imprint[]) {
    this.prints = recurrenceOf(pilot, (block, keys) => {
      keys.add(blockPrintOf(block));
      for (const end of endPrintsOf(block)) keys.add(end);
    });
    this.usualPlaces = recurrenceOf(pilot, ({ place }, keys) => keys.add(place)).onMost;
    // A manual page's first section may be an H1 too, as "NAME" is, but then others follow it in the same place.
    const lone = pilot.map((page) => {
      const h1s = page.blocks.filter(({ traits }) => traits & Trait.h1);
      const isFirstOfMany = h1s.filter(({ place }) => place === h1s[0]!.place).length > 2;
      return { ...page, blocks: isFirstOfMany || (h1s[0]?.traits ?? 0) & Trait.ownTitle ? [] : h1s.slice(0, 1) };
    });
    this.siteNames = recurrenceOf(lone, ({ text }, keys) => keys.add(text)).onMost;
  }

  recurs(print: number): boolean {
    return this.prints.onMost.has(print);
  }

  /** One end is enough where the block has its place to itself, and so is no paragraph among others. */
  likenessesIn({ blocks }: Imprint): Likeness[] {
    const inPlace = new Counts();
    for (const { place } of blocks) inPlace.add(place);
    return blocks.map((block) => {
      const print = blockPrintOf(block);
      if (this.recurs(print)) return 'same';
      if (block.traits & Trait.echo && this.usualPlaces.has(block.place)) return 'similar';
      const isDatum = block.traits & Trait.figures && block.size < MIN_WORDING && block.links === 0;
      const ends =
        isDatum && !(block.traits & Trait.copyright) ? 0 : endPrintsOf(block).filter((end) => this.recurs(end)).length;
      if (ends === 2 || (ends === 1 && inPlace.of(block.place) <= 2)) return 'similar';
      return this.prints.pages.of(print) >= MIN_SHARING_PAGES ? 'shared' : 'own';
    });
  }
}
