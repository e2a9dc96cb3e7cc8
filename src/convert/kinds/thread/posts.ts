// Finds posts as a family of like parts, each of which has an author and a date to itself.
import { Role } from '../../extract/roles.js';
import {
  ancestry,
  commonAncestor,
  contains,
  familiesOf,
  firstFrom,
  shapeOf,
  sumOf,
  within,
  type Part,
} from '../parts.js';
import { NAMED_AUTHOR, type Mark, type Marks } from './marks.js';

export interface Post {
  /** What its author wrote. Where the template gives that no box of its own, it holds the marks too. */
  readonly body: Part;
  /** The siblings that make up the post: its header, its author's card, its body and its buttons. */
  readonly record: readonly Part[];
  /** Quotes and attachments that stand beside the body. */
  readonly extras?: readonly Part[];
  readonly author?: Mark;
  readonly date?: Mark;
}

type Place = Pick<Post, 'body' | 'record' | 'extras'>;

const MAX_FAMILIES = 30;
/** How many rows or boxes beside its body a post's header may take. */
const MAX_HEADER_PARTS = 4;
/** How far from its body a post's record may reach. */
const MAX_CLIMB = 9;
/** A box inside the body is the true body when it has this share of the prose. */
const CORE_SHARE = 0.55;
/** Selected prose of this size before the true body is part of the post. */
const MIN_LEAD_SIZE = 12;
const BODY_NAME = /content|body|text|message|msg|cooked|prose|copy/i;
const CARD_NAME = /user|author|profile|poster|member/i;
const NO_BODY = Role.heading | Role.link | Role.control | Role.media | Role.emphasis;
const EXTRA_NAME = /attach|quote|poll/i;

const atOf = ({ at }: Part): number => at;
const markAt = ({ part }: Mark): number => part.at;
const countWithin = <Item>(items: readonly Item[], { at, end }: Part, numberOf: (item: Item) => number): number =>
  firstFrom(items, end, numberOf) - firstFrom(items, at, numberOf);

/** Leaves out the page's own wrappers that share the family's name, and then quotes within its members. */
function outermost(family: readonly Part[]): Part[] {
  let end = 0;
  return family.filter((part) => {
    if (part.at < end || countWithin(family, part, atOf) - 1 >= Math.max(2, family.length / 2)) return false;
    end = part.end;
    return true;
  });
}

/** Gives each body the largest box that holds no other, and the rows beside that if its date stands there. */
function placesOf(bodies: readonly Part[], scope: Part, { dates }: Marks): Place[] {
  const datesIn = (part: Part): number => countWithin(dates, part, markAt);
  let side = 0;
  return bodies.map((body) => {
    const isOwn = (part: Part): boolean =>
      part.depth >= Math.max(scope.depth, body.depth - MAX_CLIMB) && countWithin(bodies, part, atOf) === 1;
    const top = ancestry(body, isOwn).at(-1) ?? body;
    if (top === scope || datesIn(top) > datesIn(body)) return { body, record: [top] };
    const siblings = top.parent!.children;
    const at = firstFrom(siblings, top.at, atOf);
    for (const step of side ? [side] : [-1, 1]) {
      const record = [top];
      for (let next = at + step; siblings[next] && record.length <= MAX_HEADER_PARTS; next += step) {
        const sibling = siblings[next]!;
        // Once the date is in, only a small box can still belong to the header.
        const isDated = record.some((part) => part !== top && datesIn(part) > 0);
        if (countWithin(bodies, sibling, atOf) > 0 || (isDated && (sibling.size > 8 || datesIn(sibling) > 0))) break;
        record.push(sibling);
      }
      if (!record.some((part) => part !== top && datesIn(part) > 0)) continue;
      side = step;
      return { body, record: record.sort((a, b) => a.at - b.at) };
    }
    return { body, record: [top] };
  });
}

