// Which pages to try in the browser next: a pure function of what the crawl has seen, whatever its order.
import { MOUNT } from '../convert/inspect/shapes.js';

/** One in so many pages is sampled whatever it looks like. */
export const SAMPLE_EVERY = 100;
const SPOT_CHECKS_OF_A_TEMPLATE = 3;
/** No spot check is made once samples pass this share of the site, or this many on a small one. */
const SPOT_CHECK_LIMIT = { share: 0.04, pages: 5 };
/** The same for new shapes, which a site that names its empty boxes differently on each page would bring without end. */
const SHAPE_LIMIT = { share: 0.1, pages: 50 };
/** A mount point that stayed empty while its page read data may be filled on other pages, so this many are tried. */
const SAMPLES_OF_AN_IDLE_MOUNT = 50;
/** Fewer pages than this at one depth of a section are left to the section's sample and to spot checks. */
const PAGES_OF_A_LEVEL = 10;
const MAX_FAILED_SAMPLES = 3;

/** The pages that have the same URL shape, scripts and shapes, of a template that is not known to need the browser. */
export interface Lookalikes {
  readonly section: string;
  /** The section, and the depth in it. */
  readonly urlShape: string;
  readonly scripts: string;
  readonly shapes: readonly string[];
  readonly pages: number;
  /** Those that the browser has shown. */
  readonly shown: number;
  /** Those that were asked for as samples and did not come. */
  readonly failed: number;
  /** Whether a sample read data from its site. */
  readonly readsData: boolean;
}

interface Trait {
  readonly groups: Lookalikes[];
  /** How many more samples it takes. */
  wanted: number;
  pages: number;
}

/**
 * Gives the number of new samples for each group that needs any.
 * @param groups in the order in which they are preferred.
 */
export function chooseSamples(groups: readonly Lookalikes[], sitePages: number): Map<Lookalikes, number> {
  const chosen = new Map<Lookalikes, number>();
  let samples = groups.reduce((sum, { shown, failed }) => sum + shown + failed, 0);
  const traitsOf = new Map<Lookalikes, Trait[]>(groups.map((group) => [group, []]));

  const gather = (keysOf: (group: Lookalikes) => string[], quotaOf: (key: string, trait: Trait) => number): Trait[] => {
    const traits = new Map<string, Trait>();
    for (const group of groups)
      for (const key of keysOf(group)) {
        const trait = traits.get(key) ?? { groups: [], wanted: 0, pages: 0 };
        traits.set(key, trait);
        trait.groups.push(group);
        trait.pages += group.pages;
        traitsOf.get(group)!.push(trait);
      }
    for (const [key, trait] of traits) {
      const total = (count: 'shown' | 'failed'): number => trait.groups.reduce((sum, group) => sum + group[count], 0);
      trait.wanted = total('failed') >= MAX_FAILED_SAMPLES ? 0 : quotaOf(key, trait) - total('shown');
    }
    return [...traits.values()].sort((a, b) => b.pages - a.pages);
  };
  const shapes = gather(
    ({ shapes, scripts }) => shapes.map((shape) => `${shape} ${scripts}`),
    (key, trait) => (key.startsWith(MOUNT) && trait.groups.some((it) => it.readsData) ? SAMPLES_OF_AN_IDLE_MOUNT : 1),
  );
  const levels = gather(
    ({ urlShape }) => [urlShape],
    (_, { pages }) => Number(pages >= PAGES_OF_A_LEVEL),
  );
  const sectionsAndScripts = gather(
    ({ section, scripts }) => [section, scripts],
    () => 1,
  );
  const templates = gather(
    ({ urlShape, scripts }) => [urlShape + scripts],
    (_, { pages }) => SPOT_CHECKS_OF_A_TEMPLATE + Math.floor(pages / SAMPLE_EVERY),
  );

  const sample = (traits: readonly Trait[], limit?: typeof SHAPE_LIMIT): void => {
    const most = limit ? Math.max(limit.pages, Math.floor(sitePages * limit.share)) : Infinity;
    for (const trait of traits)
      for (const group of trait.groups) {
        const untried = group.pages - group.shown - group.failed - (chosen.get(group) ?? 0);
        const count = Math.min(trait.wanted, untried, most - samples);
        if (count <= 0) continue;
        chosen.set(group, (chosen.get(group) ?? 0) + count);
        samples += count;
        for (const covered of traitsOf.get(group)!) covered.wanted -= count;
      }
  };
  // Each shape has its first sample before any has fifty.
  const isIdleMount = ({ groups }: Trait): number => Number(groups.some(({ shown }) => shown > 0));
  sample(
    shapes.sort((a, b) => isIdleMount(a) - isIdleMount(b)),
    SHAPE_LIMIT,
  );
  sample([...levels, ...sectionsAndScripts]);
  sample(templates, SPOT_CHECK_LIMIT);
  return chosen;
}
