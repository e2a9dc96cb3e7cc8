import type { Selection } from '../extract/selection.js';
import { Role } from '../extract/roles.js';
import { elementsIn } from './runs.js';

const MAX_LABEL_SIZE = 4;

/**
 * The blocks that say "Read more" in any language. The entries of a listing show a template as pages do: each has the
 * same few words as a link, which leads where its heading does.
 */
export function secondLinksIn({ layout: { blocks, runs }, verdicts }: Selection): number[] {
  const addressAt = (at: number): string | undefined => elementsIn(runs[at]!, 'a')[0]?.attribs.href;
  const byWords = new Map<number, number[]>();
  let heading = -1;
  for (let at = 0; at < blocks.length; at++) {
    const { context, links, anchorLinks, size, linkSize, digits, media, hash } = blocks[at]!;
    if (!verdicts.keep[at]) continue;
    const isOneLink = links === 1 && anchorLinks === 0 && size > 0;
    if (context & Role.heading) heading = isOneLink ? at : -1;
    else if (heading >= 0 && isOneLink && linkSize === size && size <= MAX_LABEL_SIZE && digits + media === 0)
      if (addressAt(at) === addressAt(heading) && !byWords.get(hash)?.push(at)) byWords.set(hash, [at]);
  }
  return [...byWords.values()].filter(({ length }) => length > 1).flat();
}
