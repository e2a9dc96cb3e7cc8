// Finds posts as a family of like parts, each of which has an author and a date to itself.
import { Role } from '../../extract/roles.js';
import { tagSet } from '../../html/markup.js';
import { familiesOf, shapeAndIdOf } from '../families.js';
import { bestOf, countOf, mostOf, ranked, sumOf } from '../lists.js';
import { ancestry, closest, contains, countWithin, firstFrom, inOrder, within, type Part } from '../parts.js';
import { attribute, commonest, isBeside, hasNamedAuthor, type Place, type Post } from './attribution.js';
import { type Mark, type Marks } from './marks.js';

const MAX_FAMILIES = 30;
/** How many rows or boxes beside its body a post's header may take. */
const MAX_HEADER_PARTS = 4;
const MAX_ROW_SIZE = 8;
/** How far from its body a post's record may reach. */
const MAX_CLIMB = 9;
/** A box inside the body is the true body when it has this share of the prose. */
const TRUE_BODY_SHARE = 0.55;
/** Selected prose of this size before the true body is part of the post. */
const MIN_LEAD_SIZE = 12;
const FULLER_WORTH = 0.6;
const BODY_NAME = /content|body|text|message|msg|cooked|prose|copy/i;
const CARD_NAME = /user|author|profile|poster|member/i;
const NO_BODY = Role.heading | Role.link | Role.control | Role.media | Role.emphasis;
const GROUPING_TAGS = tagSet('tr tbody table ul ol dl');
const EXTRA_NAME = /attach|quote|poll/i;

/** Leaves out the page's own wrappers that share the family's name, and then quotes within its members. */
function outermost(family: readonly Part[]): Part[] {
  let end = 0;
  return family.filter((part) => {
    if (part.at < end || countWithin(family, part) - 1 >= Math.max(2, family.length / 2)) return false;
    end = part.end;
    return true;
  });
}

/** Gives each body the largest box that holds no other, and the rows beside that if its date stands there. */
function placesOf(bodies: readonly Part[], scope: Part, { authors, dates }: Marks): Place[] {
  const datesIn = (part: Part): number => countWithin(dates, part);
  const isNameRow = (part: Part | undefined): part is Part =>
    !!part &&
    part.size <= MAX_ROW_SIZE &&
    countWithin(authors, part) > 0 &&
    datesIn(part) === 0 &&
    countWithin(bodies, part) === 0;
  let side = 0;
  /** Where the date stands under the text, the name may still stand over it, in rows of this shape. */
  let nameRow: number | undefined;
  return bodies.map((body) => {
    const isOwn = (part: Part): boolean =>
      part.depth >= Math.max(scope.depth, body.depth - MAX_CLIMB) && countWithin(bodies, part) === 1;
    const top = ancestry(body, isOwn).at(-1) ?? body;
    if (top === scope || datesIn(top) > datesIn(body)) return { body, record: [top], extras: [] };
    const siblings = top.parent!.children;
    const at = firstFrom(siblings, top.at);
    const above = at > 0 ? siblings[at - 1] : undefined;
    for (const step of side ? [side] : [-1, 1]) {
      const record = [top];
      if (
        !side &&
        step > 0 &&
        isNameRow(above) &&
        siblings.slice(at + 1).some((part) => part.shape === above.shape && isNameRow(part))
      )
        nameRow = above.shape;
      for (
        let next = at + step;
        next >= 0 && next < siblings.length && record.length <= MAX_HEADER_PARTS;
        next += step
      ) {
        const sibling = siblings[next]!;
        // Once the date is in, only a small box can still belong to the header.
        const isDated = record.some((part) => part !== top && datesIn(part) > 0);
        if (
          countWithin(bodies, sibling) > 0 ||
          (isDated && (sibling.size > MAX_ROW_SIZE || datesIn(sibling) > 0 || sibling.shape === nameRow))
        )
          break;
        record.push(sibling);
      }
      if (!record.some((part) => part !== top && datesIn(part) > 0)) continue;
      side = step;
      if (above?.shape === nameRow && isNameRow(above)) record.push(above);
      return { body, record: record.sort(inOrder), extras: [] };
    }
    return { body, record: [top], extras: [] };
  });
}

