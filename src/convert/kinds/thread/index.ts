import type { AnyNode } from 'domhandler';
import { rangeOf } from '../../extract/amend.js';
import { Role } from '../../extract/roles.js';
import { textOf } from '../../html/walk.js';
import { create } from '../../markdown/repairs/edit.js';
import type { Finding } from '../../quality/grade.js';
import { oneLine } from '../../text/spaces.js';
import { hasClock } from '../dates.js';
import { ancestry, contains, isMost, partsOf, shapeOf, sumOf, type Part } from '../parts.js';
import { mayHoldMoney } from '../product/money.js';
import type { Evidence, KindReader, Reading } from '../reading.js';
import { claimsOf, isNamedForComments, type Claims } from './claims.js';
import { glanceAt } from './glance.js';
import { headingOf, subjectOf } from './heading.js';
import { marksOf, type Marks } from './marks.js';
import { isNamed, type Post } from './attribution.js';
import { postFamilies } from './posts.js';
import { coreOf, lonePost, merged, partsBetween, spanOf, titlesOf } from './shape.js';
import { writePosts, type Setting } from './write.js';

/** All that is known of a page that may hold posts. */
interface Survey extends Setting {
  readonly evidence: Evidence;
  readonly claims: Claims;
  readonly marksIn: (scope: Part) => Marks;
}

/** More selected prose than this before the posts is a text of its own. */
const MAX_PREAMBLE_SIZE = 40;
/** More selected prose than this beside a post's body may be part of the post. */
const MAX_CARD_SIZE = 40;

/** Comments answer a text of at least this size. */
const MIN_TEXT_SIZE = 10;
/** People's posts are this long on average, at the least. */
const MIN_POST_SIZE = 4;
/** How many families are tried on a page that says it is a thread. */
const MAX_TRIES = 6;

const keptBetween = (all: readonly Part[], from: number, to: number): number =>
  sumOf(partsBetween(all, from, to), ({ kept }) => kept);
const namesComments = ({ element }: Part): boolean => isNamedForComments(element);

function* findingsOf(posts: readonly Post[], { claims, marksIn, evidence }: Survey): Generator<Finding> {
  const isPaged = evidence.page.all('link', 'a').some(({ attribs }) => /^(?:next|prev)$/.test(attribs.rel ?? ''));
  if (claims.posts > posts.length && !isPaged)
    yield ['B', `the thread announces ${claims.posts} replies, and ${posts.length} posts were found`];
  if (posts.length < 2) return;
  const span = spanOf(posts);
  const shapes = new Set(posts.map(({ date }) => date?.shape));
  const records = new Set(posts.flatMap(({ record }) => record));
  const strays = marksIn(span).dates.filter(
    ({ shape, part }) => shapes.has(shape) && !ancestry(part).some((one) => records.has(one)),
  );
  if (strays.length > 0) yield ['B', 'a date among the posts belongs to none of them, so a post may be missing'];
}

/** The lines elsewhere that repeat the posts, as a preview or a pinned answer does. */
function copiesOf(texts: readonly Part[], { selection: { layout } }: Survey): AnyNode[] {
  const own = new Set(
    texts.flatMap(({ element }) => rangeOf(element, layout) ?? []).flatMap(({ start, end }) => layout.blocks.slice(start, end)),
  );
  const known = new Set([...own].map(({ text }) => text));
  return layout.blocks.flatMap((block, at) =>
    !own.has(block) && block.size > MIN_TEXT_SIZE && known.has(block.text) ? layout.runs[at]! : [],
  );
}

