import type { Element } from 'domhandler';
import { HEADING_TAGS, labelOf, parentOf, withClass } from '../../html/markup.js';
import type { PageUrls } from '../urls.js';

/** Docsify's and Swagger UI's links to a heading are routes. */
const hasRouteClass = withClass('anchor nostyle');

/** Documentation wraps a heading, or its text, in a link to the heading itself. */
function isOwnAnchor(link: Element, target: string): boolean {
  const parent = parentOf(link);
  if (!parent || !(target.startsWith('#') || (hasRouteClass(link) && link.attribs.href?.startsWith('#')))) return false;
  if (HEADING_TAGS.has(parent.name))
    return (
      parent.attribs.id === target.slice(1) || link.attribs.id === target.slice(1) || labelOf(parent) === labelOf(link)
    );
  return link.children.some((child) => 'name' in child && HEADING_TAGS.has(child.name));
}

/** Whether a title only says the link's text again, as in `join()` titled "os.path.join". */
function repeatsText(title: string, link: Element): boolean {
  const text = labelOf(link)?.replace(/\(\)$/, '').toLowerCase();
  const echo = title.trim().toLowerCase();
  return !!text && (echo === text || echo.endsWith(`.${text}`) || echo.endsWith(`::${text}`));
}

/** Makes a link absolute, or leaves only its text when it is unsafe or leads nowhere. */
export function repairLink(element: Element, urls: PageUrls): void {
  const { href, title } = element.attribs;
  const target = href === undefined ? undefined : urls.link(href);
  if (target === undefined || isOwnAnchor(element, target)) {
    element.name = 'span';
    return;
  }
  element.attribs.href = target;
  if (title && repeatsText(title, element)) element.attribs.title = '';
}
