import GithubSlugger from 'github-slugger';
import type { Heading } from '../../model.js';
import { isRoute, withoutFragment } from '../../url.js';
import { wordsOf } from '../../convert/text/words.js';
import { shortened } from './markdown-text.js';
import { blocksOf, shownTextOf, type Block } from './split/blocks.js';

const HEADING_LEVELS = 6;
const MAX_TERM_LENGTH = 160;
/** The manifest holds only the beginning of a long term. */
const TERM_KEY_LENGTH = 100;
/** A term is written in bold or, when it is long, opens with code or a link. */
const MAY_BE_A_TERM = /^[*`[]/;
const BOLD_LINE = /^(?:> )?\*\*.*\*\*$/;

/** A heading, or the term of an API or glossary entry, and the blocks up to the next one. */
export interface Section {
  /** From the page's first level down to this section's. */
  readonly headings: readonly string[];
  readonly blocks: readonly Block[];
  /** 1 to 6 for a heading, and more for an entry. 0 for the text above both. */
  readonly level: number;
  /** The inline Markdown of the heading or term. */
  readonly label?: string;
  /** Its fragment on the real page, where that is known. */
  readonly anchor?: string;
  /** A heading's fragment in the Markdown, as GitHub makes it. */
  readonly slug?: string;
}

/** A section with text, and those before it that have none of their own. */
export interface JoinedSection extends Section {
  readonly members: readonly Section[];
}

export const isEntry = ({ level }: Pick<Section, 'level'>): boolean => level > HEADING_LEVELS;

/** @param known the manifest's account of the page's headings and entries. */
export function sectionsOf(markdown: string, known: readonly Heading[] = []): Section[] {
  const entries = known.filter(({ entry }) => entry);
  const nextHeading = inTurn(known.filter(({ entry }) => !entry));
  const nextEntry = inTurn(entries, TERM_KEY_LENGTH);
  const slugger = new GithubSlugger();
  const sections: (Section & { blocks: Block[] })[] = [];
  let trail: { level: number; text: string }[] = [];
  const open = (level: number, text: string, label: string, anchor?: string, slug?: string): void => {
    trail = [...trail.filter((above) => above.level < level), { level, text }];
    const headings = trail.map((heading) => heading.text).filter(Boolean);
    sections.push({ headings, blocks: [], level, label, anchor, slug });
  };
  for (const block of blocksOf(markdown)) {
    if (block.label !== undefined) {
      const text = shownTextOf(block.label);
      open(Number(block.token.tag[1]), text, block.label, nextHeading(text)?.anchor, slugger.slug(text));
    }
    const isQuote = entries.length > 0 && block.token.type === 'blockquote_open';
    let previous: Block | undefined;
    for (const part of isQuote ? quotedParts(block) : [block]) {
      const term = entries.length > 0 && termOpening(part);
      const text = term ? shownTextOf(term) : '';
      const { anchor, entry = 1 } = (term && nextEntry(text)) || {};
      if (term && anchor) open(HEADING_LEVELS + entry, shortened(text, MAX_TERM_LENGTH), term, anchor);
      else if (sections.length === 0) sections.push({ headings: [], blocks: [], level: 0 });
      const { blocks } = sections.at(-1)!;
      // A quotation is cut only where an entry begins.
      previous = previous && !anchor ? { ...blocks.pop()!, text: `${previous.text}\n>\n${part.text}` } : part;
      blocks.push(previous);
    }
  }
  return sections;
}

/** Generators indent a class's members by quoting them. Each part but the first opens with a line in bold. */
function quotedParts(quote: Block): Block[] {
  let { line } = quote;
  return quote.text.split(/\n>\n(?=> \*\*)/).map((text) => {
    const part = { ...quote, text, line };
    line += text.split('\n').length + 1;
    return part;
  });
}

function termOpening({ token, text }: Block): string | undefined {
  if (token.type === 'blockquote_open') return /^> (\*\*.*)/.exec(text)?.[1];
  return token.type === 'paragraph_open' && MAY_BE_A_TERM.test(text) ? text : undefined;
}

/** A heading with nothing under it opens its first subsection, and terms in a row share the text below the last. */
export function joinBareSections(sections: readonly Section[]): JoinedSection[] {
  let members: Section[] = [];
  return sections.flatMap((section, index) => {
    members.push(section);
    if (leadsInto(section, sections[index + 1])) return [];
    const { headings, level, label, anchor, slug } = members.find(({ level }) => level === section.level)!;
    const joined = { headings, level, label, anchor, slug, blocks: members.flatMap(({ blocks }) => blocks), members };
    members = [];
    return joined;
  });
}

function leadsInto(section: Section, next: Section | undefined): boolean {
  if (!next || section.level === 0) return false;
  // Overloads have no anchors of their own.
  if (isEntry(section))
    return (
      next.level >= section.level && section.blocks.every(({ text }) => text === section.label || BOLD_LINE.test(text))
    );
  return section.blocks.length === 1 && section.headings.length < next.headings.length;
}

/** What leads to a section on the real page, or the best guess at that, with its `#`. Empty when nothing does. */
export function fragmentOf(url: string | undefined, { anchor, slug }: Section): string {
  // A route is itself a fragment, so only an anchor that repeats the route can stand in for it.
  const fragment = url && isRoute(url) ? anchor?.match(/^!?\/.*/)?.[0] : (anchor ?? slug);
  if (!fragment) return '';
  return /^[\w.-]+$/.test(fragment) ? `#${fragment}` : new URL(`about:#${fragment}`).hash;
}

export function withFragment(url: string, fragment: string): string {
  return fragment ? withoutFragment(url) + fragment : url;
}

/** Finds a text among `known`. Those with the same words are given in turn. */
function inTurn(known: readonly Heading[], keyLength?: number): (text: string) => Heading | undefined {
  const keyOf = (text: string): string => wordsOf(text).join('').toLowerCase().slice(0, keyLength);
  const waiting = new Map<string, Heading[]>();
  for (const heading of known.toReversed()) {
    const key = keyOf(heading.text);
    if (!waiting.get(key)?.push(heading)) waiting.set(key, [heading]);
  }
  return (text) => (waiting.size > 0 ? waiting.get(keyOf(text))?.pop() : undefined);
}
