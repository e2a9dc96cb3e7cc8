import { wordsOf } from '../../convert/text/words.js';

const IMAGE = /!\[([^\]]*)\]\(([^)\s?]*)[^)]*\)/g;
const LINK_TARGET = /\]\([^)\s]*( "[^"]*")?\)/g;
const PHRASE_WORDS = 3;
/** A part of a request id, an address or a time. */
const ID_PART = /\p{Nd}|^[a-f]{4,}$/u;
const MAX_ID_PARTS = 16;
const ANY_ID = '0';

export const isIdPart = (word: string): boolean => ID_PART.test(word);

/** A page's words in their order, for comparing it with another page in any language. */
export class Wording {
  readonly words: readonly string[];
  /** The words of the page's title and address, which a notice may repeat. */
  private readonly name: ReadonlySet<string>;
  /** A hash of each run of three words. Those at the ends are padded, so that every word is in three. */
  private readonly phrases: number[] = [];
  private phraseSet?: ReadonlySet<number>;
  private masked?: Wording;

  constructor(markdown: string, name = '') {
    const text = markdown.replace(IMAGE, (_, alt: string, source: string) => ` ${alt} i${hashOf(source) >>> 0} `);
    this.words = wordsOf(text.replace(LINK_TARGET, ' ').toLowerCase());
    this.name = new Set(wordsOf(name.toLowerCase()));
    const hashes = this.words.map(hashOf);
    for (let end = 0; end < hashes.length + PHRASE_WORDS - 1; end++) {
      let phrase = 0;
      for (let at = end - PHRASE_WORDS + 1; at <= end; at++) phrase = mixed(phrase, hashes[at] ?? 0);
      this.phrases.push(phrase);
    }
  }

  /** How many words it has besides its name. */
  get size(): number {
    return this.words.filter((word) => !this.name.has(word)).length;
  }

  /** The same text, with one and the same word for every id, time and figure. */
  get withoutIds(): Wording {
    if (this.masked) return this.masked;
    const words: string[] = [];
    let parts = 0;
    for (const word of this.words) {
      parts = isIdPart(word) ? parts + 1 : 0;
      if (parts === 0) words.push(word);
      else if (parts % MAX_ID_PARTS === 1) words.push(ANY_ID);
    }
    return (this.masked = new Wording(words.join(' '), [...this.name].join(' ')));
  }

  get idCount(): number {
    return this.withoutIds.words.filter((word) => word === ANY_ID).length;
  }

  /** Its words, besides its name, that `other` has nowhere. */
  wordsBeyond(other: Wording): string[] {
    const known = new Set(other.words);
    return this.words.filter((word) => !known.has(word) && !this.name.has(word));
  }

  /** The smallest hashes of its phrases. Pages that say nearly the same share most of them. */
  sketch(length: number): number[] {
    return [...Int32Array.from(new Set(this.withoutIds.phrases)).sort().subarray(0, length)];
  }

  /**
   * Counts the words that stand in no phrase of `other`: all of them, those that are not of the page's name, and of
   * those the ones that tell something, for which a whole id counts as one.
   */
  wordsNotIn(other: Wording): { all: number; unnamed: number; telling: number; atEnd: boolean } {
    const known = (other.phraseSet ??= new Set(other.phrases));
    const isShared = this.phrases.map((phrase) => known.has(phrase));
    const own = { all: 0, unnamed: 0, telling: 0, atEnd: false };
    let isInId = false;
    this.words.forEach((word, at) => {
      own.atEnd = !isShared[at] && !isShared[at + 1] && !isShared[at + 2];
      const isUnnamed = own.atEnd && !this.name.has(word);
      // A long run of figures is a table, and no id.
      const continuesId = isInId && isIdPart(word) && own.unnamed - own.telling < MAX_ID_PARTS;
      own.all += Number(own.atEnd);
      own.unnamed += Number(isUnnamed);
      own.telling += Number(isUnnamed && !continuesId);
      isInId = own.atEnd && isIdPart(word);
    });
    return own;
  }
}

function hashOf(text: string): number {
  let hash = 1;
  for (let at = 0; at < text.length; at++) hash = mixed(hash, text.charCodeAt(at));
  return hash;
}

function mixed(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1) + 1;
  return product ^ (product >>> 15);
}
