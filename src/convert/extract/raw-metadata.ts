import { isTag, type AnyNode, type Element } from 'domhandler';
import type { ParsedPage } from '../html/parse.js';
import { textOf } from '../html/walk.js';
import { ELSEWHERE_NAME } from '../vocabulary.js';
import { BYLINE_CLASS, AUTHOR_PAGE, authorIn, linkedAuthorIn } from './byline.js';
import { foreignPostTestOf } from './foreign-posts.js';
import { markedElementsOf } from './marked-elements.js';
import { nameIn, tidy } from './short-text.js';

/** What a page's markup says about it, before one source is preferred to another. */
export interface RawMetadata {
  /** The first value of each `<meta>`, by its lower-case name, and of the page's own elements, by a `<key>`. */
  readonly values: Map<string, string>;
  readonly headings: (string | undefined)[];
  /** The first `<h1>` that is no logo. */
  firstHeading?: Element;
  readonly robots: string[];
}

const MAX_HEADINGS = 5;
const HEADER_REACH = 5;
const DATE_CLASS = /(?:^|\s)(?:(?:post|entry|article|publish(?:ed)?)[-_]+date|date[-_]+published|posted-on)(?:\s|$)/i;
/** Authors and dates in here belong to other pages, or to readers. */
const ELSEWHERE_TAGS = new Set(['svg', 'template', 'nav', 'aside']);
/** In elements after the headline. */
const BYLINE_REACH = 80;
const HOME = /^(?:https?:\/\/[^/]+)?[./]*(?:index\.html?)?$/;

const isLogo = (heading: Element): boolean =>
  [heading.parent, ...heading.children].some((node) => node && isTag(node) && HOME.test(node.attribs.href ?? '#'));

/** A `<time>` dates the page only when it stands with the byline. Elsewhere it may be any event's. */
function isInHeader(time: Element): boolean {
  let at: AnyNode | null = time;
  for (let level = 0; at && isTag(at) && level < HEADER_REACH; level++, at = at.parent)
    if (at.name === 'header' || /byline|meta|post-?date|posted|entry-date/i.test(at.attribs.class ?? '')) return true;
  return false;
}

function isElsewhere(element: Element): boolean {
  for (let at = element.parent; at; at = at.parent) {
    if (!isTag(at) || at.name === 'body' || at.name === 'html') continue;
    if (ELSEWHERE_TAGS.has(at.name) || ELSEWHERE_NAME.test(at.attribs.id ?? at.attribs.class ?? '')) return true;
  }
  return ELSEWHERE_TAGS.has(element.name);
}

function note({ values }: RawMetadata, key: string, read: () => string | undefined): void {
  const value = values.has(key) ? undefined : tidy(read());
  if (value) values.set(key, value);
}

function noteByTag(raw: RawMetadata, node: Element): void {
  const { name, attribs } = node;
  const { headings } = raw;
  if (name === 'meta') {
    for (const key of [attribs.name, attribs.property, attribs['http-equiv']])
      if (key) note(raw, key.toLowerCase(), () => attribs.content);
    if (/^(?:robots|sitemill)$/i.test(attribs.name ?? '')) raw.robots.push(attribs.content ?? '');
  } else if (name === 'html') note(raw, '<html>', () => attribs.lang ?? attribs['xml:lang']);
  else if (name === 'title') note(raw, '<title>', () => textOf(node));
  else if (name === 'h1' && headings.length < MAX_HEADINGS) {
    headings.push(isLogo(node) ? undefined : nameIn(node));
    if (headings.at(-1)) raw.firstHeading ??= node;
  } else if (name === 'link' && /\bcanonical\b/i.test(attribs.rel ?? '')) note(raw, '<canonical>', () => attribs.href);
}

function noteDates(raw: RawMetadata, node: Element): void {
  const { name, attribs } = node;
  const { itemprop, class: names } = attribs;
  const read = (): string | undefined => attribs.datetime ?? attribs.content ?? nameIn(node);
  if (
    itemprop === 'datePublished' ||
    (name === 'time' && (attribs.pubdate !== undefined || names?.includes('publish')))
  )
    note(raw, '<published>', read);
  else if (name === 'time' && raw.headings.length > 0 && !/update|modif/i.test(`${names} ${itemprop}`))
    note(raw, '<time>', () => (isInHeader(node) ? attribs.datetime : undefined));
  else if (names && DATE_CLASS.test(names)) note(raw, '<date>', () => nameIn(node));
  if (itemprop === 'dateModified' || (name === 'time' && /updated|modified/i.test(names ?? '')))
    note(raw, '<modified>', read);
}

function noteAuthor(raw: RawMetadata, node: Element): void {
  const { name, attribs } = node;
  if (attribs.itemprop === 'author' || (name === 'a' && attribs.rel === 'author'))
    note(raw, '<author>', () => attribs.content ?? authorIn(node));
  else if (attribs.class && BYLINE_CLASS.test(attribs.class)) note(raw, '<byline>', () => authorIn(node));
}

function noteAuthorPage(raw: RawMetadata, { elements }: ParsedPage, isOwn: (element: Element) => boolean): void {
  if (!raw.firstHeading) return;
  const start = elements.indexOf(raw.firstHeading) + 1;
  for (const link of elements.slice(start, start + BYLINE_REACH))
    if (link.name === 'a' && AUTHOR_PAGE.test(link.attribs.href ?? '') && !isElsewhere(link) && isOwn(link))
      note(raw, '<author-page>', () => linkedAuthorIn(link));
}

export function readRawMetadata(page: ParsedPage): RawMetadata {
  const raw: RawMetadata = { values: new Map(), headings: [], firstHeading: undefined, robots: [] };
  const isInForeignPost = foreignPostTestOf(page);
  for (const node of markedElementsOf(page).statements) {
    if (isElsewhere(node)) continue;
    noteByTag(raw, node);
    if (isInForeignPost(node)) continue;
    noteDates(raw, node);
    noteAuthor(raw, node);
  }
  noteAuthorPage(raw, page, (link) => !isInForeignPost(link));
  return raw;
}