function threadOf(posts: readonly Post[], heading: Part | undefined, survey: Survey): Reading {
  const title = subjectOf(survey.all, posts[0]!.body.at, heading, survey.evidence.metadata.title);
  const written = writePosts(posts, titlesOf(posts, survey.all), survey);
  const texts = posts.flatMap(({ body, extras = [] }) => [body, ...extras]);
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

/** Whether a title is a link to another page, as a teaser's is. */
function leadsAway(title: Part | undefined): boolean {
  const link = title?.link ?? title?.children[0]?.link;
  return link !== undefined && !link.element.attribs.href!.includes('#');
}

/** The posts in a box that is named for comments or, where no box holds them together, in it and its like siblings. */
function commentsIn(section: Part, { all, marksIn }: Survey): Post[] {
  const parent = section.parent!;
  const isOneOfMany = parent.children.some(
    (other) => other.at > section.at && shapeOf(other) === shapeOf(section) && namesComments(other),
  );
  const scope = isOneOfMany ? parent : section;
  const marks = marksIn(scope);
  let families = postFamilies(all, scope, marks, 2);
  if (families.length === 0)
    families = postFamilies(all, section, marks, 1)
      .filter(([post]) => isNamed(post!))
      .slice(0, 1);
  const posts = families.length > 0 ? merged(families, all).filter(({ body }) => body.at >= section.at) : [];
  const areTeasers =
    isMost(sumOf([...titlesOf(posts, all).values()], leadsAway), posts) && !/review/i.test(section.names);
  // Opening hours have times of day, and a bold word before them.
  const isSigned = (post: Post): boolean => isNamed(post) || !/^\d\d?\D\d\d$/.test(post.date?.text ?? '');
  return areTeasers || !isMost(sumOf(posts, isSigned), posts) ? [] : posts;
}

/** Old themes set the headings of the comments and of their form beside the list. */
const headingsBeside = ({ parent }: Part): Part[] =>
  parent!.children.filter((part) => part.roles & Role.heading && (part.isTrimming || namesComments(part)));

/** Posts that answer a text. They go with the section that holds them, and so with its heading and its form. */
function readComments(survey: Survey): Reading | undefined {
  const { all, evidence } = survey;
  const top = all.find(({ element, isCut }) => element.name === 'h1' && !isCut)?.at ?? 0;
  const posts: Post[] = [];
  const drops: Part[] = [];
  for (let at = top + 1; at < all.length; at++) {
    const section = all[at]!;
    if (section.prose === 0 || section.context & Role.code || !namesComments(section)) continue;
    // A wrapper of the article may be named for having comments.
    if (keptBetween(all, top, at) < MIN_TEXT_SIZE && section.kept > 0 && !section.names.match(/comments?(?:\s|$)/))
      continue;
    const found = /recent|latest/i.test(section.names) ? [] : commentsIn(section, survey);
    const records = found.flatMap(({ record }) => record);
    const isWhole = section.kept - sumOf(records, ({ kept }) => kept) < 2 * MAX_PREAMBLE_SIZE;
    if (!isWhole && found.length < 2) continue;
    at = Math.max(section.end, found.at(-1)?.body.end ?? 0) - 1;
    posts.push(...found);
    if (found.length > 0) drops.push(...records, ...(isWhole ? [section, ...headingsBeside(section)] : []));
  }
  if (posts.length === 0 || (all[0]!.kept > 0 && keptBetween(all, 0, posts[0]!.body.at) === 0)) return undefined;
  const isHeading = (part: Part): boolean =>
    !!(part.roles & Role.heading) && part.size > 0 && drops.some((drop) => contains(drop, part));
  const heading = all.slice(top, posts[0]!.record[0]!.at).find(isHeading);
  const written = evidence.rules.comments ? writePosts(posts, titlesOf(posts, all), survey).slice(1) : undefined;
  return {
    comments: posts.length,
    drops: drops.map(({ element }) => element),
    appended:
      written && create('div', [create('h2', [heading ? oneLine(textOf(heading.element)) : 'Comments']), ...written]),
  };
}

/** It has a title or a picture that leads elsewhere than to its author, who may then be a category. */
function isTeaser({ record, author, date }: Post, all: readonly Part[]): boolean {
  const home = author?.part.link?.element.attribs.href;
  const leadsOn = ({ link, element, size }: Part): boolean =>
    !!link &&
    link !== date?.part.link &&
    link.element.attribs.href !== home &&
    leadsAway(link) &&
    (element.name === 'img' || size >= MIN_POST_SIZE);
  return record.some(({ at, end }) => all.slice(at, end).some(leadsOn));
}

const isPriced = ({ record }: Post): boolean => record.some(({ element }) => mayHoldMoney(textOf(element)));

/** Whether like parts with names and dates are people's posts, and not teasers, releases or reviews. */
function arePosts(posts: readonly Post[], isClaimed: boolean, all: readonly Part[]): boolean {
  const most = (passes: (post: Post) => boolean): boolean => isMost(sumOf(posts, passes), posts);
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
  if (sumOf(posts, ({ body }) => body.prose) < MIN_POST_SIZE * posts.length) return false;
  if (most(isNamed)) return isTimed || (authors > 1 && (isLinked || posts.length > 2));
  // With no word from the markup, it takes two signs of a conversation.
  if (most((post) => isTeaser(post, all)) || (!isTimed && most(isPriced))) return false;
  const speaksTwice = authors < posts.length;
  return authors > 1 && sumOf([isTimed, isLinked, speaksTwice], Boolean) >= 2;
}

/** The pages of one forum's members are alike, and unlike that of an article's author. */
const folderOf = ({ author }: Post): string | undefined =>
  author?.part.link?.element.attribs.href?.replace(/[^/=]+\/?$|\d.*/, '');

function areFellows(opening: Post, reply: Post): boolean {
  if (!opening.author || !opening.date || folderOf(opening) !== folderOf(reply)) return false;
  return folderOf(reply) !== undefined || !ancestry(reply.body, ({ depth }) => depth > 0).some(namesComments);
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
    first.record[0]!.at > from ? first.record[0]!.at : coreOf(first).at,
  );
  if (!opening) return undefined;
  const { author, date, body } = opening;
  // The thread's header names who began it.
  if (author?.text === first.author?.text && (date?.text === first.date?.text || body.kept < MAX_PREAMBLE_SIZE / 4))
    return undefined;
  // The snippets in a sidebar are no replies to the text beside them.
  if (
    !isClaimed &&
    sumOf(posts, ({ body }) => body.prose) < MIN_TEXT_SIZE * posts.length &&
    posts.every(({ body }) => body.kept === 0)
  )
    return undefined;
  if (!isClaimed)
    return (!claims.isWork || (claims.isForum && folderOf(first))) && areFellows(opening, first) ? opening : undefined;
  const isStated = body.element.attribs.itemprop !== undefined;
  return isStated || areFellows(opening, first) || (heading && body.kept > MAX_PREAMBLE_SIZE / (author && date ? 4 : 1))
    ? opening
    : undefined;
}

