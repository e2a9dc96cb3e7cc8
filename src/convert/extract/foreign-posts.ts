import type { Element } from 'domhandler';
import { findNear, HEADING_TAGS, parentOf, withClass } from '../html/markup.js';
import type { ParsedPage } from '../html/parse.js';
import { findElements, textOf } from '../html/walk.js';
import { wordsOf } from '../text/words.js';
import { onceEach } from './once-each.js';

/** In nodes. A post's heading may follow its picture and its categories. */
const HEADING_REACH = 60;
/** A title may be cut short, so only so many letters of a heading are looked for in it. */
const COMPARED_LETTERS = 24;
const PERSON = /(?:^|[\s/])(?:u|user(?:s|name)?|members?|profiles?|authors?)(?:[\s/.?]|$)/i;

const hasPostClass = withClass('hentry h-entry');
const isPost = (element: Element): boolean => element.name === 'article' || hasPostClass(element);
const lettersOf = (element: Element): string => wordsOf(textOf(element).toLowerCase()).join('');
const pathOf = (url: URL | null): string | undefined => url?.pathname.replace(/\/$/, '');

/** The link that is all of a heading, unless it leads to a person, as that over a forum's post does. */
function titleLinkIn(heading: Element): Element | undefined {
  const link = findNear(heading, HEADING_REACH, ({ name }) => name === 'a');
  const { href = '#', class: names, rel } = link?.attribs ?? {};
  const leadsToPage = !href.startsWith('#') && !PERSON.test(`${href} ${names} ${rel}`);
  return link && leadsToPage && lettersOf(link) === lettersOf(heading) ? link : undefined;
}

function isForeign(post: Element, page: ParsedPage): boolean {
  const heading = findNear(post, HEADING_REACH, ({ name }) => HEADING_TAGS.has(name));
  const link = heading && titleLinkIn(heading);
  if (!link) return false;
  const letters = lettersOf(link).slice(0, COMPARED_LETTERS);
  if (page.all('title').some((title) => lettersOf(title).includes(letters))) return false;
  const own = URL.parse(page.url ?? '');
  const target = URL.parse(link.attribs.href!, page.baseUrl);
  if (own && pathOf(target) === pathOf(own) && target?.search === own.search) return false;
  // The link may be a category's, over the post's own headline.
  return !findElements(post, ({ name }) => name === 'h1').some((h1) => h1 !== heading);
}

/** Makes the test of whether an element is in a post that has a page of its own elsewhere, as an archive's posts have. */
export const foreignPostTestOf = onceEach((page: ParsedPage): ((element: Element) => boolean) => {
  const known = new Map<Element, boolean>();
  return (element) => {
    const line: Element[] = [];
    let at: Element | undefined = element;
    for (; at && !known.has(at) && !isPost(at); at = parentOf(at)) line.push(at);
    if (at && !known.has(at)) known.set(at, isForeign(at, page));
    const answer = at !== undefined && known.get(at)!;
    for (const inner of line) known.set(inner, answer);
    return answer;
  };
});
