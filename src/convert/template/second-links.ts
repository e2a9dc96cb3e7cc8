import type { Selection } from '../extract/selection.js';
import { Role } from '../extract/roles.js';
import { elementsIn } from './runs.js';

const MAX_LABEL_SIZE = 4;
const MIN_EXCERPT_SIZE = 6;

/**
 * The blocks that say "Read more" in any language. The entries of a listing show a template as pages do: most have the
 * same few words as a link, which follows an excerpt and leads where the heading does. Words that only some entries
 * have, or that differ between them, as "Sold out" and "In stock" do, say something of the entry.
 */
export function secondLinksIn({ layout: { blocks, runs }, verdicts }: Selection): number[] {
  const addressAt = (at: number): string | undefined => elementsIn(runs[at]!, 'a')[0]?.attribs.href;
  const labels: number[] = [];
  let [heading, entries, hasExcerpt] = [-1, 0, false];
  for (let at = 0; at < blocks.length; at++) {
    const { context, links, anchorLinks, size, linkSize, digits, media } = blocks[at]!;
    if (!verdicts.keep[at]) continue;
    const isOneLink = links === 1 && anchorLinks === 0 && size > 0;
    if (context & Role.heading) {
      [heading, hasExcerpt] = [isOneLink ? at : -1, false];
      if (isOneLink) entries++;
    } else if (size - linkSize >= MIN_EXCERPT_SIZE) hasExcerpt = heading >= 0;
    else if (hasExcerpt && isOneLink && linkSize === size && size <= MAX_LABEL_SIZE && digits + media === 0)
      if (addressAt(at) === addressAt(heading)) labels.push(at);
  }
  const areAlike = labels.every((at) => blocks[at]!.hash === blocks[labels[0]!]!.hash);
  return areAlike && labels.length > 1 && labels.length * 2 > entries ? labels : [];
}
