import { isTag, isText, type ChildNode } from 'domhandler';
import { Role } from '../../extract/roles.js';
import { labelOf } from '../../html/markup.js';
import { oneLine } from '../../text/spaces.js';
import { dateIn, isStamp, hasClock, hasDate, hasYear, TIME_TAGS, wordedDateIn } from '../dates.js';
import { shapeAround } from '../families.js';
import { groupsOf } from '../lists.js';
import { hrefOf, inOrder, within, type Label, type Part, type Parts } from '../parts.js';

/** A text that may be a post's author, or its date. */
export interface Mark {
  readonly part: Part;
  /** The number of its part. */
  readonly at: number;
  readonly node: ChildNode;
  readonly text: string;
  /** How well its own markup speaks for it. */
  readonly weight: number;
  /** Equal for the marks that one line of a template made. */
  readonly shape: number;
}

/** Each list is in document order. */
export interface Marks {
  readonly authors: readonly Mark[];
  readonly dates: readonly Mark[];
}

/** From this weight on, the markup itself says that a text is a person's name. */
export const NAMED_AUTHOR = 3;

const AUTHOR_NAME =
  /auth?or|user|poster|member|nick|creator|byline|profile|commenter|sender|account|\bfn\b|\bname\b|\bfrom\b/i;
const EXACT_AUTHOR_NAME =
  /(?:user|author|display|nick|poster|account|member)[-_]*(?:name|link)|\b(?:author|fn|name|creator)(?:\s|$)/i;
const NO_AUTHOR_NAME =
  /title|rank|badge|avatar|status|flair|reput|(?<!ac)count|reply-?link|score|role|level|banner|location|like|edit|mention|says/i;
const RANK_NAME = /(?:user|member|author|poster)[-_]*title|rank|badge/i;
const UNREAD_NAME = /sr-only|hidden|reader|button/i;
const PROFILE =
  /(?:^|[/?&;=])(?:u|uid|users?|members?|memberlist|profiles?|people|author|space-uid)(?:[/=.?;-]|$)|\/[~@]\w|^mailto:/i;
const DATE_NAME = /date|time(?!line)|\bago\b|\bage\b|created|posted|when/i;
const OTHER_DATE_NAME = /edit|revisions|modif|join|regist|since|last-?(?:seen|activ|visit)/i;
/** The header of a mail has the same names in every language. */
const SENDER = /^From\s*:?$/;
const NO_MARK = Role.code | Role.dialog;
const MAX_NAME_LENGTH = 40;
/** A name has at most four. */
const TOO_MANY_WORDS = /^(?:[^ ]* ){4}/;
const MAX_DATE_LENGTH = 40;

const isTime = (part: Part | undefined): boolean => !!part && TIME_TAGS.includes(part.element.name);
const namesAround = ({ names, parent }: Part): string =>
  `${names} ${parent?.names ?? ''} ${parent?.parent?.names ?? ''}`;

function asDateMark(part: Part, node: ChildNode, shown: string): Mark {
  const { datetime, content, title = part.parent?.element.attribs.title ?? '' } = part.element.attribs;
  // "3 hours ago" is wrong by tomorrow.
  const exact = /^\d{4}-\d\d-\d\d/.exec(datetime ?? content ?? title)?.[0] ?? (hasYear(title) ? dateIn(title) : '');
  const text = /^\S{10}T\d/.test(shown) ? shown.slice(0, 10) : hasYear(shown) ? shown : exact || shown;
  const isOther =
    OTHER_DATE_NAME.test(namesAround(part) + hrefOf(part)) ||
    (part.context & Role.definitions && part.element.name !== 'dt');
  const weight =
    Number(isTime(part) || DATE_NAME.test(part.names)) +
    Number(hasClock(shown) || datetime !== undefined) * 2 +
    Number(part.link !== undefined) -
    (isOther ? 4 : 0) -
    (shown ? 0 : 2);
  return { part, at: part.at, node, text, weight, shape: shapeAround(part) };
}

const spacedTextOf = ({ element }: Part): string =>
  oneLine(
    element.children
      .map((child) => (isTag(child) ? ` ${labelOf(child) ?? ''} ` : isText(child) ? child.data : ''))
      .join(''),
  ).replace(/ ([,.])/g, '$1');

function dateMarkOf({ part, node, text }: Label, language: string | undefined): Mark | undefined {
  const hasDigit = /\p{Nd}/u.test(text);
  if (!hasDigit && text.length > MAX_DATE_LENGTH / 2) return undefined;
  // What follows in brackets is the date of an edit, or a time zone.
  const line = hasDigit ? oneLine(text).replace(/(\d.*\d) ?\((?!\p{L}\)).*/u, '$1') : oneLine(text);
  if (!hasDigit || !hasDate(line)) {
    const relative = wordedDateIn(line, language);
    const isShortNumber = hasDigit && line.length < MAX_DATE_LENGTH / 2 && /\d/.test(line);
    const isNamed =
      isShortNumber && /\p{L}|\d[-/]\d/u.test(line) && DATE_NAME.test(`${part.names} ${part.parent?.names}`);
    const isTitled = isShortNumber && isStamp(part.link?.element ?? part.element);
    return relative || isNamed || isTitled ? asDateMark(part, node, relative ?? line) : undefined;
  }
  // The day and the time may stand in elements of their own.
  const wholes = hasYear(line) && hasClock(line) ? [] : [part, part.parent ?? part];
  const whole = wholes
    .filter(({ children }) => children.every(({ link }) => link === part.link))
    .map(spacedTextOf)
    .find((one) => one.length <= MAX_DATE_LENGTH && hasYear(one) && hasClock(one));
  const date = dateIn(whole ?? line);
  return date.length <= MAX_DATE_LENGTH ? asDateMark(part, node, date) : undefined;
}

