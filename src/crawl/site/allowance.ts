import type { FamilyKind } from './family.js';

const FIRST_PROBES = 3;
/** Past this size, a family gets one more probe for each doubling. */
const SMALL_FAMILY = 32;
/** Links with a title each promise a page of their own, so it takes more to disbelieve them. */
const PATIENCE_WITH_TITLES = 4;
/** Losing a page is worse than fetching a variant: each real page pays for this many. */
const VARIANTS_PER_PAGE = 10;
const PAGES_FOR_TRUST = { page: 0, echo: 3, item: 8, view: 8, filter: 8 };
const MAX_PROBES_AT_ONCE = 256;

/** What a family's probes have brought so far. */
export interface Yield {
  readonly kind: FamilyKind;
  readonly isTitled: 0 | 1;
  /** URLs met. */
  readonly size: number;
  readonly pages: number;
  /** Pages that only its variants led to. */
  readonly leads: number;
  /** A dead link counts as a part of one. */
  readonly variants: number;
}

export function isTrusted({ kind, pages, variants }: Yield): boolean {
  return pages >= PAGES_FOR_TRUST[kind] && variants * VARIANTS_PER_PAGE <= pages && (kind === 'page' || variants < 1);
}

/** How many more of a family's URLs are fetched before it is looked at again. None means that it is cut. */
export function allowanceOf(family: Yield): number {
  if (isTrusted(family)) return Infinity;
  const { isTitled, size, pages, leads, variants } = family;
  const probes = FIRST_PROBES + Math.max(0, Math.floor(Math.log2(size / SMALL_FAMILY)));
  const spare = probes * (isTitled ? PATIENCE_WITH_TITLES : 1) + VARIANTS_PER_PAGE * (pages + leads) - variants;
  return Math.max(0, Math.min(Math.ceil(spare), Math.max(FIRST_PROBES, 4 * (pages + leads)), MAX_PROBES_AT_ONCE));
}
