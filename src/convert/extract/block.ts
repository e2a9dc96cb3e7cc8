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

const OPENING_WORDS = 24;
/** English words that one character stands for: in Chinese and Japanese, and in Thai and its neighbours. */
const IDEOGRAPH_SIZE = 0.55;
const UNSPACED_LETTER_SIZE = 0.2;
const FIRST_CJK_CODE = 0x2e80;
const FULL_STOP = 0x2e;

/** A run of inline content between two line-level boundaries, and its measurements. */
export class Block {
  /** Shows V8 from the start that sizes have fractions. Else the first Chinese page voids all code compiled so far. */
  static readonly SAMPLE = new Block(0, 0).grow(IDEOGRAPH_SIZE, -1);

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

  /** Counts text of this size, whose ancestors have these roles. */
  grow(size: number, roles: number): this {
    if (size > 0) this.endsInLink = (roles & Role.link) !== 0;
    this.size += size;
    if (roles & Role.link) this.linkSize += size;
    if (roles & Role.code) this.codeSize += size;
    if (roles & Role.emphasis) this.emphasisSize += size;
    if (roles & Role.control) this.controlSize += size;
    return this;
  }
}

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
const [LETTER, CAPITAL, DIGIT, UNSPACED, COMMA, OTHER] = [1, 2, 3, 4, 5, 6];
/** The kind of each UTF-16 unit, or 0 until it is met. */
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

const kindOf = (code: number): number => kinds[code] || learnKind(code);

/** Adds a character of a script without spaces, and returns its size. */
function addUnspaced(block: Block, code: number, previous: number): number {
  block.hash = mix(block.hash, code);
  if (block.wordTokens.length < OPENING_WORDS) block.wordTokens.push(slotOf(mix(mix(Seed.text, previous), code)));
  return code >= FIRST_CJK_CODE ? IDEOGRAPH_SIZE : UNSPACED_LETTER_SIZE;
}

/** Adds the word between two places to the block's opening words. */
function addOpeningWord(block: Block, text: string, start: number, end: number): void {
  let hash: number = Seed.text;
  for (let at = start; at < end && at < start + STEM_LENGTH; at++) {
    const code = codeAt(text, at);
    hash = mix(hash, kinds[code] === DIGIT ? 48 : code | 32);
  }
  block.terms |= addWord(block.wordTokens, hash, text, start, end);
}

/** Reads the word that starts here, and returns where it ends. */
function readWord(block: Block, text: string, start: number): number {
  const end = text.length;
  let { hash } = block;
  let digits = 0;
  let at = start;
  for (; at < end; at++) {
    const code = codeAt(text, at);
    const kind = kindOf(code);
    if (kind > DIGIT) break;
    if (kind === DIGIT) digits++;
    hash = mix(hash, code);
  }
  block.hash = hash;
  block.digits += digits;
  block.letters += at - start;
  if (block.wordTokens.length < OPENING_WORDS) addOpeningWord(block, text, start, at);
  return at;
}

/** Adds a text node, whose ancestors have the given roles, to the block's measurements. */
export function addText(block: Block, text: string, roles: number): void {
  let size = 0;
  let previous = 0;
  for (let at = 0, end = text.length; at < end;) {
    const code = codeAt(text, at);
    const kind = kindOf(code);
    at = kind <= DIGIT ? readWord(block, text, at) : at + 1;
    if (kind <= UNSPACED) {
      block.words++;
      block.ending = 0;
      if (kind === CAPITAL) block.capitals++;
      size += kind === UNSPACED ? addUnspaced(block, code, previous) : 1;
    } else if (kind > OTHER) {
      const sign = kind - OTHER;
      block.signs |= sign;
      if (sign === Sign.stop) block.stops++;
      if (sign !== Sign.quotationMark)
        block.ending = code === FULL_STOP && previous === FULL_STOP ? Sign.ellipsis : sign;
    } else if (kind === COMMA) block.commas++;
    if (kind > DIGIT) previous = kind === UNSPACED || code === FULL_STOP ? code : 0;
  }
  block.text += text;
  block.grow(size, roles);
}
