// Writes single nodes as HTML.
import { escapeHtml } from '../../../convert/markdown/rules/escape.js';
import { isFrame } from './tree.js';

const VOID = new Set('area base br col embed hr img input link meta source track wbr frame'.split(' '));
/** A parser would read the children of these as raw text, or drop them. */
const RENAMED = new Map(Object.entries({ xmp: 'pre', plaintext: 'pre', frameset: 'div' }));
const ATTRIBUTE_NAME = /^[^\s"'<>/=]+$/;
const URL_ATTRIBUTES = new Set(['href', 'src', 'poster', 'data-src']);
const firstPath = location.pathname;

const escapeValue = (text: string): string => (/[&<>"]/.test(text) ? escapeHtml(text).replaceAll('"', '&quot;') : text);
const nameOf = (element: Element): string => RENAMED.get(element.localName) ?? element.localName;

/** The reader resolves URLs against the page that it asked for, which is not a frame's URL or a router's new path. */
function resolve(url: string): string {
  if ((!isFrame && location.pathname === firstPath) || /^#(?![/!])/.test(url)) return url;
  return URL.canParse(url, document.baseURI) ? new URL(url, document.baseURI).href : url;
}

function resolved(name: string, value: string): string {
  if (URL_ATTRIBUTES.has(name)) return resolve(value);
  if (name === 'srcset' || name === 'data-srcset') return value.replace(/(?<=^\s*|,\s+)[^\s,]\S*[^\s,]/g, resolve);
  return value;
}

/** `reveal` leaves out the attributes that hide the element. */
export function startTag(element: Element, reveal = false): string {
  let tag = `<${nameOf(element)}`;
  for (const name of element.getAttributeNames()) {
    if (!ATTRIBUTE_NAME.test(name) || (reveal && /^(hidden|aria-hidden|style)$/.test(name))) continue;
    tag += ` ${name}="${escapeValue(resolved(name, element.getAttribute(name) ?? ''))}"`;
  }
  return `${tag}>`;
}

export const endTag = (element: Element): string => (VOID.has(element.localName) ? '' : `</${nameOf(element)}>`);

/** Links for the crawl to follow, with nothing for a reader to see. */
export const hiddenNav = (hrefs: Iterable<string>): string =>
  `<nav hidden>${[...hrefs].map((href) => `<a href="${escapeValue(resolve(href))}"></a>`).join('')}</nav>`;

/** TeX ignores the space, and HTML no longer sees a tag. */
export const escapeScript = (source: string): string => source.replace(/<(?=\/script|!--)/gi, '< ');
