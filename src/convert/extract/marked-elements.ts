import type { Element } from 'domhandler';
import type { ParsedPage } from '../html/parse.js';
import { onceEach } from './once-each.js';

/** The few elements whose markup says something of the page, each list in document order. */
interface MarkedElements {
  /** Those that may give its title, its author, a date or the like. */
  readonly statements: Element[];
  /** Those that are named as breadcrumbs. */
  readonly trails: Element[];
  /** Those with a microdata type, and those with a property. */
  readonly scopes: Element[];
  readonly properties: Element[];
}

const STATING_TAGS = new Set(['meta', 'html', 'title', 'h1', 'link', 'time']);
const STATING_NAME = /author|byline|date|posted-on/i;
const TRAIL_NAME = /breadcrumb/i;
const ANY_NAME = new RegExp(`${STATING_NAME.source}|${TRAIL_NAME.source}`, 'i');

function isTrail({ name, attribs }: Element): boolean {
  const label =
    name === 'nav' ? `${attribs.class} ${attribs['aria-label']} ${attribs.id}` : (attribs.class ?? attribs.id);
  return label !== undefined && name !== 'body' && TRAIL_NAME.test(label);
}

/** Passes few elements, and asks none for an attribute that it lacks, which is slow. */
function mayBeMarked({ name, attribs }: Element): boolean {
  for (const key in attribs)
    if (
      key === 'class' || key === 'id'
        ? ANY_NAME.test(attribs[key]!)
        : key === 'rel' || key === 'itemprop' || key === 'itemtype'
    )
      return true;
  return name === 'nav' || STATING_TAGS.has(name);
}

export const markedElementsOf = onceEach(({ elements }: ParsedPage): MarkedElements => {
  const marked = elements.filter(mayBeMarked);
  return {
    statements: marked.filter(
      ({ name, attribs }) =>
        STATING_TAGS.has(name) ||
        attribs.itemprop ||
        attribs.rel === 'author' ||
        STATING_NAME.test(attribs.class ?? ''),
    ),
    trails: marked.filter(isTrail),
    scopes: marked.filter(({ attribs }) => attribs.itemtype),
    properties: marked.filter(({ attribs }) => attribs.itemprop),
  };
});
