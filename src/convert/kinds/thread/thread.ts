import type { AnyNode } from 'domhandler';
import { rangeOf } from '../../extract/amend.js';
import { Role } from '../../extract/roles.js';
import { textOf } from '../../html/walk.js';
import { create } from '../../markdown/repairs/edit.js';
import type { Finding } from '../../quality/grade.js';
import { hasClock } from '../dates.js';
import { countOf, mostOf, sumOf } from '../lists.js';
import { closest, hrefOf, within, type Part } from '../parts.js';
import { mayHoldMoney } from '../product/money.js';
import type { Reading } from '../reading.js';
import { hasNamedAuthor, type Post } from './attribution.js';
import { headingOf, subjectOf } from './heading.js';
import { postFamilies, proseInBodies } from './posts.js';
import { boxAroundPost, lonePost, merged, spanOf, titlesOf } from './completion.js';
import { keptBetween, leadsAway, MAX_PREAMBLE_SIZE, MIN_TEXT_SIZE, namesComments, type Survey } from './survey.js';
import { writePosts } from './write.js';

/** More selected prose than this beside a post's body may be part of the post. */
const MAX_CARD_SIZE = 40;

/** People's posts are this long on average, at the least. */
const MIN_POST_SIZE = 4;
/** How many families are tried on a page that says it is a thread. */
const MAX_TRIES = 6;

function* findingsOf(posts: readonly Post[], { claims, marksIn, evidence }: Survey): Generator<Finding> {
  const isPaged = evidence.page.all('link', 'a').some(({ attribs }) => /^(?:next|prev)$/.test(attribs.rel ?? ''));
  if (claims.posts > posts.length && !isPaged)
    yield ['B', `the thread announces ${claims.posts} replies, and ${posts.length} posts were found`];
  if (posts.length < 2) return;
  const span = spanOf(posts);
  const shapes = new Set(posts.map(({ date }) => date?.shape));
  const records = new Set(posts.flatMap(({ record }) => record));
  const strays = marksIn(span).dates.filter(
    ({ shape, part }) => shapes.has(shape) && !closest(part, (one) => records.has(one)),
  );
  if (strays.length > 0) yield ['B', 'a date among the posts belongs to none of them, so a post may be missing'];
}

/** The lines elsewhere that repeat the posts, as a preview or a pinned answer does. */
function copiesOf(texts: readonly Part[], { selection: { layout } }: Survey): AnyNode[] {
  const own = new Set(
    texts
      .flatMap(({ element }) => rangeOf(element, layout) ?? [])
      .flatMap(({ start, end }) => layout.blocks.slice(start, end)),
  );
  const known = new Set([...own].map(({ text }) => text));
  return layout.blocks.flatMap((block, at) =>
    !own.has(block) && block.size > MIN_TEXT_SIZE && known.has(block.text) ? layout.runs[at]! : [],
  );
}

function threadOf(posts: readonly Post[], heading: Part | undefined, survey: Survey): Reading {
  const title = subjectOf(survey.all, posts[0]!.body.at, heading, survey.evidence.metadata.title);
  const written = writePosts(posts, titlesOf(posts, survey.all), survey);
  const texts = posts.flatMap(({ body, extras }) => [body, ...extras]);
  const cards = posts.flatMap(({ record, body }) =>
    sumOf(record, ({ kept }) => kept) - body.kept <= MAX_CARD_SIZE ? record : [],
  );
  const trimmings = survey.all.filter(({ isTrimming, roles }) => isTrimming && roles & Role.block);
  const marks = posts.flatMap(({ author, date }) => [author?.node ?? [], date?.node ?? []].flat());
  const elementsOf = (parts: readonly Part[]): AnyNode[] => parts.map(({ element }) => element);
  return {
    kind: 'thread',
    metadata: title ? { title } : {},
    content: create('div', [...(title ? [create('h1', [title])] : []), ...written.slice(1)]),
    keeps: [...elementsOf(heading ? [heading, ...texts] : texts), ...marks],
    drops: [...elementsOf([...cards, ...trimmings]), ...copiesOf(texts, survey)],
    dropsRest: true,
    findings: [...findingsOf(posts, survey)],
  };
}

/** It has a title or a picture that leads elsewhere than to its author, who may then be a category. */
function isTeaser({ record, author, date }: Post, all: readonly Part[]): boolean {
  const home = author?.part.link && hrefOf(author.part);
  const leadsOn = ({ link, element, size }: Part): boolean =>
    !!link &&
    link !== date?.part.link &&
    hrefOf(link) !== home &&
    leadsAway(link) &&
    (element.name === 'img' || size >= MIN_POST_SIZE);
  return record.some((part) => within(all, part).some(leadsOn));
}

const isPriced = ({ record }: Post): boolean => record.some(({ element }) => mayHoldMoney(textOf(element)));

