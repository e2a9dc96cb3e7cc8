// Tells posts from other things that come with a name and a date, and completes them.
import { Role } from '../../extract/roles.js';
import { textOf } from '../../html/walk.js';
import { oneLine } from '../../text/spaces.js';
import { isMost } from '../lists.js';
import { ancestry, commonAncestor, contains, type Part } from '../parts.js';
import { NAMED_AUTHOR, type Marks } from './marks.js';
import { attribute, isBeside, hasNamedAuthor, type Post } from './attribution.js';
import { proseInBodies } from './posts.js';

const MIN_TITLE_SIZE = 2.5;
/** The least prose that a post has on average, in a family beside the main one. */
const MIN_REMARK_SIZE = 6;
const MIN_OPENING_SIZE = 3;
const MAX_BYLINE_SIZE = 8;
/** A box stands for its parent when it has this share of the text. */
const STAND_IN_SHARE = 0.85;

/** The headings or long links that head the posts, if each has another: so have teasers, reviews and releases. */
export function titlesOf(posts: readonly Post[], all: readonly Part[]): Map<Post, Part> {
  const titles = new Map<Post, Part>();
  for (const post of posts) {
    const { body, record, author, date } = post;
    const isLoose = !!author && contains(body, author.part);
    const isRank = (part: Part): boolean => {
      const card = author && !part.link && !part.children[0]?.link && commonAncestor(part, author.part);
      return !!card && part.at > author.part.at && !contains(card, body) && !(date && contains(card, date.part));
    };
    const isTitle = (part: Part): boolean =>
      (part.roles & Role.heading ? part.size > 0.5 : part.link === part && part.size >= MIN_TITLE_SIZE) &&
      !part.isTrimming &&
      ![author, date].some((mark) => mark && (contains(part, mark.part) || contains(mark.part, part))) &&
      !isRank(part) &&
      !oneLine(textOf(part.element)).includes(author?.text ?? '\n');
    const title = all.slice(record[0]!.at, isLoose ? body.end : body.at).find(isTitle);
    if (title) titles.set(post, title);
  }
  const texts = new Set([...titles.values()].map(({ element }) => oneLine(textOf(element)).replace(/^\S{2,4}: /, '')));
  return texts.size > Math.max(1, posts.length / 2) ? titles : new Map<Post, Part>();
}

/** The smallest box that holds a post's text and its marks. */
export const boxAroundPost = ({ body, author, date }: Post): Part =>
  commonAncestor(commonAncestor(body, author?.part ?? body), date?.part ?? body);

export const spanOf = (posts: readonly Post[]): Part =>
  commonAncestor(boxAroundPost(posts[0]!), boxAroundPost(posts.at(-1)!));

/** Adds the posts of another make that stand among the first family's, as remarks do under answers. */
export function merged([main, ...others]: readonly (readonly Post[])[], all: readonly Part[]): Post[] {
  let posts = [...main!];
  const taken = new Uint8Array(all.length);
  const take = ({ body, author, date }: Post): void => {
    taken.fill(1, body.at, body.end);
    for (const mark of [author, date]) if (mark) taken[mark.part.at] = 1;
  };
  posts.forEach(take);
  const span = spanOf(posts);
  for (const family of others) {
    const free = family.filter((post) => {
      const { at, end } = boxAroundPost(post);
      return hasNamedAuthor(post) && post.date && post.date.weight >= 0 && !taken.subarray(at, end).includes(1);
    });
    if (!isMost(free.length, family) || proseInBodies(free) < MIN_REMARK_SIZE * free.length) continue;
    const isAmong = free.some(({ body }) => contains(span, body)) || contains(spanOf(free), span);
    if (!isAmong || titlesOf(free, all).size > 0) continue;
    const added = free.filter(({ body }) => !(body.context & ~span.context & (Role.aside | Role.navigation)));
    added.forEach(take);
    posts = posts.concat(added.map((post) => ({ ...post, record: [boxAroundPost(post)] })));
  }
  // A post may be shown twice: pinned or previewed, and then in its place.
  const keyOf = ({ author, date, body }: Post): string =>
    body.prose < MIN_REMARK_SIZE ? String(body.at) : `${author?.text} ${date?.text} ${oneLine(textOf(body.element))}`;
  const inOrder = (a: Post, b: Post): number => a.body.at - b.body.at;
  return [...new Map(posts.sort(inOrder).map((post) => [keyOf(post), post])).values()].sort(inOrder);
}

/** The largest parts that lie wholly between two numbers. */
export function partsBetween(all: readonly Part[], from: number, to: number): Part[] {
  const parts = [];
  for (let at = from; at < to;) {
    const part = all[at]!;
    if (part.end <= to) parts.push(part);
    at = part.end <= to ? part.end : at + 1;
  }
  return parts;
}

const heaviest = (parts: readonly Part[]): Part | undefined =>
  parts.reduce<Part | undefined>((best, part) => (part.kept > (best?.kept ?? 0) ? part : best), undefined);

/** The post that the selected text between two numbers makes, as a question does before its answers. */
export function lonePost(all: readonly Part[], marks: Marks, from: number, to: number): Post | undefined {
  const record = partsBetween(all, from, to);
  const stated = all
    .slice(from, to)
    .find(
      ({ element, end, prose }) =>
        end <= to && prose > 0 && /^(?:text|articleBody)$/.test(element.attribs.itemprop ?? ''),
    );
  let body = stated ?? heaviest(record);
  if (!body || (!stated && body.kept < MIN_OPENING_SIZE)) return undefined;
  const holdsMarks = (part: Part): boolean =>
    marks.dates.some((mark) => contains(part, mark.part)) &&
    marks.authors.some((mark) => mark.weight >= NAMED_AUTHOR && contains(part, mark.part));
  for (let inner = heaviest(body.children); inner && !stated; inner = heaviest(body.children)) {
    const isText = inner.roles & (Role.paragraph | Role.quote | Role.list) || !(inner.roles & Role.block);
    const isMain = holdsMarks(body)
      ? inner.kept > body.kept / 2 || body.kept - inner.kept < 15
      : inner.kept >= STAND_IN_SHARE * body.kept && inner.size >= STAND_IN_SHARE * body.size;
    if (!isMain || (isText && body.children.some((part) => part !== inner && part.element.name === inner.element.name)))
      break;
    body = inner;
  }
  const near = ancestry(body, (part) => part.at >= from && part.end <= to).find(holdsMarks);
  const place = { body, record: near ? [near] : record, extras: [] };
  const isLoose = near === body;
  const [post] = attribute(
    [place],
    marks,
    (mark) => (isLoose || isBeside(mark, place)) && !(mark.part.context & Role.navigation),
  );
  const { author, date } = post!;
  // Markup that names nobody may still set a name and a date on a line of their own.
  const isByline = author && date && commonAncestor(author.part, date.part).size <= MAX_BYLINE_SIZE;
  return hasNamedAuthor(post!) || isByline ? post : place;
}
