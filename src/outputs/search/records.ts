import type { PageRow } from '../export/pages.js';
import { locationOf } from '../export/location.js';
import { unlinked, withoutHtmlLinks } from '../export/plain-links.js';
import { fragmentOf, isEntry, joinBareSections, sectionsOf, type Section } from '../export/sections.js';
import { namesListedIn, namesDefinedBy, type Name } from './names.js';
import { passagesOf } from './passages.js';
import { humpsOf, indexTextOf } from './spelling.js';

/** A version or a day in a heading, other than the number of the section. */
const RELEASE = /\S\s+\(?v?\d+\.\d+(?:\.\d+)*\b(?!\.\s)|^\[?v\d+\.\d+|^\[?\d+\.\d+\.\d+\S*$|\b\d{4}-\d\d-\d\d\b/;
const RELEASE_PATH = /(?:^|[/_.-])(?:change-?log|changes|releases?|release-?(?:notes|log)|whats-?new)(?:$|[/_.-])/i;
const LISTING_WEIGHT = 0.6;
/** What a passage that is nothing but links loses. */
const LINKS_PENALTY = 0.6;

/** Where a result leads. */
export interface Target {
  /** With its `#`, or empty. */
  readonly fragment: string;
  readonly headings: readonly string[];
}

/** What the index keeps of a passage. */
export interface PassageRecord extends Target {
  readonly text: string;
  /** Which part holds it, when its fragment is read. */
  readonly part: number;
  /** Below 1 for a passage that points to answers more than it gives them. */
  readonly weight: number;
  /** It tells of one release or day. */
  readonly isDated: boolean;
  readonly names: readonly DefinedName[];
}

/** Nearly always a name leads where its passage does, and then it has no target of its own. */
type DefinedName = Name & { readonly target?: Target };

export function recordsOf(row: PageRow, markdown: string): PassageRecord[] {
  const targetOf = (section: Section): Target => ({
    fragment: fragmentOf(row.path === undefined ? row.url : undefined, section),
    headings: section.headings,
  });
  const { folders, name } = locationOf(row);
  const isReleasePage = RELEASE_PATH.test([...folders, name].join('/'));
  return passagesOf(joinBareSections(sectionsOf(markdown, row.headings))).map(({ section, text, part, piece }) => {
    const plain = unlinked(text);
    const target = targetOf(section);
    const linkShare = plain.linked / Math.max(1, plain.text.length);
    const titles = isEntry(section) ? section.headings.slice(0, -1) : section.headings;
    const definedBy = (member: Section): DefinedName[] => {
      const names = namesDefinedBy(member);
      const own = names.length > 0 ? targetOf(member) : target;
      return own.fragment === target.fragment ? names : names.map((name) => ({ ...name, target: own }));
    };
    return {
      fragment: target.fragment,
      headings: target.headings,
      text: withoutHtmlLinks(plain.text),
      part: target.fragment ? piece : part,
      weight: (row.kind === 'listing' ? LISTING_WEIGHT : 1) * (1 - LINKS_PENALTY * linkShare),
      isDated: isReleasePage || (row.kind !== 'product' && titles.some((title) => RELEASE.test(title))),
      names: [...(piece > 1 ? [] : section.members.flatMap(definedBy)), ...namesListedIn(text)],
    };
  });
}

/** The columns of the full-text index: the page's title, the headings above, the passage's own, and its text. */
export function columnsOf(title: string, { headings, text }: Pick<PassageRecord, 'headings' | 'text'>): string[] {
  const own = headings.at(-1) ?? title;
  return [title, headings.slice(0, -1).join('\n'), `${own} ${humpsOf(own)}`, text].map(indexTextOf);
}
