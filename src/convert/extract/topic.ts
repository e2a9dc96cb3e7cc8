import { isTag, isText, type AnyNode, type Document, type Element } from 'domhandler';
import type { ParsedPage } from '../html/parse.js';
import { nextOutside } from '../html/walk.js';
import { isUnseen } from './roles.js';
import { nameIn } from './short-text.js';

/** Stands in for an unknown address, so that only a link to the root of a site leads up from it. */
const UNKNOWN_PAGE = 'https://unknown.invalid/page';

/** The `<h1>` or, where that only repeats the title, the heading that follows it with no text between. */
function openingHeading(document: Document, h1: Element, title: string): string | undefined {
  let node: AnyNode | null = h1;
  while (node && !(isText(node) && /\S/.test(node.data))) {
    const isHeading: boolean = isTag(node) && (node.name === 'h1' || node.name === 'h2');
    const name = isHeading ? nameIn(node as Element) : undefined;
    if (name && name !== title) return name;
    node = (isTag(node) && !isHeading && !isUnseen(node) && node.firstChild) || nextOutside(node, document);
  }
  return undefined;
}

const pathOf = ({ pathname }: URL): string => pathname.replace(/index\.html?$/, '');

function leadsUp(href: string, url: string | undefined): boolean {
  const [page, target] = [URL.parse(url ?? UNKNOWN_PAGE), URL.parse(href, url ?? UNKNOWN_PAGE)];
  if (!page || target?.origin !== page.origin || (!url && href !== '/')) return false;
  const folder = pathOf(target);
  return folder.endsWith('/') && pathOf(page).startsWith(folder) && pathOf(page) !== folder;
}

/**
 * The heading of a page whose title is only the name of its site, as a link up to that site shows.
 * A home page keeps that name, and so does a page that goes on with text under it.
 */
export function topicOf(page: ParsedPage, h1: Element, title: string, url: string | undefined): string | undefined {
  const heading = openingHeading(page.document, h1, title);
  if (!heading || title.includes(heading)) return undefined;
  const links = page.all('a').filter(({ attribs }) => attribs.href !== undefined);
  return links.some((link) => nameIn(link) === title && leadsUp(link.attribs.href!, url)) ? heading : undefined;
}