/** The posts that one template made. One mark in its usual place is enough, since a deleted account leaves no name. */
function marked(posts: readonly Post[]): Post[] {
  const whole = posts.filter(({ author, date }) => author && date);
  if (posts.length === 1) return whole;
  const authorShape = commonest(whole.map(({ author }) => author));
  const dateShape = commonest(whole.map(({ date }) => date));
  const isSure = (post: Post): boolean =>
    hasNamedAuthor(post) && post.body.prose > 1 && (post.date?.weight ?? 0) > 1 && BODY_NAME.test(post.body.names);
  const regular = posts.filter(
    ({ author, date }) =>
      (date && date.shape === dateShape) ||
      (author && author.shape === authorShape && (date ?? hasNamedAuthor({ author }))),
  );
  if (dateShape === undefined || (authorShape === undefined && !regular.every(hasNamedAuthor)))
    return whole.length === 2 && whole.every(isSure) ? whole : [];
  // The opening post may have a header of its own make.
  return whole[0] && !regular.includes(whole[0]) && isSure(whole[0]) && whole[0].body.at < regular[0]!.body.at
    ? [whole[0], ...regular]
    : regular;
}

/** Where each body is one table of the same make, the cell that has the text. */
function mainCellsOf(bodies: readonly Part[]): Part[] | undefined {
  const cellsIn = (part: Part): Part[] =>
    part.children.flatMap((child) => (child.roles & Role.cell ? child : cellsIn(child)));
  const tables = bodies.map(({ children, size }) =>
    children.find((child) => child.roles & Role.table && child.size > size - 1),
  );
  if (bodies.length < 2 || !tables.every((table) => table !== undefined)) return undefined;
  const cells = tables.map(cellsIn);
  if (cells.some(({ length }) => length !== cells[0]!.length)) return undefined;
  const places = cells[0]!.map((_, at) => cells.map((own) => own[at]!));
  return bestOf(places, (place) => sumOf(place, ({ prose }) => prose));
}

/** Steps into the box that every body has, which leaves the header and an unnamed signature outside. */
function narrowed(places: readonly Place[], { dates }: Marks): readonly Place[] {
  const isLead = (part: Part): boolean =>
    part.kept > MIN_LEAD_SIZE * (countWithin(dates, part) > 0 ? 3 : 1) && !(part.roles & Role.heading);
  for (;;) {
    const bodies = places.map(({ body }) => body);
    const shapes = new Set(bodies[0]!.children.filter(mayBeBody).map(shapeAndIdOf));
    const cores = [...shapes]
      .map((shape) => bodies.map(({ children }) => children.filter((child) => shapeAndIdOf(child) === shape)))
      .filter((found) => found.every(({ length }) => length === 1))
      .map((found) => found.flat())
      .find((found) => {
        const shares = found.map(({ prose }, at) => (prose + 1) / (bodies[at]!.prose + 1));
        const isMarked = found.every(({ names }) => BODY_NAME.test(names) && !/quote(?!Container)/i.test(names));
        const least = isMarked
          ? bodies.length > 1
            ? TRUE_BODY_SHARE / 2
            : TRUE_BODY_SHARE
          : bodies.length > 2
            ? TRUE_BODY_SHARE + 0.2
            : 0.99;
        return sumOf(shares, Number) >= least * shares.length && sumOf(found, ({ prose }) => prose) > 0;
      });
    if (!cores) {
      const cells = mainCellsOf(bodies);
      if (!cells) return places;
      places = places.map(({ record, extras }, at) => ({ body: cells[at]!, record, extras }));
      continue;
    }
    places = places.map(({ body, record, extras }, at) => ({
      body: cores[at]!,
      record,
      extras: [
        ...extras,
        ...body.children.filter(
          (child) => child !== cores[at] && (isExtra(child) || (child.at < cores[at]!.at && isLead(child))),
        ),
      ],
    }));
  }
}

const isExtra = ({ roles, names, isTrimming, link, size }: Part): boolean =>
  !isTrimming && !link && size > 2 && roles & Role.block
    ? (roles & (Role.quote | Role.code)) !== 0 || EXTRA_NAME.test(names)
    : false;

function mayBeBody({ roles, isTrimming, link, names, element: { name } }: Part): boolean {
  if (roles & NO_BODY || isTrimming || link || GROUPING_TAGS.has(name)) return false;
  return names !== '' || ((roles & Role.block) !== 0 && !(roles & (Role.paragraph | Role.quote)));
}

export const proseInBodies = (posts: readonly Post[]): number => sumOf(posts, ({ body }) => body.prose);

