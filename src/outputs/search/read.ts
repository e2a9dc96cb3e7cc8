import { unescape } from 'node:querystring';
import { bodyOfPageFile } from '../../store/page-file.js';
import { oneLine } from '../export/markdown-text.js';
import { isPage, readPageFile, type PageRow } from '../export/pages.js';
import { isEntry, joinBareSections, sectionsOf, type JoinedSection, type Section } from '../export/sections.js';
import { fateOf, type Fate } from '../report/fate.js';

/** A page of an export, or the section of it that was asked for. */
export interface StoredSections {
  readonly row: PageRow;
  readonly sections: readonly JoinedSection[];
  /** The anchor that was asked for, when the page has no such section. All of the page is given then. */
  readonly unknownAnchor?: string;
}

/** One line of a page's outline. */
export interface OutlineItem {
  readonly heading: string;
  /** 1 for the page's top level. */
  readonly depth: number;
  /** After the page's URL and a `#`, it names the section. */
  readonly anchor: string | null;
  /** An API or glossary entry, not a heading. */
  readonly entry: boolean;
  /** Of its Markdown, without its subsections. */
  readonly characters: number;
}

/**
 * Reads from the first of the exports that has the page, or else says what became of it.
 * @param typed a URL or a converted file's path. With an anchor, that section is read, with its subsections.
 */
export async function readFirst(roots: readonly string[], typed: string): Promise<StoredSections | { fate: Fate }> {
  const fates: Fate[] = [];
  for (const root of roots) {
    const stored = await readStored(root, typed);
    if (!('fate' in stored)) return stored;
    fates.push(stored.fate);
  }
  return { fate: fates.find((fate) => fate.status !== 'absent' || fate.similar.length > 0) ?? fates[0]! };
}

async function readStored(root: string, typed: string): Promise<StoredSections | { fate: Fate }> {
  let { fate, row } = await pageNamed(root, typed);
  let anchor = /#(.*)/.exec(typed)?.[1];
  // A path may hold a "#" of its own, and a route is a fragment itself.
  if (row && (row.path ?? row.url)?.endsWith(`#${anchor}`)) anchor = undefined;
  const cut = typed.lastIndexOf('#');
  if (!row && cut > 0) [{ fate, row }, anchor] = [await pageNamed(root, typed.slice(0, cut)), typed.slice(cut + 1)];
  if (!row) return { fate };
  const sections = joinBareSections(sectionsOf(bodyOfPageFile(readPageFile(root, row)), row.headings));
  if (!anchor) return { row, sections };
  const wanted = sectionsUnder(sections, anchor);
  if (wanted) return { row, sections: wanted };
  return { row, sections, unknownAnchor: /^!?\/[^?]*$/.test(anchor) ? undefined : anchor };
}

async function pageNamed(root: string, typed: string): Promise<{ fate: Fate; row?: PageRow }> {
  const fate = await fateOf(root, typed);
  return { fate, row: fate.status === 'absent' ? undefined : [fate, ...fate.redirects].find(isPage) };
}

function sectionsUnder(sections: readonly JoinedSection[], typed: string): JoinedSection[] | undefined {
  const all = sections.flatMap(({ members }) => members);
  const isTyped = (name?: string): boolean => name === typed || name === unescape(typed);
  const wanted = all.find(({ anchor }) => isTyped(anchor)) ?? all.find(({ slug }) => isTyped(slug));
  if (!wanted) return undefined;
  const start = sections.findIndex(({ members }) => members.includes(wanted));
  const end = sections.findIndex(({ members }, index) => index > start && members[0]!.level <= wanted.level);
  return sections.slice(start, end < 0 ? undefined : end);
}

export function outlineOf({ sections }: StoredSections): OutlineItem[] {
  const itemOf = (section: Section): OutlineItem => ({
    heading: section.headings.at(-1) ?? '',
    depth: section.headings.length,
    anchor: section.anchor ?? (section.slug || null),
    entry: isEntry(section),
    characters: section.blocks.reduce((sum, { text }) => sum + text.length, 0),
  });
  return sections.flatMap(({ members }) => members.filter(({ headings }) => headings.length > 0).map(itemOf));
}

export function outlineLine({ heading, depth, anchor }: OutlineItem): string {
  return '  '.repeat(depth - 1) + oneLine(anchor ? `${heading} #${anchor}` : heading);
}