function readThread(survey: Survey): Reading | undefined {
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
  const prose = sumOf(posts, ({ body }) => body.prose);
  if (all[0]!.kept - inside > MAX_PREAMBLE_SIZE + prose * (isClaimed ? 2 : 0.3))
    return isClaimed ? readLonePost(survey) : undefined;
  if (isClaimed) return threadOf(posts, heading, survey);
  // The selected text of a listing is in its links, which no measure of prose sees.
  const keptSize = evidence.selection.verdicts.keptSize().all;
  if (
    keptSize >
    2 * sumOf(posts, (post) => post.body.size + MAX_CARD_SIZE / (isNamed(post) ? 2 : 4)) + MAX_PREAMBLE_SIZE
  )
    return undefined;
  const areComments = ancestry(replies.at(-1)!.body, ({ depth }) => depth > 0).some(namesComments);
  const before = keptBetween(all, heading?.end ?? 0, coreOf(posts[0]!).at);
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

/** Reads a thread, or the comments under a page of another kind. */
export const threadReader: KindReader = {
  name: 'posts',
  read(evidence) {
    const { page, selection, metadata } = evidence;
    const claims = claimsOf(evidence);

    const { mayBeThread, mayHaveComments } = glanceAt(evidence, claims);
    if (!mayBeThread && !mayHaveComments) return undefined;
    const parts = partsOf(selection);
    const known = new Map<Part, Marks>();
    const marksIn = (scope: Part): Marks =>
      known.get(scope) ?? known.set(scope, marksOf(parts, scope, metadata.language)).get(scope)!;
    const survey = { evidence, claims, selection, all: parts.all, marksIn, url: page.url, baseUrl: page.baseUrl };
    return (mayBeThread ? readThread(survey) : undefined) ?? (mayHaveComments ? readComments(survey) : undefined);
  },
};
