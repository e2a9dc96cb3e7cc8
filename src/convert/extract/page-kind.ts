import type { Choice } from './choice.js';
import type { Layout } from './layout.js';
import type { PageStatistics } from './page-statistics.js';
import { Role } from './roles.js';
import { ratio } from './totals.js';

const MANUAL_GENERATOR =
  /doc|book|wiki|sphinx|v(?:ite|ue)press|starlight|antora|nextra|mintlify|doxygen|texi|quarto|hugo|jekyll|zola/i;
const MIN_CODE_SHARE = 0.03;
/** Headings that link to themselves. */
const MIN_PERMALINKS = 2;
const SMALL_PAGE_BLOCKS = 40;
/** Class and id words to a box: few on a plain page, and next to none on a bare one. */
const PLAIN_NAMES = 1.5;
const PLAIN_NAMES_WITH_MAIN = 2.5;
const BARE_NAMES = 0.1;

const namesPerBox = ({ boxes }: Layout): number =>
  boxes.reduce((sum, { tokens }) => sum + tokens.length - 1, 0) / boxes.length;

export const isSmall = ({ blocks }: Layout): boolean => blocks.length < SMALL_PAGE_BLOCKS;
export const isBare = (layout: Layout): boolean => namesPerBox(layout) < BARE_NAMES;

/** True for documentation and for plain pages, whose content has no advertisements or teasers mixed in. */
export function isManual(choice: Choice, page: PageStatistics): boolean {
  const { head, layout } = page;
  if (isSmall(layout) || MANUAL_GENERATOR.test(head.generator)) return true;
  const plainNames = page.shareUnder(Role.main) > 0 ? PLAIN_NAMES_WITH_MAIN : PLAIN_NAMES;
  if (head.socialTags === 0 && namesPerBox(layout) < plainNames) return true;
  const code = layout.blocks.reduce((sum, block, at) => sum + block.codeSize * choice.keep[at]!, 0);
  if (ratio(code, choice.keptSize().all) >= MIN_CODE_SHARE) return true;
  const permalinks = layout.blocks.filter(({ anchorLinks }, at) => anchorLinks && choice.contextOf(at) & Role.heading);
  return head.type !== 'article' && permalinks.length >= MIN_PERMALINKS;
}
