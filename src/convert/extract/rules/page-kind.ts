import type { PageStatistics } from '../page-statistics.js';
import { Role } from '../roles.js';
import { ratio } from '../totals.js';
import type { Verdicts } from '../verdicts.js';

const MANUAL_GENERATOR =
  /doc|book|wiki|sphinx|v(?:ite|ue)press|starlight|antora|nextra|mintlify|doxygen|texi|quarto|hugo|jekyll|zola/i;
const MIN_CODE_SHARE = 0.03;
/** Headings that link to themselves. */
const MIN_PERMALINKS = 2;
const SMALL_PAGE_BLOCKS = 40;
/** Class and id words to a box: few on a plain page, and next to none on a bare one. */
const NAMES = { plain: 1.5, plainWithMain: 2.5, bare: 0.1 };

type Test = (page: PageStatistics, verdicts: Verdicts) => boolean;

/** Documentation and plain pages count as manuals: their content has no advertisements or teasers mixed in. */
export const manualIf = (test: Test) => (verdicts: Verdicts, page: PageStatistics) => {
  if (verdicts.kind === 'other' && test(page, verdicts)) verdicts.kind = 'manual';
};

/** A blog, a forum or a shop may be simply built or hold code, and still has much set into its content. */
function hasAudience({ head: { linkedTypes }, layout }: PageStatistics): boolean {
  const comments = Role.namedComments | Role.namedBoilerplate;
  const hasComments = layout.blocks.some(
    ({ context, links, controls }) => (context & comments) === comments && links + controls > 0,
  );
  return hasComments || linkedTypes.news || linkedTypes.product || linkedTypes.thread;
}

/** For the signs that other pages show too. */
export const withoutAudience =
  (test: Test): Test =>
  (page, verdicts) =>
    test(page, verdicts) && !hasAudience(page);

const namesPerBox = ({ layout: { boxes } }: PageStatistics): number =>
  boxes.reduce((sum, { tokens }) => sum + tokens.length - 1, 0) / boxes.length;

export const isSmall: Test = ({ layout }) => layout.blocks.length < SMALL_PAGE_BLOCKS;
export const isBare: Test = (page) => namesPerBox(page) < NAMES.bare;
export const namesGenerator: Test = ({ head }) => MANUAL_GENERATOR.test(head.generator);
export const isPlain: Test = (page) =>
  page.head.socialTags === 0 &&
  namesPerBox(page) < (page.shareUnder(Role.main) > 0 ? NAMES.plainWithMain : NAMES.plain);

export const holdsCode: Test = ({ layout }, verdicts) => {
  const code = layout.blocks.reduce((sum, block, at) => sum + block.codeSize * verdicts.keep[at]!, 0);
  return ratio(code, verdicts.keptSize().all) >= MIN_CODE_SHARE;
};

export const hasPermalinks: Test = ({ head, layout }) =>
  head.type !== 'article' &&
  layout.blocks.filter(({ anchorLinks, context }) => anchorLinks && context & Role.heading).length >= MIN_PERMALINKS;
