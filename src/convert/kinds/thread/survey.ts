import { sumOf } from '../lists.js';
import { hrefOf, type Part } from '../parts.js';
import type { Evidence } from '../reading.js';
import { isNamedForComments, type Claims } from './claims.js';
import type { Marks } from './marks.js';
import { partsBetween } from './completion.js';
import type { Setting } from './write.js';

/** All that is known of a page that may hold posts. */
export interface Survey extends Setting {
  readonly evidence: Evidence;
  readonly claims: Claims;
  readonly marksIn: (scope: Part) => Marks;
}

/** More selected prose than this before the posts is a text of its own. */
export const MAX_PREAMBLE_SIZE = 40;
/** Comments answer a text of at least this size. */
export const MIN_TEXT_SIZE = 10;

export const keptBetween = (all: readonly Part[], from: number, to: number): number =>
  sumOf(partsBetween(all, from, to), ({ kept }) => kept);
export const namesComments = ({ element }: Part): boolean => isNamedForComments(element);

/** Whether a title is a link to another page, as a teaser's is. */
export function leadsAway(title: Part | undefined): boolean {
  const link = title?.link ?? title?.children[0]?.link;
  return link !== undefined && !hrefOf(link).includes('#');
}
