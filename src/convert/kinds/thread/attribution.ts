// Gives posts their authors and dates, by the lines of the template that stand in all of them.
import { hasClock, yearIn } from '../dates.js';
import { bestOf } from '../lists.js';
import { commonAncestor, contains, within, type Part } from '../parts.js';
import { NAMED_AUTHOR, type Mark, type Marks } from './marks.js';

export interface Post {
  /** What its author wrote. Where the template gives that no box of its own, it holds the marks too. */
  readonly body: Part;
  /** The siblings that make up the post: its header, its author's card, its body and its buttons. */
  readonly record: readonly Part[];
  /** Quotes and attachments that stand beside the body. */
  readonly extras: readonly Part[];
  readonly author?: Mark;
  readonly date?: Mark;
}

export type Place = Pick<Post, 'body' | 'record' | 'extras'>;

/** How many of a post's texts are tried as its author, or its date. */
const MAX_RIVALS = 40;

/** The marks that one line of the template made. */
interface Line {
  readonly posts: Set<number>;
  readonly texts: Set<string>;
}

function linesOf(options: readonly (readonly Mark[])[]): Map<number, Line> {
  const lines = new Map<number, Line>();
  options.forEach((marks, at) => {
    for (const { shape, text } of marks) {
      const line = lines.get(shape) ?? lines.set(shape, { posts: new Set(), texts: new Set() }).get(shape)!;
      line.posts.add(at);
      line.texts.add(text);
    }
  });
  return lines;
}

/** The same words in the same place are a button's or a label's, unless the markup calls them a name. */
const isFixed = ({ weight }: Mark, { posts, texts }: Line): boolean =>
  weight < NAMED_AUTHOR && posts.size > 1 && texts.size === 1;

type Merit = (mark: Mark, line: Line, rivals: readonly Mark[]) => number;

/** Names vary more than ranks, and more than "online" and "offline". */
const meritOfAuthor: Merit = (mark, line, rivals) => {
  const { element, parent } = mark.part;
  const isStated = element.attribs.itemprop === 'url' || parent?.element.attribs.itemprop === 'author';
  const variety = line.texts.size > 1 || line.posts.size === 1 ? 2 + Math.min(1, line.texts.size / line.posts.size) : 0;
  return Number(mark.part === rivals[0]!.part) + Number(isStated) + variety - (isFixed(mark, line) ? 4 : 0);
};

/** People join before they post, whatever the label beside the date says. */
const meritOfDate: Merit = (mark, _, rivals) => {
  const year = hasClock(mark.text) ? NaN : yearIn(mark.text);
  const isEarlier = year > 0 && rivals.some(({ text, weight }) => weight >= mark.weight && yearIn(text) > year);
  return Number(mark === rivals[0]) - (isEarlier ? 2 : 0);
};

/** Picks one mark for each post. The right line of the template is in every post, and near the body. */
function choose(
  places: readonly Place[],
  options: readonly (readonly Mark[])[],
  lines: ReadonlyMap<number, Line>,
  meritOf: Merit,
): (Mark | undefined)[] {
  return options.map((all, at) => {
    const { body } = places[at]!;
    const marks = all.slice(0, MAX_RIVALS);
    return bestOf(marks, (mark) => {
      const line = lines.get(mark.shape)!;
      const distance = body.depth - commonAncestor(body, mark.part).depth;
      return mark.weight + meritOf(mark, line, marks) + (3 * line.posts.size) / places.length - distance / 3;
    });
  });
}

function marksIn({ record }: Place, marks: readonly Mark[]): Mark[] {
  return record.reduce<Mark[]>((found, part) => found.concat(within(marks, part)), []);
}

/** Gives each place its author and date, from among the marks that `isOwn` lets it have. */
export function attribute(
  places: readonly Place[],
  marks: Marks,
  isOwn: (mark: Mark, place: Place) => boolean,
): Post[] {
  const optionsAmong = (all: readonly Mark[]): Mark[][] =>
    places.map((place) => marksIn(place, all).filter((mark) => isOwn(mark, place)));
  const names = optionsAmong(marks.authors);
  const stamps = optionsAmong(marks.dates);
  const lines = linesOf(names);
  const chosen = choose(places, names, lines, meritOfAuthor);
  const usual = commonest(chosen);
  const authors = chosen.map((mark) =>
    mark && isFixed(mark, lines.get(mark.shape)!) && mark.shape !== usual ? undefined : mark,
  );
  const dates = choose(places, stamps, linesOf(stamps), meritOfDate);
  return places.map(({ body, record, extras }, at) => ({ body, record, extras, author: authors[at], date: dates[at] }));
}

export const isBeside = ({ part }: Mark, { body, extras }: Place): boolean =>
  !contains(body, part) && !extras.some((extra) => contains(extra, part));
export const hasNamedAuthor = ({ author }: Pick<Post, 'author'>): boolean => (author?.weight ?? 0) >= NAMED_AUTHOR;

/** The shape that most of the marks have, if several do. */
export function commonest(marks: readonly (Mark | undefined)[]): number | undefined {
  const counts = new Map<number, number>();
  for (const mark of marks) if (mark) counts.set(mark.shape, (counts.get(mark.shape) ?? 0) + 1);
  const shape = bestOf([...counts.keys()], (one) => counts.get(one)!);
  return shape !== undefined && counts.get(shape)! > 1 ? shape : undefined;
}
