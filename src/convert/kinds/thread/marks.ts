import type { ChildNode } from 'domhandler';
import { Role } from '../../extract/roles.js';
import { labelOf } from '../../html/markup.js';
import { oneLine } from '../../text/spaces.js';
import { dateIn, hasClock, hasDate, hasYear } from '../dates.js';
import { contains, shapeOf, type Label, type Part, type Parts } from '../parts.js';

/** A text that may be a post's author, or its date. */
export interface Mark {
  readonly part: Part;
  readonly node: ChildNode;
  readonly text: string;
  /** How well its own markup speaks for it. */
  readonly weight: number;
  /** Equal for the marks that one line of a template made. */
  readonly shape: string;
}

/** Each list is in document order. */
export interface Marks {
  readonly authors: readonly Mark[];
  readonly dates: readonly Mark[];
}

/** From this weight on, the markup itself says that a text is a person's name. */
export const NAMED_AUTHOR = 3;

const AUTHOR_NAME = /auth?or|user|poster|member|nick|creator|byline|profile|commenter|sender|\bfn\b|\bname\b|\bfrom\b/i;
const EXACT_AUTHOR_NAME = /(?:user|author|display|nick|poster)[-_]*(?:name|link)|\b(?:author|fn|name|creator)(?:\s|$)/i;
const NO_AUTHOR_NAME =
  /title|rank|badge|avatar|status|flair|reput|count|score|role|level|banner|location|like|edit|mention|says/i;
const RANK_NAME = /title|rank|badge/i;
const PROFILE =
  /(?:^|[/?&;=])(?:u|uid|users?|members?|memberlist|profiles?|people|author|space-uid)(?:[/=.?;-]|$)|\/[~@]\w|^mailto:/i;
const DATE_NAME = /date|time(?!line)|\bago\b|\bage\b|created|posted|when/i;
const OTHER_DATE_NAME = /edit|revisions|modif|join|regist|since|last-?(?:seen|activ|visit)/i;
/** The header of a mail has the same names in every language. */
const SENDER = /^From\s*:?$/;
const NO_MARK = Role.code | Role.dialog;
const MAX_NAME = { length: 40, words: 4 };
const MAX_DATE_LENGTH = 40;

const hrefOf = ({ link }: Part): string => link?.element.attribs.href ?? '';
const shapeAround = (part: Part): string => `${shapeOf(part.parent)}>${shapeOf(part)}`;
const namesAround = ({ names, parent }: Part): string =>
  `${names} ${parent?.names ?? ''} ${parent?.parent?.names ?? ''}`;

function dateMark(part: Part, node: ChildNode, shown: string): Mark {
  const { datetime, content, title = part.parent?.element.attribs.title ?? '' } = part.element.attribs;
  // "3 hours ago" is wrong by tomorrow.
  const exact = /^\d{4}-\d\d-\d\d/.exec(datetime ?? content ?? title)?.[0] ?? (hasYear(title) ? dateIn(title) : '');
  const text = hasYear(shown) ? shown : exact || shown;
  const isOther = OTHER_DATE_NAME.test(namesAround(part) + hrefOf(part)) || part.context & Role.definitions;
  const weight =
    Number(part.element.name === 'time' || DATE_NAME.test(part.names)) +
    Number(hasClock(shown) || datetime !== undefined) * 2 +
    Number(part.link !== undefined) -
    (isOther ? 4 : 0) -
    (shown ? 0 : 2);
  return { part, node, text, weight, shape: shapeAround(part) };
}

function dateOf({ part, node, text }: Label, ago: RegExp): Mark | undefined {
  if (!/\d/.test(text)) return undefined;
  // What follows in brackets is the date of an edit, or a time zone.
  const line = oneLine(text).replace(/(\d.*\d) ?\(.*/, '$1');
  if (!hasDate(line)) {
    const relative = ago.exec(line)?.[0];
    const isNamed =
      line.length < MAX_DATE_LENGTH / 2 &&
      /\p{L}|\d[-/]\d/u.test(line) &&
      DATE_NAME.test(`${part.names} ${part.parent?.names}`);
    return relative || isNamed ? dateMark(part, node, relative ?? line) : undefined;
  }
  // The day and the time may stand in elements of their own.
  const wholes = hasYear(line) && hasClock(line) ? [] : [part, part.parent ?? part];
  const whole = wholes
    .filter(({ children }) => children.every(({ link }) => link === part.link))
    .map(({ element }) => oneLine(labelOf(element) ?? ''))
    .find((one) => one.length <= MAX_DATE_LENGTH && hasYear(one) && hasClock(one));
  const date = dateIn(whole ?? line);
  return date.length <= MAX_DATE_LENGTH ? dateMark(part, node, date) : undefined;
}

function authorOf({ part, node, text }: Label, before: Label | undefined): Mark | undefined {
  const isSender = SENDER.test(before?.text ?? '');
  const name = oneLine(isSender ? text.replace(/<.*|^:/g, '') : text).replace(/^(?:by |[-–—] )| ?[,·•|]$/gi, '');
  if (name.length > MAX_NAME.length || name.split(' ').length > MAX_NAME.words) return undefined;
  if (!/\p{L}.|.\p{L}|\p{Lo}/u.test(name) || /[:：?？。]$|^[#(]|^v?\d+[. ]/.test(name)) return undefined;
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
    (NO_AUTHOR_NAME.test(own) || part.element.name === 'button' ? 4 : 0);
  return weight < 0 ? undefined : { part, node, text: name, weight, shape: shapeAround(part) };
}

export function marksOf({ all, labels }: Parts, scope: Part, ago: RegExp): Marks {
  const authors: Mark[] = [];
  const dates = all.slice(scope.at, scope.end).flatMap((part) => {
    const { name, attribs } = part.element;
    const isEmptyStamp = part.size === 0 && DATE_NAME.test(part.names) && hasYear(attribs.title ?? '');
    if ((name !== 'time' && !isEmptyStamp) || part.context & NO_MARK) return [];
    const mark = dateMark(part, part.element, oneLine(labelOf(part.element) ?? ''));
    return mark.text ? mark : [];
  });
  labels.forEach((label, at) => {
    const { part } = label;
    if (
      !contains(scope, part) ||
      part.context & NO_MARK ||
      part.element.name === 'time' ||
      part.parent?.element.name === 'time'
    )
      return;
    const date = dateOf(label, ago);
    const author = date ? undefined : authorOf(label, labels[at - 1]);
    if (date) dates.push(date);
    if (author) authors.push(author);
  });
  const inOrder = (a: Mark, b: Mark): number => a.part.at - b.part.at;
  return { authors: authors.sort(inOrder), dates: dates.sort(inOrder) };
}
