import type { Wording } from './wording.js';

/** About a sentence. An edit that takes away less needs no review, unless that was most of the page. */
const SENTENCE_WORDS = 8;
const MIN_LOST_WORDS = 4;
/** Room for a request id, a time and a server's name, on a notice of any length. */
const VARYING = { words: 4, share: 0.1 };
/** Shorter pages are alike whatever they say. */
const MIN_TEMPLATE_WORDS = 20;

/** A page as it is stored, and as it came this time. */
export interface Versions {
  readonly before: Wording;
  readonly now: Wording;
}

/** Most of what the page said is gone, whatever came in its place. */
export function isReplaced({ before, now }: Versions): boolean {
  return before.wordsNotIn(now).unnamed * 2 > before.size;
}

export function hasShrunk({ before, now }: Versions): boolean {
  return now.size * 2 < before.size && before.size - now.size >= MIN_LOST_WORDS;
}

export function losesText(versions: Versions): boolean {
  return (
    versions.before.wordsNotIn(versions.now).unnamed >= SENTENCE_WORDS || isReplaced(versions) || hasShrunk(versions)
  );
}

/** Whether two texts differ only in their pages' names, and in an id or two. */
export function isNearlySame(first: Wording, second: Wording): boolean {
  const isWithin = (text: Wording, other: Wording): boolean => {
    const { telling, unnamed } = text.wordsNotIn(other);
    return telling <= Math.max(VARYING.words, text.size * VARYING.share) && telling <= text.size - unnamed;
  };
  return isWithin(first, second) && isWithin(second, first);
}

/**
 * Whether two pages that differed now say the same. It is `plain` when they had little in common. Two that were much
 * alike may be versions of one page, which do converge, so that is only `possible`.
 */
export function collapseOf(first: Versions, second: Versions): 'plain' | 'possible' | undefined {
  if (!isNearlySame(first.now, second.now)) return undefined;
  const ownBefore = first.before.wordsNotIn(second.before).all;
  const ownNow = first.now.wordsNotIn(second.now).all;
  if (ownBefore === 0) return undefined;
  const areReplaced = isReplaced(first) && isReplaced(second);
  if (areReplaced && ownBefore * 2 > first.before.words.length) return 'plain';
  // Pages made from one template are as alike after a rewrite of that template as they were before it.
  const hasConverged = ownNow * 2 < ownBefore && (areReplaced || ownBefore >= SENTENCE_WORDS);
  const isSlight = hasShrunk(first) || first.before.size < MIN_TEMPLATE_WORDS;
  return hasConverged || (areReplaced && isSlight) ? 'possible' : undefined;
}

/** Whether the HTML ends before it used to, and text is missing for that. `undefined` is an ending that is not known. */
export function stopsShort(
  { before, now }: Versions,
  lastTagBefore: string | undefined,
  lastTag: string | undefined,
): boolean {
  if (lastTag === undefined || lastTag === 'html' || lastTag === lastTagBefore) return false;
  const lost = before.wordsNotIn(now);
  if (lastTagBefore === 'html' || (lastTag === '' && lastTagBefore !== undefined)) return lost.all > 0;
  // A cut adds nothing, but for the stump of a word.
  return (lastTag === '' || lastTagBefore !== undefined) && lost.atEnd && now.wordsNotIn(before).all <= 1;
}
