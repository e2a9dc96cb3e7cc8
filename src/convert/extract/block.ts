import { codeAt } from '../text/code-at.js';
import { wordsOf } from '../text/words.js';
import { Role } from './roles.js';
import { addWord, mix, Seed, slotOf, STEM_LENGTH } from './tokens.js';

/** Marks that mean much the same in every language, as bits. */
export const Sign = {
  stop: 1,
  ellipsis: 2,
  colon: 4,
  separator: 8,
  currency: 16,
  copyright: 32,
  quotationMark: 64,
} as const;

/** A run of inline content between two line-level boundaries, and its measurements. */
export class Block {
  text = '';
  words = 0;
  /** Length in English words or their equivalent in other scripts. */
  size = 0;
  linkSize = 0;
  codeSize = 0;
  emphasisSize = 0;
  controlSize = 0;
  letters = 0;
  digits = 0;
  capitals = 0;
  stops = 0;
  commas = 0;
  /** The `Sign`s that it holds. */
  signs = 0;
  /** The `Sign` that follows its last word, if any. */
  ending = 0;
  endsInLink = false;
  links = 0;
  /** Links to a place in the same page. */
  anchorLinks = 0;
  /** Of its first link: the length of the address, and a hash of the host, which is 0 where none is named. */
  addressLength = 0;
  host = 0;
  isDownload = false;
  media = 0;
  controls = 0;
  elements = 0;
  /** Equal for blocks with the same words. */
  hash = 0;
  /** The opening words or, in a script without spaces, pairs of characters. */
  readonly wordTokens: number[] = [];
  /** What the vocabulary says of them. */
  terms = 0;
  /** Words from the class names and addresses of its inline elements. */
  readonly markupTokens: number[] = [];

  /** The index of the box that holds it, and that box's context. */
  constructor(
    readonly box: number,
    readonly context: number,
  ) {}
}

const OPENING_WORDS = 24;
/** English words that one character stands for: in Chinese and Japanese, and in Thai and its neighbours. */
const IDEOGRAPH_SIZE = 0.55;
const UNSPACED_LETTER_SIZE = 0.2;
const FIRST_CJK_CODE = 0x2e80;
const FULL_STOP = 0x2e;

const SIGNS: readonly (readonly [sign: number, characters: RegExp])[] = [
  [Sign.stop, /\p{Sentence_Terminal}/u],
  [Sign.ellipsis, /…/],
  [Sign.colon, /[:：]/],
  [Sign.separator, /[|｜/·•>›→▶►]/],
  [Sign.currency, /\p{Sc}/u],
  [Sign.copyright, /[©ⓒ]/],
  [Sign.quotationMark, /[\p{Pi}\p{Pf}"„「」]/u],
];

/** The kind of a sign is `OTHER` plus its bit. */
const [UNKNOWN, LETTER, CAPITAL, DIGIT, UNSPACED, COMMA, OTHER] = [0, 1, 2, 3, 4, 5, 6];
/** The kind of each UTF-16 unit, filled as they are met. */
const kinds = new Uint8Array(0x10000);

function learnKind(code: number): number {
  const character = String.fromCharCode(code);
  const words = wordsOf(character + character).length;
  let kind = OTHER + (SIGNS.find(([, characters]) => characters.test(character))?.[0] ?? 0);
  if (words === 2) kind = UNSPACED;
  else if (/\p{N}/u.test(character)) kind = DIGIT;
  else if (words === 1) kind = /\p{Lu}/u.test(character) ? CAPITAL : LETTER;
  else if (/[,;，、；،]/.test(character)) kind = COMMA;
  return (kinds[code] = kind);
}

/** Adds a text node, whose ancestors have the given roles, to the block's measurements in one pass. */
export function addText(block: Block, text: string, roles: number): void {
  let size = 0;
  let hash = 0;
  let wordStart = -1;
  let previous = 0;
  for (let at = 0, end = text.length; at <= end; at++) {
    const code = at < end ? codeAt(text, at) : 32;
    const kind = kinds[code] === UNKNOWN ? learnKind(code) : kinds[code]!;
    if (kind <= DIGIT) {
      if (wordStart < 0) {
        wordStart = at;
        hash = Seed.text;
        if (kind === CAPITAL) block.capitals++;
      }
      if (kind === DIGIT) block.digits++;
      if (at - wordStart < STEM_LENGTH) hash = mix(hash, kind === DIGIT ? 48 : code | 32);
      block.hash = mix(block.hash, code);
      block.letters++;
      continue;
    }
    if (wordStart >= 0) {
      if (block.wordTokens.length < OPENING_WORDS) block.terms |= addWord(block.wordTokens, hash, text, wordStart, at);
      block.words++;
      block.ending = 0;
      wordStart = -1;
      size++;
    }
    if (kind === UNSPACED) {
      block.hash = mix(block.hash, code);
      block.words++;
      block.ending = 0;
      if (block.wordTokens.length < OPENING_WORDS) block.wordTokens.push(slotOf(mix(mix(Seed.text, previous), code)));
      size += code >= FIRST_CJK_CODE ? IDEOGRAPH_SIZE : UNSPACED_LETTER_SIZE;
    } else if (kind > OTHER) {
      const sign = kind - OTHER;
      block.signs |= sign;
      if (sign === Sign.stop) block.stops++;
      if (sign !== Sign.quotationMark)
        block.ending = code === FULL_STOP && previous === FULL_STOP ? Sign.ellipsis : sign;
    } else if (kind === COMMA) block.commas++;
    previous = kind === UNSPACED || code === FULL_STOP ? code : 0;
  }
  if (size > 0) block.endsInLink = (roles & Role.link) !== 0;
  block.text += text;
  block.size += size;
  if (roles & Role.link) block.linkSize += size;
  if (roles & Role.code) block.codeSize += size;
  if (roles & Role.emphasis) block.emphasisSize += size;
  if (roles & Role.control) block.controlSize += size;
}
