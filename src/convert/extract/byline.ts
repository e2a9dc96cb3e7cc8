import type { Element } from 'domhandler';
import { findNear, HEADING_TAGS, parentOf } from '../html/markup.js';
import { textOf } from '../html/walk.js';
import { MAX_LABEL_NODES, nameIn } from './short-text.js';

export const BYLINE_CLASS =
  /(?:^|\s)(?:author|byline|(?:post|entry|article|byline)[-_]+author|(?:post|entry|article)[-_]+byline|author[-_]+(?:name|title)|p-author)(?:\s|$)/i;
export const AUTHOR_PAGE = /\/(?:auth?or(?:s|en|es)?|auteurs?)\/[^/]/;

/** The name in a byline, which a link or microdata may mark off from the words around it. */
export function authorIn(byline: Element): string | undefined {
  const isName = ({ name, attribs }: Element): boolean =>
    attribs.itemprop === 'name' || (name === 'a' && (attribs.rel === 'author' || AUTHOR_PAGE.test(attribs.href ?? '')));
  const names = new Set<string | undefined>();
  findNear(
    byline,
    MAX_LABEL_NODES,
    (element) => isName(element) && !names.add(element.attribs.content ?? linkedAuthorIn(element)),
  );
  return [...names].filter(Boolean).join(', ') || linkedAuthorIn(byline);
}

/** Under "By Ana Li", a link may say "View all of Ana Li's posts". The name is what the two share, in any language. */
export function linkedAuthorIn(link: Element): string | undefined {
  const text = nameIn(link);
  const box = link.name === 'a' && parentOf(link);
  const heading =
    box &&
    findNear(
      box,
      MAX_LABEL_NODES,
      ({ name, attribs }) => HEADING_TAGS.has(name) && BYLINE_CLASS.test(attribs.class ?? ''),
    );
  const words = (heading && nameIn(heading)?.split(' ')) || [];
  const ends = words
    .flatMap((_, at) => [words.slice(at), words.slice(0, words.length - at)])
    .map((part) => part.join(' '));
  const isSentence = /(?: \p{Ll}\S+){2}.*[.→»]$/u.test(text ?? '');
  const shared =
    ends.find((end) => end.length > 1 && text?.includes(end)) ?? (box && text && nameBeside(link, box, text));
  return shared || (isSentence ? undefined : text);
}

/** A full name in a link's longer text that also stands near the link. */
function nameBeside(link: Element, box: Element, text: string): string | undefined {
  const name = text
    .match(/\p{Lu}[\p{L}.-]*(?: \p{Lu}[\p{L}-]*\.?)+/gu)
    ?.at(-1)
    ?.replace(/\.$/, '');
  if (!name || text.split(' ').length - name.split(' ').length < 3) return undefined;
  const near = [link.prev, link.prev?.prev, link.next, link.next?.next, box.prev, box.prev?.prev];
  return near.some((node) => node && textOf(node).includes(name)) ? name : undefined;
}