/** Many posts count for more than one long one, and what the markup calls a text for more than an author's card. */
function worthOf(posts: readonly Post[]): number {
  return sumOf(posts, (post) => {
    const { prose, kept, names, roles, children } = post.body;
    const isCard =
      CARD_NAME.test(names) || roles & Role.aside || children.some((child) => child.roles & Role.definitions);
    const byName = isCard && !/content|body|text/i.test(names) ? 0.2 : BODY_NAME.test(names) ? 1.5 : 1;
    return (
      Math.sqrt(prose + kept) *
      byName *
      (hasNamedAuthor(post) ? 1 : (post.author?.weight ?? 0) > 0 ? 0.6 : 0.3) *
      ((post.date?.weight ?? 0) < 0 ? 0.5 : 1)
    );
  });
}

function withExtras({ body, record, author, date }: Post): Place {
  const isFree = (part: Part): boolean =>
    !(author && contains(part, author.part)) && !(date && contains(part, date.part));
  const extras: Part[] = [];
  for (let inner = body; inner.depth > record[0]!.depth; inner = inner.parent!)
    for (const part of inner.parent!.children) if (part !== inner && isExtra(part) && isFree(part)) extras.push(part);
  return { body, record, extras };
}

function withBodies(family: readonly Part[], scope: Part, marks: Marks): Post[] {
  const places = placesOf(outermost(family), scope, marks);
  const hasDateBeside = ({ body, record }: Place): boolean =>
    sumOf(record, (part) => countWithin(marks.dates, part)) > countWithin(marks.dates, body);
  if (countOf(places, hasDateBeside) < Math.min(2, family.length)) return [];
  const found = marked(attribute(places, marks, isBeside));
  // A box with such a header inside it is a whole post, and the header beside it is its neighbour's.
  const hasOwnHeader = ({ body, date }: Post): boolean =>
    within(marks.dates, body).some(
      ({ shape, part }) => shape === date?.shape && !(part.context & ~body.context & Role.quote),
    );
  if (mostOf(found, hasOwnHeader)) return [];
  // Like siblings with no marks of their own are paragraphs of one post.
  const parents = new Set(found.map(({ body }) => body.parent));
  const strays = countOf(family, ({ parent }) => parents.has(parent)) - found.length;
  return found.length === 0 || strays > found.length / 4
    ? []
    : marked(attribute(narrowed(found.map(withExtras), marks), marks, isBeside));
}

/** For templates that set the text straight after the header, in one box. Replies may nest in it. */
function withoutBodies(family: readonly Part[], marks: Marks): Post[] {
  const places = family
    .filter((part) => countWithin(marks.dates, part) > 0)
    .map((body) => ({ body, record: [body], extras: [] }));
  if (places.length < Math.min(2, family.length)) return [];
  const members = new Set(family);
  const isOwn = ({ part }: Mark, { body }: Place): boolean =>
    !(part.context & ~body.context & Role.quote) && closest(part, (one) => members.has(one)) === body;
  return marked(attribute(places, marks, isOwn));
}

/** A family that misses a post, as when a quote splits its text in two, gives way to a nearly as good one that has all. */
function fullestFirst(families: readonly Post[][]): Post[][] {
  const [best = []] = families;
  const dates = best.map(({ date }) => date);
  const fuller = families.find((posts) => {
    if (posts.length <= best.length || worthOf(posts) < FULLER_WORTH * worthOf(best)) return false;
    const own = new Map(posts.map((post) => [post.date, post.body]));
    return best.every(
      ({ body }, at) =>
        own.has(dates[at]) && contains(own.get(dates[at])!, body) && own.get(dates[at])!.size < body.size + 1,
    );
  });
  return fuller ? [fuller, ...families.filter((posts) => posts !== fuller)] : [...families];
}

/** The families of posts in `scope` that have at least `least` members, the likeliest first. */
export function postFamilies(all: readonly Part[], scope: Part, marks: Marks, least: number): Post[][] {
  if (countWithin(marks.dates, scope) < least) return [];
  const families = ranked(familiesOf(all.slice(scope.at + 1, scope.end).filter(mayBeBody), least), (family) =>
    sumOf(family, ({ prose }) => Math.sqrt(prose)),
  ).slice(0, MAX_FAMILIES);
  const readBy = (read: (family: Part[]) => Post[]): Post[][] =>
    ranked(
      families.map(read).filter((posts) => posts.length >= least && proseInBodies(posts) > 0),
      worthOf,
    );
  const boxed = fullestFirst(readBy((family) => withBodies(family, scope, marks)));
  const loose = readBy((family) => withoutBodies(family, marks)).at(0);
  const best = boxed.at(0) ?? [];
  return loose && worthOf(loose) > (loose.length > 1.5 * best.length ? 1 : 3) * worthOf(best)
    ? [loose, ...boxed]
    : boxed;
}
