import { isTag, isText, type AnyNode, type ChildNode, type Element } from 'domhandler';
import type { Selection } from '../../extract/index.js';
import { isUnseen, Role, rolesOf } from '../../extract/roles.js';
import { labelOf } from '../../html/markup.js';
import { copyOf } from '../../html/node.js';
import { findElements, textOf, walk } from '../../html/walk.js';
import { create } from '../../markdown/repairs/edit.js';
import { oneLine } from '../../text/spaces.js';
import { groupsOf, isMost } from '../lists.js';
import { ancestry, closest, commonAncestor, contains, hrefOf, inOrder, within, type Part } from '../parts.js';
import type { Post } from './attribution.js';

/** The page that the posts stand in. */
export interface Setting {
  readonly all: readonly Part[];
  readonly selection: Selection;
  readonly url: string | undefined;
  readonly baseUrl: string | undefined;
}

const QUOTE_NAME = /(?:^|\s)(?:bb-?code[-_]?)?quote(?:[-_]?(?:box|block|container|main))?(?:\s|$)/i;
/** What a button's link asks the server to do. */
const ACTION =
  /[?&;](?:do|action|mode|replytocom)=|\/(?:reply|quote|report|edit|like|react\w*|bookmark)\b|^javascript:/i;
/** phpBB 2 and vBulletin 3 start a signature so. */
const SIGNATURE_RULE = /^\s*_{17,18}\s*$/;
const POST_NUMBER = /^(?:#|№|No\.)\s?\d+$/;
/** A header has no more text than this. */
const MAX_HEADER_SIZE = 25;
const MAX_DIRECT_REPLIES = 3;
const MAX_FIXTURE_SIZE = 5;
const REPLY_SIGN = '↳ ';

const labelIn = ({ element }: Part): string => oneLine(labelOf(element) ?? '');

const isButton = (part: Part): boolean =>
  part.link === part &&
  part.size < 3 &&
  (hrefOf(part) === '#' || (part.parent!.prose < 1 && !hrefOf(part).includes('//') && ACTION.test(hrefOf(part))));

/** The header and buttons of a post that has them in one box with its text. */
function headerNodesOf({ body, author, date }: Post): AnyNode[] {
  const marks = [author, date].filter((mark) => mark !== undefined).filter(({ part }) => contains(body, part));
  const controls =
    marks.length > 0
      ? body.children.filter(
          (child) => child.size > 0 && child.size < 4 && child.prose === 0 && child.roles & Role.block,
        )
      : [];
  const isHeader = (part: Part): boolean => part !== body && part.size <= MAX_HEADER_SIZE;
  const nodes = marks.map(({ part, node }): AnyNode => ancestry(part, isHeader).at(-1)?.element ?? node);
  // The word between the name and the date, as in "Ana says:".
  const joints = nodes.flatMap(({ next }) =>
    nodes.length > 1 && next && isText(next) && /^.{0,20}[:：]\s*$/.test(next.data.trim()) ? next : [],
  );
  return [...nodes, ...joints, ...controls.map(({ element }) => element)];
}

/** A copy of what a visitor reads in a part. */
function readableCopy(part: Part, { all, selection }: Setting, without: readonly AnyNode[] = []): Element {
  const leftOut = new Map<AnyNode, unknown>(without.map((node) => [node, true]));
  for (const inner of within(all, part).slice(1))
    if (inner.isTrimming || isButton(inner)) leftOut.set(inner.element, true);
  walk(part.element, (node) => {
    if (selection.unwanted.has(node) || (isTag(node) && (isUnseen(node) || rolesOf(node) & Role.hidden)))
      leftOut.set(node, true);
    const isRule = isText(node) && SIGNATURE_RULE.test(node.data);
    for (let rest: ChildNode | null = node; isRule && rest; rest = rest.next) leftOut.set(rest, true);
    return !leftOut.has(node);
  });
  return copyOf(part.element, leftOut);
}

/** Old forums draw a quote as a table of one cell, or of two, one over the other. */
function quoteIfBoxed(table: Element): void {
  const inner = findElements(table, ({ name }) => /^(?:tbody|t[rdh]|pre|code)$/.test(name));
  const count = (tag: string): number => inner.filter(({ name }) => name === tag).length;
  const isCode = count('pre') + count('code') > 0 || inner.some(({ attribs }) => /code/.test(attribs.class ?? ''));
  if (isCode || count('th') > 0 || count('td') !== count('tr') || count('td') > 2 || !/\S/.test(textOf(table))) return;
  table.name = 'blockquote';
  for (const element of inner) [element.name, element.attribs] = ['div', {}];
}

/** A few words in a box of the same class in most posts are the template's, such as "Show all". */
function fixturesOf(posts: readonly Post[]): Set<Part> {
  const boxes = posts.flatMap(({ body }) =>
    body.children.filter(
      ({ names, roles, size }) =>
        names &&
        roles & Role.block &&
        !(roles & (Role.paragraph | Role.quote | Role.code)) &&
        size > 0 &&
        size < MAX_FIXTURE_SIZE &&
        size < body.size,
    ),
  );
  const groups = groupsOf(boxes, (part) => `${part.shape} ${labelIn(part)}`);
  return new Set([...groups.values()].filter(({ length }) => length > 1 && isMost(length, posts)).flat());
}

function copyOfBody(post: Post, leftOut: readonly Part[], setting: Setting): Element {
  const without = [...headerNodesOf(post), ...leftOut.map(({ element }) => element)];
  const copies = [post.body, ...post.extras].sort(inOrder).map((part) => {
    const copy = readableCopy(part, setting, without);
    // The body may be a cell, an item or a blockquote, which it is only in the page's layout.
    return part === post.body && copy.name !== 'pre' ? create('div', copy.children) : copy;
  });
  const body = create('div', copies);
  const isQuote = ({ name }: Element): boolean => name === 'blockquote';
  walk(body, (node) => {
    if (!isTag(node)) return true;
    if (node.name === 'h1') node.name = 'h2';
    const isNamed = node.name === 'div' && QUOTE_NAME.test(node.attribs.class ?? '');
    const parent = node.parent as Element;
    const isWrapped = isQuote(parent) && parent.children.filter(isTag).length === 1;
    if (isNamed && !isWrapped && findElements(node, isQuote).length === 0) node.name = 'blockquote';
    // The line that says who is quoted belongs in the quote.
    if (node.name === 'aside' && QUOTE_NAME.test(node.attribs.class ?? '')) {
      const inner = node.children.filter(isTag).find(isQuote);
      if (inner) [node.name, inner.name] = ['blockquote', 'div'];
    }
    if (node.name === 'table') quoteIfBoxed(node);
    return node.name !== 'pre';
  });
  return body;
}

/** An address with its last segment and its values left out. */
const formOf = ({ pathname, searchParams }: URL): string =>
  pathname.replace(/[^/]+\/?$/, '') + [...searchParams].flatMap(([key, value]) => (value ? key : [])).join();

interface PostLink {
  readonly link: Part;
  readonly isReply: boolean;
}

/** The post's own address and that of the post that it answers, in the page's order. */
function linksOf(post: Post, anchors: ReadonlyMap<string, Post>, { all, url, baseUrl }: Setting): PostLink[] {
  const { body, record, author, date } = post;
  const page = URL.parse(url ?? '');
  const line = closest(date?.part, ({ roles }) => roles & Role.block);
  const isInHeader = (part: Part): boolean => !!line && line.size <= MAX_HEADER_SIZE && contains(line, part);
  const owns: Part[] = [];
  let reply: Part | undefined;
  for (const link of record.flatMap((part) => within(all, part))) {
    if (link.link !== link || link === author?.part.link || ACTION.test(hrefOf(link))) continue;
    if (contains(body, link) && !isInHeader(link)) continue;
    const target = anchors.get(hrefOf(link).split('#')[1] ?? '');
    const address = URL.parse(hrefOf(link), baseUrl);
    const isLikePage =
      isInHeader(link) &&
      !hrefOf(link).startsWith('#') &&
      page &&
      address &&
      formOf(address) === formOf(page) &&
      formOf(page) !== '/';
    const before = link.element.prev;
    // A bare number after words, as in "in reply to 1", is another post's.
    const isAnother =
      isLikePage && /^#?[\d.]+$/.test(labelIn(link)) && before && isText(before) && /\p{L}/u.test(before.data);
    if (link === date?.part.link && hrefOf(link) !== '#') owns.unshift(link);
    else if (target ? target.body.at < body.at : isAnother) reply = link;
    else if (target === post || isLikePage || POST_NUMBER.test(labelIn(link))) owns.push(link);
  }
  const [own] = owns;
  const links = [own && { link: own, isReply: false }, reply && { link: reply, isReply: true }];
  return links.filter((one) => one !== undefined).sort((a, b) => a.link.at - b.link.at);
}

function lineOf({ author, date }: Post, links: readonly PostLink[], answered: Post | undefined): Element[] {
  const linked = (link: Part, text: string): Element => create('a', [text], { href: hrefOf(link) });
  const pieces: (ChildNode | string)[][] = author ? [[create('b', [author.text])]] : [];
  const [own, reply] = [false, true].map((isReply) => links.find((link) => link.isReply === isReply)?.link);
  // The date stands for the permalink, where that keeps the links in order.
  const isDateLinked = date && own && own === links[0]!.link;
  const name = answered?.author?.text;
  if (date) pieces.push([isDateLinked ? linked(own, date.text) : date.text]);
  if (reply) pieces.push([REPLY_SIGN, linked(reply, name ?? (labelIn(reply) || '#'))]);
  else if (name) pieces.push([REPLY_SIGN + name]);
  if (own && !isDateLinked) pieces.push([linked(own, '#')]);
  const line = pieces.flatMap((piece, at) => (at > 0 ? [' · ', ...piece] : piece));
  return line.length > 0 ? [create('p', line)] : [];
}

/** For each post, the one that it is nested in. */
function parentsOf(posts: readonly Post[]): (Post | undefined)[] {
  const owners = new Map<Part, Post>();
  const headOf = ({ body, author }: Post): Part => commonAncestor(body, author?.part ?? body);
  return posts.map((post, at) => {
    const line = ancestry(headOf(post));
    const parent = line.map((part) => owners.get(part)).find(Boolean);
    // A post's box is one that a later post's repeats from within.
    const next = posts[at + 1];
    const shared = next && commonAncestor(post.body, next.body);
    const twin = shared && ancestry(headOf(next), (part) => part !== shared).find((part) => isTwin(part, shared));
    if (shared && twin && !owners.has(shared) && twin.depth - headOf(next).depth === shared.depth - headOf(post).depth)
      owners.set(shared, post);
    return parent;
  });
}

const firstClassOf = ({ element }: Part): string | undefined => element.attribs.class?.trim().split(' ')[0];
const isTwin = (a: Part, b: Part): boolean => a.element.name === b.element.name && firstClassOf(a) === firstClassOf(b);

/** Each post under a line with its author, its date and its links. */
export function writePosts(posts: readonly Post[], titles: ReadonlyMap<Post, Part>, setting: Setting): Element[] {
  const anchors = new Map<string, Post>();
  for (const post of posts)
    for (const { element } of post.record.flatMap((part) => within(setting.all, part)))
      for (const anchor of [element.attribs.id, element.attribs.name]) if (anchor) anchors.set(anchor, post);
  const fixtures = fixturesOf(posts);
  const nests = parentsOf(posts);
  // An unclosed tag in the first post nests all others in it.
  const parents =
    posts.length > MAX_DIRECT_REPLIES && nests.slice(1).every((parent) => parent === posts[0]) ? [] : nests;
  const links = posts.map((post) => linksOf(post, anchors, setting));
  const answeredBy = (at: number): Post | undefined => {
    const reply = links[at]!.find(({ isReply }) => isReply)?.link;
    return (reply && anchors.get(hrefOf(reply).split('#')[1] ?? '')) ?? parents[at];
  };
  return posts.flatMap((post, at) => {
    const leftOut = post.body.children.filter((part) => fixtures.has(part));
    for (let next = at + 1; posts[next] && contains(post.body, posts[next]!.body); next++)
      leftOut.push(posts[next]!.body);
    const title = titles.get(post);
    return [
      create('hr', []),
      ...lineOf(post, links[at]!, answeredBy(at)),
      ...(title && !contains(post.body, title) ? [create('p', [create('i', [oneLine(textOf(title.element))])])] : []),
      copyOfBody(post, leftOut, setting),
    ];
  });
}