/** Picks one mark for each post. The right line of the template is in every post, near the body, and varies. */
function choose(places: readonly Place[], options: readonly (readonly Mark[])[]): (Mark | undefined)[] {
  const lines = new Map<string, { posts: Set<number>; texts: Set<string> }>();
  options.forEach((marks, at) => {
    for (const { shape, text } of marks) {
      const line = lines.get(shape) ?? lines.set(shape, { posts: new Set(), texts: new Set() }).get(shape)!;
      line.posts.add(at);
      line.texts.add(text);
    }
  });
  // The same word in the same place is a button's or a label's, unless the markup calls it a name.
  const isFixed = ({ shape, weight }: Mark): boolean =>
    weight < NAMED_AUTHOR && lines.get(shape)!.posts.size > 1 && lines.get(shape)!.texts.size === 1;
  const chosen = options.map((marks, at) => {
    const { body } = places[at]!;
    const scoreOf = (mark: Mark): number => {
      const { shape, weight, part } = mark;
      const { posts, texts } = lines.get(shape)!;
      const distance = body.depth - commonAncestor(body, part).depth;
      const isOwn = part.element.attribs.itemprop === 'url' || part.parent?.element.attribs.itemprop === 'author';
      const isFirst = part === marks[0]!.part;
      return (
        weight +
        Number(isFirst) -
        (isFixed(mark) ? 4 : 0) +
        (3 * posts.size) / places.length +
        (texts.size > 1 || posts.size === 1 ? 3 : 0) +
        Number(isOwn) -
        distance / 3
      );
    };
    let [best, bestScore] = [marks[0], -Infinity];
    for (const mark of marks) {
      const score = scoreOf(mark);
      if (score > bestScore) [best, bestScore] = [mark, score];
    }
    return best;
  });
  const usual = commonest(chosen);
  return chosen.map((mark) => (mark && isFixed(mark) && mark.shape !== usual ? undefined : mark));
}

/** Gives each place its author and date, from among the marks that `isOwn` lets it have. */
export function attribute(
  places: readonly Place[],
  marks: Marks,
  isOwn: (mark: Mark, place: Place) => boolean,
): Post[] {
  const pick = (all: readonly Mark[]): (Mark | undefined)[] =>
    choose(
      places,
      places.map((place) =>
        place.record.flatMap((part) => within(all, part, markAt)).filter((mark) => isOwn(mark, place)),
      ),
    );
  const [authors, dates] = [pick(marks.authors), pick(marks.dates)];
  return places.map((place, at) => ({ ...place, author: authors[at], date: dates[at] }));
}

export const isBeside = ({ part }: Mark, { body, extras = [] }: Place): boolean =>
  !contains(body, part) && !extras.some((extra) => contains(extra, part));
export const isNamed = ({ author }: Post): boolean => (author?.weight ?? 0) >= NAMED_AUTHOR;