/** A moderator's name has a wrapper for its colour, which the others' have not. */
function unstyled(part: Part): Part {
  const isWrapper = ({ roles, parent, size }: Part): boolean =>
    !(roles & Role.block) && parent?.size === size && !(parent.roles & Role.block);
  while (isWrapper(part) && part.link !== part) part = part.parent!;
  return part;
}

const isName = (text: string): boolean =>
  text.length <= MAX_NAME_LENGTH &&
  !TOO_MANY_WORDS.test(text) &&
  /\p{L}.|.\p{L}|\p{Lo}/u.test(text) &&
  !/[:：?？。]$|:\/\/|^[#(]|^v?\d+[. ]/.test(text);

function authorMarkOf({ part, node, text, before }: Label): Mark | undefined {
  if (part.context & Role.control || (part.isTrimming && UNREAD_NAME.test(namesAround(part)))) return undefined;
  const isSender = SENDER.test(before);
  const name = oneLine(isSender ? text.replace(/<.*|^:/g, '') : text).replace(/^(?:by |[-–—] )| ?[,·•|]$/gi, '');
  if (!isName(name)) return undefined;
  const own = `${part.names} ${part.link?.names ?? ''} ${part.link?.element.attribs.rel ?? ''}`;
  const isNamed = AUTHOR_NAME.test(`${own} ${namesAround(part)}`);
  const isProfile = PROFILE.test(hrefOf(part));
  const isSetOff = part.link !== undefined || (part.context & (Role.emphasis | Role.heading)) !== 0;
  const weight =
    (isSender ? 6 : 0) +
    (isProfile ? 3 : 0) +
    (isNamed ? 2 : 0) +
    (EXACT_AUTHOR_NAME.test(own) ? 2 : EXACT_AUTHOR_NAME.test(part.parent?.names ?? '') ? 1 : 0) +
    Number(isSetOff) -
    (/#|^javascript:/.test(hrefOf(part)) && !isProfile ? 2 : 0) -
    (!part.link && RANK_NAME.test(part.parent?.names ?? '') ? 2 : 0) -
    (NO_AUTHOR_NAME.test(own) ? 4 : 0);
  // The word before a name, as in "by <b>Ana</b>".
  const isJoint =
    !isSetOff && /^\p{Ll}+$/u.test(name) && !!node.next && isTag(node.next) && /^\D+$/.test(labelOf(node.next) ?? '');
  return weight < 0
    ? undefined
    : { part, at: part.at, node, text: name, weight: isJoint ? 0 : weight, shape: shapeAround(unstyled(part)) };
}

/** The texts that stand where the template puts its dates, such as "yesterday". */
function datesByPlace(dates: readonly Mark[], others: readonly Label[]): Mark[] {
  const dated = new Set(dates.map(({ part }) => part));
  const byShape = groupsOf(dates, ({ shape }) => shape);
  const rest = others.filter(
    ({ part, text }) => part.names !== '' && !dated.has(part) && text.length < MAX_DATE_LENGTH / 2,
  );
  return [...groupsOf(rest, ({ part }) => shapeAround(part))]
    .filter(([shape, { length }]) => (byShape.get(shape)?.length ?? 0) > length)
    .flatMap(([, labels]) => labels.map(({ part, node, text }) => asDateMark(part, node, oneLine(text))));
}

/** In lines such as "Posted by Ana on 3 May 2020", the name is what varies before the date. */
function authorsInLines(dates: readonly Mark[]): Mark[] {
  const wordsBefore = ({ node, text }: Mark): string[] => {
    const line = isText(node) ? oneLine(node.data) : '';
    return line.slice(0, Math.max(0, line.indexOf(text))).match(/\S+/g) ?? [];
  };
  return [...groupsOf(dates, ({ shape }) => shape).values()].flatMap((marks) => {
    const lines = marks.map(wordsBefore);
    const [first = []] = lines;
    const isShared = (at: number): boolean => lines.every((words) => words.at(at) === first.at(at));
    const start = first.findIndex((_, at) => !isShared(at));
    const end = first.findIndex((_, at) => !isShared(-1 - at));
    // What varies right before the date is the day of the week.
    if (start < 0 || end < 1) return [];
    return marks
      .map(({ part, at, node, shape }, index) => ({
        part,
        at,
        node,
        text: lines[index]!.slice(start, -end).join(' '),
        weight: 1,
        shape,
      }))
      .filter(({ text }) => isName(text));
  });
}

/** A script will write its tooltip into it. */
const isEmptyStamp = ({ size, names, element }: Part): boolean =>
  size === 0 && !!element.attribs.title && DATE_NAME.test(names) && hasYear(element.attribs.title);

export function marksOf({ all, labels }: Parts, scope: Part, language: string | undefined): Marks {
  const dates = within(all, scope)
    .filter((part) => !(part.context & NO_MARK) && (isTime(part) || isEmptyStamp(part)))
    .map((part) => asDateMark(part, part.element, oneLine(labelOf(part.element) ?? '')))
    .filter(({ text }) => text);
  const others = within(labels, scope).filter((label) => {
    const { part } = label;
    if (part.context & NO_MARK || isTime(part) || isTime(part.parent)) return false;
    const date = dateMarkOf(label, language);
    if (date) dates.push(date);
    return !date;
  });
  const placed = datesByPlace(dates, others);
  const taken = new Set(placed.map(({ node }) => node));
  const authors = others
    .filter(({ node }) => !taken.has(node))
    .map(authorMarkOf)
    .filter((mark) => mark !== undefined);
  return { authors: [...authors, ...authorsInLines(dates)].sort(inOrder), dates: [...dates, ...placed].sort(inOrder) };
}
