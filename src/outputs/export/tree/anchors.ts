import type { Heading } from '../../../model.js';
import { isEntry, sectionsOf } from '../sections.js';

/** Marks each entry with an id, which its bold term lacks, and says what each anchor of the real page became. */
export function anchoredBody(
  body: string,
  known?: readonly Heading[],
): { markdown: string; slugs: Map<string, string> } {
  const sections = known?.some(({ anchor }) => anchor) ? sectionsOf(body, known) : [];
  const taken = new Set(sections.map(({ slug }) => slug));
  const slugs = new Map<string, string>();
  const lines = body.split('\n');
  for (const section of sections) {
    if (!section.anchor || slugs.has(section.anchor)) continue;
    let slug = section.slug;
    if (isEntry(section)) {
      slug = section.anchor.replace(/[^\p{L}\p{N}_.-]/gu, '-');
      while (taken.has(slug)) slug += '-';
      taken.add(slug);
      const { line } = section.blocks[0]!;
      lines[line] = lines[line]!.replace(/^(?:> )?/, `$&<a id="${slug}"></a>`);
    }
    if (slug) slugs.set(section.anchor, slug);
  }
  return { markdown: lines.join('\n'), slugs };
}
