import { QUERY_OF_PICTURE } from '../../convert/text/pictures.js';
import { wordsOf } from '../../convert/text/words.js';

const PICTURE = /!\[[^\]]*\]\(([^)\s]*)[^)]*\)|<img\b[^>]*?\bsrc="([^"]*)"[^>]*>/g;
const LINK_TARGET = /\]\(([^)\s]*)(?: "[^"]*")?\)|<a\b[^>]*?\bhref="([^"]*)"[^>]*>/g;
const BLOCK_TAG = /<\/?(t[dhr]|p|li|br|table|tbody|thead|[ou]l|pre)\b[^>]*>/g;
const OTHER_TAG = /<\/?[a-z][^>]*>/g;
/** The end of a block, an item, a cell or a sentence. A mere line break is none, as a page's source has them anywhere. */
const PASSAGE_END = /\n\s*\n|\n(?=\s*(?:[-*#>`]|\d+\.))|`{3}\w*|[|！？]|[!?](?=\s)|(?<=。|\.(?=\s))/;
const MAX_LABEL_WORDS = 16;
const MIN_SENTENCE_WORDS = 5;
const NUMBER_OR_DIGEST = /^(\d+\p{L}{0,2}|[\da-f]{7,})$/u;
const DECIMAL = /(?<![\d.,])\d+[.,]\d+(?![.,]?\d)/;
const MIN_LISTED = 4;
const MAX_WORDS_PER_LISTED = 60;

/** A sentence, a cell or a picture: the unit in which pages are found to repeat each other. */
export interface Passage {
  /** 53 bits, so that a large site has no two alike by chance. */
  readonly fingerprint: number;
  /** None for a picture. */
  readonly words: readonly string[];
  /** Short, no sentence, and with no measurement or price: a title, a cell or a line of a log. */
  readonly isLabel: boolean;
}

export interface PageText {
  /** Each only once. */
  readonly passages: readonly Passage[];
  /** The targets of the links in the content. */
  readonly links: ReadonlySet<string>;
  readonly wordCount: number;
}

export function pageTextOf(markdown: string): PageText {
  const passages = new Map<number, Passage>();
  const links = new Set<string>();
  const add = (source: string, words: readonly string[], isLabel = false): void => {
    const fingerprint = fingerprintOf(source);
    passages.set(fingerprint, { fingerprint, words, isLabel });
  };
  const text = markdown
    .replace(
      PICTURE,
      (_, source?: string, inHtml?: string) => (add(`!${(source ?? inHtml)!.replace(QUERY_OF_PICTURE, '')}`, []), ' '),
    )
    .replace(
      LINK_TARGET,
      (_, target?: string, inHtml?: string) => (
        links.add((target ?? inHtml!.replaceAll('&amp;', '&')).replace(/#(?!!?\/).*/, '')),
        ' '
      ),
    )
    .replace(BLOCK_TAG, '|')
    .replace(OTHER_TAG, ' ');
  for (const part of text.toLowerCase().split(PASSAGE_END)) {
    const words = wordsOf(part.replaceAll('\\', ''));
    if (words.length > 0)
      add(
        words.join(' '),
        words,
        words.length <= MAX_LABEL_WORDS &&
          !DECIMAL.test(part) &&
          (words.length < MIN_SENTENCE_WORDS || !/[.。]\s*$/.test(part)),
      );
  }
  links.delete('');
  return { passages: [...passages.values()], links, wordCount: wordCountOf(passages.values()) };
}

export function wordCountOf(passages: Iterable<Passage>): number {
  let count = 0;
  for (const { words } of passages) count += words.length;
  return count;
}

export const isPicture = ({ words }: Passage): boolean => words.length === 0;

export function isListing({ links, wordCount }: PageText, fewestItems = MIN_LISTED): boolean {
  return links.size >= fewestItems && wordCount <= links.size * MAX_WORDS_PER_LISTED;
}

/** As a listing is when few or none of its items are left. */
export function isListingOrBare(text: PageText): boolean {
  return isListing(text) || text.wordCount <= (text.links.size + 1) * MAX_LABEL_WORDS;
}

export function isIndexOf(folder: string, { links }: PageText): boolean {
  return [...links].filter((link) => link.startsWith(folder)).length * 2 > Math.max(links.size, 2);
}

export function passagesNotIn(text: PageText, ...others: readonly PageText[]): Passage[] {
  const known = new Set(others.flatMap(({ passages }) => passages.map(({ fingerprint }) => fingerprint)));
  return text.passages.filter(({ fingerprint }) => !known.has(fingerprint));
}

export function labelWordsOf({ words, isLabel }: Passage): string[] {
  return isLabel ? words.filter((word) => !NUMBER_OR_DIGEST.test(word)) : [];
}

export const wordFingerprintOf = (word: string): number => fingerprintOf(` ${word}`);

/** Whether a passage is a label made of known words and any numbers, as a line of a log or an index is. */
export function isRecombined(passage: Passage, isKnown: (fingerprint: number) => boolean): boolean {
  return passage.isLabel && labelWordsOf(passage).every((word) => isKnown(wordFingerprintOf(word)));
}

export function fingerprintOf(text: string): number {
  let [low, high] = [0x811c9dc5, 0x2545f491];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high + code, 0x9e3779b1) ^ (high >>> 15);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
