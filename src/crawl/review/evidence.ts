import { isIdPart, type Wording } from './wording.js';

/** About a sentence. An edit that takes away less needs no review, unless that was most of the page. */
const SENTENCE_WORDS = 8;
const MIN_LOST_WORDS = 4;
/** Room for a request id, a time and a server's name, on a notice of any length. */
const VARYING = { words: 4, share: 0.1 };
/** Shorter pages are alike whatever they say. */
const MIN_TEMPLATE_WORDS = 20;
/** A text with more ids and figures than this is there for them. */
const MAX_IDS = 12;
/** Where HTML ends in the middle of the text, or with a tag that belongs to the text. */
const IN_TEXT = /^(|p|h\d|li|d[td]|t[dhr]|pre|code|a|span|b|i|em|strong)$/;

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

/** Also allows for a countdown, or for ids all over a short text. */
export function isSameButForIds(first: Wording, second: Wording): boolean {
  if (isNearlySame(first, second)) return true;
  const { idCount, withoutIds } = first;
  const hasFewIds = idCount <= MAX_IDS && idCount * 2 <= withoutIds.words.length;
  return hasFewIds && isNearlySame(withoutIds, second.withoutIds);
}

/**
 * Whether two pages that differed now say the same. It is `plain` when they had little in common. Two that were much
 * alike may be versions of one page, which do converge, so that is only `possible`.
 */
export function collapseOf(first: Versions, second: Versions): 'plain' | 'possible' | undefined {
  if (!isSameButForIds(first.now, second.now) || first.before.wordsNotIn(second.before).all === 0) return undefined;
  const [one, other] = isNearlySame(first.now, second.now) ? [first, second] : [withoutIds(first), withoutIds(second)];
  const ownBefore = one.before.wordsNotIn(other.before).all;
  const ownNow = one.now.wordsNotIn(other.now).all;
  const areReplaced = isReplaced(one) && isReplaced(other);
  if (areReplaced && ownBefore * 2 > one.before.words.length) return 'plain';
  // Pages made from one template are as alike after a rewrite of that template as they were before it.
  const hasConverged = ownNow * 2 < ownBefore && (areReplaced || ownBefore >= SENTENCE_WORDS);
  const isShort = first.before.size < MIN_TEMPLATE_WORDS;
  const isSlight = hasShrunk(first) || (isShort && !(hasOwnPart(first, second) && hasOwnPart(second, first)));
  return hasConverged || (areReplaced && isSlight) ? 'possible' : undefined;
}

function withoutIds({ before, now }: Versions): Versions {
  return { before: before.withoutIds, now: now.withoutIds };
}

/** Whether words set a page apart from another, or the figures that did before. New figures may be a notice's ids. */
function hasOwnPart(page: Versions, other: Versions): boolean {
  const [ownBefore, ownNow] = [page.before.wordsBeyond(other.before), page.now.wordsBeyond(other.now)];
  const hadWords = !ownBefore.every(isIdPart);
  const telling = ownNow.filter((word) => ownBefore.includes(word) || (hadWords && !isIdPart(word)));
  return telling.length * 2 > ownNow.length;
}

/** Whether the HTML ends before it used to, and text is missing for that. `undefined` is an ending that is not known. */
export function stopsShort(
  { before, now }: Versions,
  lastTagBefore: string | undefined,
  lastTag: string | undefined,
): boolean {
  if (lastTag === undefined || lastTag === 'html' || lastTag === 'body' || lastTag === lastTagBefore) return false;
  const [lost, gained] = [before.wordsNotIn(now), now.wordsNotIn(before)];
  // A cut adds nothing, but for the stump of a word.
  const isOnlyCut = lost.atEnd && gained.all <= 1;
  if (lastTagBefore === undefined) return isOnlyCut && IN_TEXT.test(lastTag);
  if (lastTag === '') return lost.all > 0;
  if (lastTagBefore !== 'html') return isOnlyCut;
  // A generator may have begun to leave out the last tags. Then an edit brings about as much as it takes.
  return lost.all > gained.all * 2 || (lost.atEnd && !isReplaced({ before, now }));
}
