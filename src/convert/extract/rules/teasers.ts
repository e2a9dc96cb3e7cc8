import { Sign, type Block } from '../block.js';
import type { Box } from '../box.js';
import type { PageStatistics } from '../page-statistics.js';
import { Role } from '../roles.js';
import type { Range } from '../totals.js';
import type { Verdicts } from '../verdicts.js';

/** A headline has this many words, and the address of its story this many characters. */
const MIN_HEADLINE_SIZE = 4;
const MIN_STORY_ADDRESS = 30;
const MIN_LINK_SHARE = 0.5;
/** A box of teasers has little beside its links, and is a small part of the content. */
const TEASER_BOX = { linkShare: 0.7, contentShare: 1 / 3 };
/** A line that scores this much is the author's own pointer. */
const AUTHORED_SCORE = 0.75;

export const isArticle = ({ head }: PageStatistics): boolean => head.type === 'article' || head.linkedTypes.article;

/** Whether a part of an article has a headline that leads to another of the site's stories. */
export function leadsToStory({ start, end }: Range, page: PageStatistics): boolean {
  const isOwn = (host: number): boolean => host === 0 || host === page.host || page.head.hosts.includes(host);
  // A link around a whole card leaves no address in its blocks. In news, it is a teaser all the same.
  const isHeadline = ({ linkSize, addressLength, host, isDownload, context }: Block): boolean =>
    linkSize >= MIN_HEADLINE_SIZE &&
    (context & Role.link
      ? page.head.linkedTypes.news
      : addressLength >= MIN_STORY_ADDRESS && !isDownload && isOwn(host));
  return isArticle(page) && page.layout.blocks.slice(start, end).some(isHeadline);
}

/** Whether it is little else. */
export const isTeaser = (range: Range, page: PageStatistics): boolean =>
  page.linkSize.within(range) >= page.size.within(range) * MIN_LINK_SHARE && leadsToStory(range, page);

/** Drops "Read also: …" in any language: a line of its own that ends in such a headline, and that nothing leads to. */
export function dropTeaserLines(verdicts: Verdicts, page: PageStatistics): void {
  const { blocks } = page.layout;
  for (const at of page.textBlocks) {
    const { endsInLink, ending, context } = blocks[at]!;
    if (!verdicts.keep[at] || !endsInLink || ending === Sign.stop || verdicts.scores[at]! >= AUTHORED_SCORE) continue;
    if (context & (Role.heading | Role.list | Role.table) || page.familyOf(at).linkSize > page.prose.all / 2) continue;
    const isLedTo = at > 0 && verdicts.keep[at - 1] === 1 && blocks[at - 1]!.ending === Sign.colon;
    if (!isLedTo && isTeaser({ start: at, end: at + 1 }, page)) verdicts.bar({ start: at, end: at + 1 });
  }
}

/** Drops the lists and cards of such headlines from news, with their heading. A blog's author may well have written one. */
export function dropTeaserBoxes(verdicts: Verdicts, page: PageStatistics): void {
  if (!page.head.linkedTypes.news) return;
  const kept = verdicts.keptSize();
  const isTeaserBox = (box: Box): boolean =>
    box.start > page.title &&
    kept.within(box) > 0 &&
    kept.within(box) < kept.all * TEASER_BOX.contentShare &&
    (box.roles & Role.list || page.headings.within(box)) > 0 &&
    !(box.context & (Role.heading | Role.table)) &&
    page.linkSize.within(box) >= page.size.within(box) * TEASER_BOX.linkShare &&
    verdicts.scoreOf(box) < AUTHORED_SCORE &&
    leadsToStory(box, page);
  for (const box of verdicts.outermost(isTeaserBox)) verdicts.bar(box);
}