/** Whether like parts with names and dates are people's posts, and not teasers, releases or reviews. */
function arePosts(posts: readonly Post[], isClaimed: boolean, all: readonly Part[]): boolean {
  const most = (passes: (post: Post) => boolean): boolean => mostOf(posts, passes);
  const titles = titlesOf(posts, all);
  if (isClaimed) return !most((post) => leadsAway(titles.get(post)) && post.body.kept < MAX_PREAMBLE_SIZE);
  // A log or an index has a column for each thing.
  if (most(({ record }) => record.some(({ element, children }) => element.name === 'tr' && children.length > 3)))
    return false;
  if (titles.size > 0 || !most(({ body }) => body.prose > body.size / 2)) return false;
  const authors = new Set(posts.map(({ author }) => author?.text)).size;
  const isTimed = most(
    ({ date }) => hasClock(date?.text ?? '') && /\p{Nd}\P{Nd}+\p{Nd}+\P{Nd}+\p{Nd}/u.test(date!.text),
  );
  const isLinked = most(({ author }) => author?.part.link !== undefined);
  if (proseInBodies(posts) < MIN_POST_SIZE * posts.length) return false;
  if (most(hasNamedAuthor)) return isTimed || (authors > 1 && (isLinked || posts.length > 2));
  // With no word from the markup, it takes two signs of a conversation.
  if (most((post) => isTeaser(post, all)) || (!isTimed && most(isPriced))) return false;
  const speaksTwice = authors < posts.length;
  return authors > 1 && countOf([isTimed, isLinked, speaksTwice], Boolean) >= 2;
}

/** The pages of one forum's members are alike, and unlike that of an article's author. */
const folderOf = ({ author }: Post): string | undefined =>
  author?.part.link?.element.attribs.href?.replace(/[^/=]+\/?$|\d.*/, '');

const isComment = ({ body }: Post): boolean => !!closest(body, (part) => part.depth > 0 && namesComments(part));

function areFellows(opening: Post, reply: Post): boolean {
  if (!opening.author || !opening.date || folderOf(opening) !== folderOf(reply)) return false;
  return folderOf(reply) !== undefined || !isComment(reply);
}

/** The question or opening post, where it is of another make than the replies. */
function openingOf(
  posts: readonly Post[],
  heading: Part | undefined,
  isClaimed: boolean,
  { all, marksIn, claims }: Survey,
): Post | undefined {
  const first = posts[0]!;
  const from = heading?.end ?? 0;
  const opening = lonePost(
    all,
    marksIn(all[0]!),
    from,
    first.record[0]!.at > from ? first.record[0]!.at : boxAroundPost(first).at,
  );
  if (!opening) return undefined;
  const { author, date, body } = opening;
  // The thread's header names who began it.
  if (author?.text === first.author?.text && (date?.text === first.date?.text || body.kept < MAX_PREAMBLE_SIZE / 4))
    return undefined;
  // The snippets in a sidebar are no replies to the text beside them.
  if (!isClaimed && proseInBodies(posts) < MIN_TEXT_SIZE * posts.length && posts.every(({ body }) => body.kept === 0))
    return undefined;
  if (!isClaimed)
    return (!claims.isWork || (claims.isForum && folderOf(first))) && areFellows(opening, first) ? opening : undefined;
  const isStated = body.element.attribs.itemprop !== undefined;
  return isStated || areFellows(opening, first) || (heading && body.kept > MAX_PREAMBLE_SIZE / (author && date ? 4 : 1))
    ? opening
    : undefined;
}

export function readThread(survey: Survey): Reading | undefined {
  const { all, marksIn, claims, evidence } = survey;
  const { isClaimed } = claims;
  const families = postFamilies(all, all[0]!, marksIn(all[0]!), 2);
  const likeliest = families.slice(0, isClaimed ? MAX_TRIES : 1).findIndex((posts) => arePosts(posts, isClaimed, all));
  if (likeliest < 0) return isClaimed ? readLonePost(survey) : undefined;
  const replies = merged(families.slice(likeliest), all);
  const heading = headingOf(all, replies[0]!.body.at, evidence.metadata.title);
  const opening = openingOf(replies, heading, isClaimed, survey);
  const posts = opening ? [opening, ...replies] : replies;
  if (claims.isThread) return threadOf(posts, heading, survey);

  // Whatever its address says, a page that is mostly something else is no thread.
  const inside = sumOf(posts, ({ record, body }) =>
    Math.min(
      sumOf(record, ({ kept }) => kept),
      body.kept + MAX_CARD_SIZE,
    ),
  );
  const prose = proseInBodies(posts);
  if (all[0]!.kept - inside > MAX_PREAMBLE_SIZE + prose * (isClaimed ? 2 : 0.3))
    return isClaimed ? readLonePost(survey) : undefined;
  if (isClaimed) return threadOf(posts, heading, survey);
  // The selected text of a listing is in its links, which no measure of prose sees.
  const keptSize = evidence.selection.verdicts.keptSize().all;
  if (
    keptSize >
    2 * sumOf(posts, (post) => post.body.size + MAX_CARD_SIZE / (hasNamedAuthor(post) ? 2 : 4)) + MAX_PREAMBLE_SIZE
  )
    return undefined;
  const areComments = isComment(replies.at(-1)!);
  const before = keptBetween(all, heading?.end ?? 0, boxAroundPost(posts[0]!).at);
  const isAnswer =
    areComments && (claims.isWork || evidence.metadata.publishedAt !== undefined || before > MAX_PREAMBLE_SIZE / 4);
  return before > MAX_PREAMBLE_SIZE || (isAnswer && !opening) ? undefined : threadOf(posts, heading, survey);
}

function readLonePost(survey: Survey): Reading | undefined {
  const { all, marksIn, claims } = survey;
  const heading = headingOf(all, all.length, survey.evidence.metadata.title);
  const post = lonePost(all, marksIn(all[0]!), heading?.end ?? 1, all.length);
  if (post?.author && post.date && post.body.kept >= all[0]!.kept * 0.7 - MAX_PREAMBLE_SIZE / 2)
    return threadOf([post], heading, survey);
  if (claims.isThread) return { kind: 'thread', findings: [['B', 'the posts of the thread could not be told apart']] };
  return undefined;
}
