import type { Element } from 'domhandler';
import { hasType, isItem, listOf, type Item } from '../../extract/linked-data.js';
import { markedElementsOf } from '../../extract/marked-elements.js';
import type { Evidence } from '../reading.js';

/** What a page says of itself. */
export interface Claims {
  /** Its structured data says that it is a thread. */
  readonly isThread: boolean;
  /** Its structured data says that it is an article or a product. */
  readonly isWork: boolean;
  /** It has the address or the generator of a forum or a mail archive. */
  readonly isForum: boolean;
  /** By these three, it is a thread. */
  readonly isClaimed: boolean;
  /** How many posts the whole thread has, by its structured data. */
  readonly posts: number;
}

const THREAD_TYPE = /DiscussionForumPosting|QAPage/;
const ANSWERED_TYPE = /Article$|BlogPosting|Product$|Recipe$/;
const FORUM_ADDRESS =
  /\/\/(?:bbs|boards?|discuss\w*|lists?)\.|\/\/[^/]*(?:forum|foro\b)|\/(?:forums?|foros?)[./]|viewtopic|showthread|showtopic|forumpost|\/threads?[/-]|viewthread|pipermail|\/msg\d+\.html|\/comments\/\w|[?&]topic=|\/topic\/\d/i;
const FORUM_GENERATOR = /discourse|bulletin|phpbb|mybb|mhonarc|hypermail|discuz|forum/i;

const COMMENTS_NAME = /[ck]omm?ent(?!ary|ed)|disqus|reviews|review-?list/i;

export const isNamedForComments = ({ attribs }: Element): boolean =>
  COMMENTS_NAME.test(attribs.class ?? '') ||
  COMMENTS_NAME.test(attribs.id ?? '') ||
  /\/(?:Comment|Review)$/.test(attribs.itemtype ?? '');

function repliesOf(item: Item): number {
  const counters = listOf(item.interactionStatistic).filter(isItem);
  const counter = counters.find(({ interactionType }) => /Comment|Reply/.test(JSON.stringify(interactionType ?? '')));
  const listed = [item.comment, item.acceptedAnswer, item.suggestedAnswer].flatMap(listOf).filter(isItem);
  return Number(item.answerCount ?? item.commentCount ?? counter?.userInteractionCount ?? listed.length) || 0;
}

export function claimsOf({ page, items, selection }: Evidence): Claims {
  const { scopes, properties } = markedElementsOf(page);
  const boxes = new Set(scopes.length > 0 ? selection.layout.elements : []);
  const types = scopes
    .filter((scope) => scope.name === 'html' || boxes.has(scope))
    .map(({ attribs }) => attribs.itemtype!);
  const has = (type: RegExp): boolean =>
    items.some((item) => hasType(item, type)) || types.some((one) => type.test(one));
  const generator = page.all('meta').find(({ attribs }) => attribs.name === 'generator')?.attribs.content ?? '';
  const isThread = has(THREAD_TYPE);
  const isWork = has(ANSWERED_TYPE);
  const isForum = FORUM_ADDRESS.test(page.url ?? '') || FORUM_GENERATOR.test(generator);
  const opening = items.find((item) => hasType(item, /DiscussionForumPosting|Question/));
  const answers = isThread ? properties.find(({ attribs }) => attribs.itemprop === 'answerCount') : undefined;
  const replies = opening
    ? repliesOf(opening)
    : Number(answers?.attribs.content ?? answers?.attribs['data-answercount']) || 0;
  return {
    isThread,
    isWork,
    isForum,
    isClaimed: isThread || (isForum && !isWork),
    posts: isThread ? replies : 0,
  };
}
