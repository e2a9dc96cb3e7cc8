import GithubSlugger from 'github-slugger';
import type { Heading } from '../../model.js';
import { isRoute, withoutFragment } from '../../url.js';
import { wordsOf } from '../../convert/text/words.js';
import { blocksOf, shownTextOf, type Block } from './split/blocks.js';

/** A heading and the blocks up to the next one. */
export interface Section {
  /** From the page's first level down to this section's. */
  readonly headings: readonly string[];
  readonly blocks: readonly Block[];
  /** The heading's fragment on the real page, where that is known. */
  readonly anchor?: string;
  /** Its fragment in the Markdown, as GitHub makes it. */
  readonly slug?: string;
}

/** @param known the manifest's account of the page's headings. */
export function sectionsOf(markdown: string, known: readonly Heading[] = []): Section[] {
  const anchorFor = anchorFinder(known);
  const slugger = new GithubSlugger();
  const sections: (Section & { blocks: Block[] })[] = [];
  let trail: { tag: string; text: string }[] = [];
  for (const block of blocksOf(markdown)) {
    if (block.label !== undefined) {
      const [{ tag }, text] = [block.token, shownTextOf(block.label)];
      trail = [...trail.filter((above) => above.tag < tag), { tag, text }];
      const headings = trail.map((heading) => heading.text).filter(Boolean);
      sections.push({ headings, blocks: [], anchor: anchorFor(text), slug: slugger.slug(text) });
    } else if (sections.length === 0) sections.push({ headings: [], blocks: [] });
    sections.at(-1)!.blocks.push(block);
  }
  return sections;
}

/** A heading with nothing under it says nothing alone, so it opens the section that follows. */
export function withoutBareHeadings(sections: readonly Section[]): Section[] {
  let bare: Block[] = [];
  return sections.flatMap((section, index) => {
    const [first, second] = section.blocks;
    const isAboveNext = section.headings.length < (sections[index + 1]?.headings.length ?? 0);
    if (first?.label !== undefined && !second && isAboveNext) {
      bare.push(first);
      return [];
    }
    const blocks = [...bare, ...section.blocks];
    bare = [];
    return { ...section, blocks };
  });
}

/** Where a section is on the real page, or the best guess at that. */
export function sectionUrl(page: string, { anchor, slug }: Section): string {
  // A route is itself a fragment, so only an anchor that repeats the route can stand in for it.
  const fragment = isRoute(page) ? anchor?.match(/^!?\/.*/)?.[0] : (anchor ?? slug);
  if (!fragment) return page;
  return withoutFragment(page) + new URL(`about:#${fragment}`).hash;
}

/** Headings with the same words take their anchors in turn. */
function anchorFinder(known: readonly Heading[]): (text: string) => string | undefined {
  const keyOf = (text: string): string => wordsOf(text).join('').toLowerCase();
  const waiting = new Map<string, (string | undefined)[]>();
  for (const { text, anchor } of known.toReversed()) {
    const key = keyOf(text);
    if (!waiting.get(key)?.push(anchor)) waiting.set(key, [anchor]);
  }
  return (text) => waiting.get(keyOf(text))?.pop();
}
