import type { PageKind } from '../../model.js';
import { foreignPostTestOf } from '../extract/foreign-posts.js';
import { readHead } from '../extract/head.js';
import { ARTICLE_TYPE, hasType, stringOf } from '../extract/linked-data.js';
import { Role } from '../extract/roles.js';
import type { Finding } from '../quality/grade.js';
import { wordsOf } from '../text/words.js';
import { sumOf } from './lists.js';
import type { Evidence } from './reading.js';

const DOCS_ADDRESS = /\/(?:docs?|documentation|manual|reference|wiki)[./]/;
const ARCHIVE_SHARE = 0.7;
const PROSE = { paragraphSize: 25, minWords: 200 };
/** An announced text has to be this long to be checked, and this much of it has to be kept. */
const ANNOUNCED = { minWords: 80, minShare: 0.6 };

export const isFiledAsDocs = ({ url = '' }: Evidence['page']): boolean => DOCS_ADDRESS.test(url);

/** Whether most of what is kept is posts that have pages of their own. An archive may show a single one, in full. */
function isArchive({ page, selection: { layout, verdicts } }: Evidence): boolean {
  const isInForeignPost = foreignPostTestOf(page);
  const kept = verdicts.keptSize();
  const posts = verdicts.outermost(
    (box, at) => box.roles & Role.article && kept.within(box) > 0 && isInForeignPost(layout.elements[at]!),
  );
  return sumOf(posts, (box) => kept.within(box)) > kept.all * ARCHIVE_SHARE;
}

/** The kind of a page that no reader has claimed. */
export function proseKindOf(evidence: Evidence): PageKind {
  const { page, selection, metadata, items } = evidence;
  const { layout, verdicts, keptWords } = selection;
  const { type, socialTags } = readHead(page);
  const isStated = items.some((item) => hasType(item, ARTICLE_TYPE));
  const isFiled = isFiledAsDocs(page);
  const isPost =
    metadata.author !== undefined &&
    !isFiled &&
    verdicts.kind === 'manual' &&
    layout.blocks.some(({ context }) => context & Role.article);
  if (metadata.publishedAt && (isStated || type === 'article' || isPost)) return 'article';
  if (!isStated && !isFiled && isArchive(evidence)) return 'listing';
  const kept = layout.blocks.filter((_, at) => verdicts.keep[at]);
  // Any small or plain page is extracted as a manual, a shop's terms too.
  const isTechnical = kept.some(
    ({ codeSize, anchorLinks, context }) => codeSize > 0 || (anchorLinks > 0 && context & Role.heading),
  );
  if (
    verdicts.kind === 'manual'
      ? isTechnical || isFiled || (socialTags === 0 && !metadata.publishedAt)
      : isFiled && !isStated
  )
    return 'documentation';
  const prose = kept.reduce((sum, { words, size }) => sum + (size >= PROSE.paragraphSize ? words : 0), 0);
  const isEssay = prose >= PROSE.minWords && prose > keptWords / 2;
  const isSigned =
    type === 'article' || metadata.author !== undefined || kept.some(({ context }) => context & Role.article);
  return isStated || metadata.publishedAt || (isEssay && isSigned) ? 'article' : 'other';
}

/** Compares the content with the text that JSON-LD announces, as a paywall or a failed extraction cuts it short. */
export function missingBodyOf({ selection: { layout, verdicts }, items }: Evidence): Finding[] {
  const body = stringOf(items.find((item) => hasType(item, ARTICLE_TYPE))?.articleBody);
  if (!body) return [];
  const announced = wordsOf(body.replace(/<[^<>]*>|\[[^[\]]*\]|https?:\S+/g, ' ').toLowerCase());
  if (announced.length < ANNOUNCED.minWords) return [];
  const counts = new Map<string, number>();
  const kept = layout.blocks.map(({ text }, at) => (verdicts.keep[at] ? text : '')).join(' ');
  for (const word of wordsOf(kept.toLowerCase())) counts.set(word, (counts.get(word) ?? 0) + 1);
  const found = announced.filter((word) => counts.set(word, (counts.get(word) ?? 0) - 1).get(word)! >= 0);
  const share = found.length / announced.length;
  const reason = `only ${Math.round(share * 100)}% of the text that its structured data announces was found`;
  return share < ANNOUNCED.minShare ? [['B', reason]] : [];
}