function commonest(marks: readonly (Mark | undefined)[]): string | undefined {
  const counts = new Map<string, number>();
  for (const mark of marks) if (mark) counts.set(mark.shape, (counts.get(mark.shape) ?? 0) + 1);
  const [shape, count = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  return count > 1 ? shape : undefined;
}

/** The posts that one template made. One mark in its usual place is enough, since a deleted account leaves no name. */
function marked(posts: readonly Post[]): Post[] {
  const whole = posts.filter(({ author, date }) => author && date);
  if (posts.length === 1) return whole;
  const authorShape = commonest(whole.map(({ author }) => author));
  const dateShape = commonest(whole.map(({ date }) => date));
  const isSure = (post: Post): boolean =>
    isNamed(post) && post.body.prose > 1 && (post.date?.weight ?? 0) > 1 && BODY_NAME.test(post.body.names);
  const regular = posts.filter(
    ({ author, date }) => date && (date.shape === dateShape || (author && author.shape === authorShape)),
  );
  if (!dateShape || (!authorShape && !regular.every(isNamed)))
    return whole.length === 2 && whole.every(isSure) ? whole : [];
  // The opening post may have a header of its own make.
  return whole[0] && !regular.includes(whole[0]) && isSure(whole[0]) && whole[0].body.at < regular[0]!.body.at
    ? [whole[0], ...regular]
    : regular;
}

/** Steps into the box that every body has, which leaves the header and an unnamed signature outside. */
function narrowed(places: readonly Place[]): readonly Place[] {
  for (;;) {
    const bodies = places.map(({ body }) => body);
    const shapes = new Set(bodies[0]!.children.filter(mayBeBody).map(coreShapeOf));
    const cores = [...shapes]
      .map((shape) => bodies.map(({ children }) => children.filter((child) => coreShapeOf(child) === shape)))
      .filter((found) => found.every(({ length }) => length === 1))
      .map((found) => found.flat())
      .find((found) => {
        const shares = found.map(({ prose }, at) => (prose + 1) / (bodies[at]!.prose + 1));
        const isMarked = found.every(({ names }) => BODY_NAME.test(names) && !/quote(?!Container)/i.test(names));
        const least = isMarked
          ? bodies.length > 1
            ? CORE_SHARE / 2
            : CORE_SHARE
          : bodies.length > 2
            ? CORE_SHARE + 0.2
            : 0.99;
        return sumOf(shares, Number) >= least * shares.length && sumOf(found, ({ prose }) => prose) > 0;
      });
    if (!cores) return places;
    places = places.map(({ body, record, extras = [] }, at) => ({
      body: cores[at]!,
      record,
      extras: [
        ...extras,
        ...body.children.filter(
          (child) =>
            child !== cores[at] &&
            (isExtra(child) ||
              (child.at < cores[at]!.at && child.kept > MIN_LEAD_SIZE && !(child.roles & Role.heading))),
        ),
      ],
    }));
  }
}

const coreShapeOf = (part: Part): string => shapeOf(part) + (part.element.attribs.id?.replace(/\d.*/, '') ?? '');
const isExtra = ({ roles, names, isTrimming, link, size }: Part): boolean =>
  !isTrimming && !link && size > 2 && roles & Role.block
    ? (roles & (Role.quote | Role.code)) !== 0 || EXTRA_NAME.test(names)
    : false;

function mayBeBody({ roles, isTrimming, link, names, element: { name } }: Part): boolean {
  if (roles & NO_BODY || isTrimming || link || /^(?:t(?:r|body|able)|[uod]l)$/.test(name)) return false;
  return names !== '' || ((roles & Role.block) !== 0 && !(roles & (Role.paragraph | Role.quote)));
}

const proseOf = (posts: readonly Post[]): number => sumOf(posts, ({ body }) => body.prose);

/** Many posts count for more than one long one, and what the markup calls a text for more than an author's card. */
function worthOf(posts: readonly Post[]): number {
  return sumOf(posts, (post) => {
    const { prose, kept, names, roles, children } = post.body;
    const isCard =
      CARD_NAME.test(names) || roles & Role.aside || children.some((child) => child.roles & Role.definitions);
    const byName = isCard && !/content|body|text/i.test(names) ? 0.2 : BODY_NAME.test(names) ? 1.5 : 1;
    return Math.sqrt(prose + kept) * byName * (isNamed(post) ? 1 : 0.5) * ((post.date?.weight ?? 0) < 0 ? 0.5 : 1);
  });
}

function withExtras(post: Post): Post {
  const { body, record, author, date } = post;
  const isFree = (part: Part): boolean =>
    part !== body && ![author, date].some((mark) => mark && contains(part, mark.part));
  const siblings = ancestry(body, (part) => part.depth > record[0]!.depth).flatMap(({ parent }) => parent!.children);
  return { ...post, extras: siblings.filter((part) => isExtra(part) && !contains(part, body) && isFree(part)) };
}

function withBodies(family: readonly Part[], scope: Part, marks: Marks): Post[] {
  const places = placesOf(outermost(family), scope, marks);
  const dates = places.map(({ body, record }) =>
    record.flatMap((part) => within(marks.dates, part, markAt)).filter(({ part }) => !contains(body, part)),
  );
  if (sumOf(dates, ({ length }) => length > 0) < Math.min(2, family.length)) return [];
  const found = marked(attribute(places, marks, isBeside));
  // Like siblings with no marks of their own are paragraphs of one post.
  const parents = new Set(found.map(({ body }) => body.parent));
  const strays = sumOf(family, ({ parent }) => parents.has(parent)) - found.length;
  return found.length === 0 || strays > found.length / 4
    ? []
    : marked(attribute(narrowed(found.map(withExtras)), marks, isBeside));
}

/** For templates that set the text straight after the header, in one box. Replies may nest in it. */
function withoutBodies(family: readonly Part[], marks: Marks): Post[] {
  const members = new Set(family);
  const places = family
    .filter((part) => countWithin(marks.dates, part, markAt) > 0)
    .map((body) => ({ body, record: [body] }));
  if (places.length < Math.min(2, family.length)) return [];
  const isOwn = ({ part }: Mark, { body }: Place): boolean =>
    !(part.context & ~body.context & Role.quote) &&
    ancestry(part, (one) => !members.has(one)).length === part.depth - body.depth;
  return marked(attribute(places, marks, isOwn));
}

/** The families of posts in `scope` that have at least `least` members, the likeliest first. */
export function postFamilies(all: readonly Part[], scope: Part, marks: Marks, least: number): Post[][] {
  if (countWithin(marks.dates, scope, markAt) < least) return [];
  const families = familiesOf(all.slice(scope.at + 1, scope.end).filter(mayBeBody))
    .filter(({ length }) => length >= least)
    .map((family) => ({ family, prose: sumOf(family, ({ prose }) => Math.sqrt(prose)) }))
    .sort((a, b) => b.prose - a.prose)
    .slice(0, MAX_FAMILIES)
    .map(({ family }) => family);
  const ranked = (read: (family: Part[]) => Post[]): Post[][] =>
    families
      .map(read)
      .filter((posts) => posts.length >= least && proseOf(posts) > 0)
      .sort((a, b) => worthOf(b) - worthOf(a));
  const boxed = ranked((family) => withBodies(family, scope, marks));
  const [loose] = ranked((family) => withoutBodies(family, marks));
  return loose && worthOf(loose) > 3 * worthOf(boxed[0] ?? []) ? [loose, ...boxed] : boxed;
}
